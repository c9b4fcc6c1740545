"""The zip, unpacked in a folder with a small burst."""

import os
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

import numpy as np
import tifffile

BUILD = Path(os.environ["SUPERRES_BUILD"])
WINE = Path(__file__).resolve().with_name("wine")


class Unpacked(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        archive = max(BUILD.glob("superres-*.zip"), key=os.path.getmtime)
        with zipfile.ZipFile(archive) as files:
            files.extractall(cls.folder / "Program Files")
        cls.home = cls.folder / "Program Files" / archive.stem
        cls.program = cls.home / "superres.exe"
        cls.native("sample", "burst", "--size", "320x200", "--frames", "4")

    @classmethod
    def native(cls, *words):
        subprocess.run([os.environ["SUPERRES_NATIVE"], *words, "-q"], cwd=cls.folder, check=True)

    def start(self, program, *words, **more):
        process = subprocess.Popen([WINE, program, *words], cwd=self.folder, **more)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def superres(self, *words, status=0, **variables):
        done = subprocess.run(
            [WINE, self.program, *words],
            cwd=self.folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr + done.stdout)
        return done

    def assert_same_picture(self, first, second):
        a, b = (tifffile.imread(self.folder / name).astype(int) for name in (first, second))
        self.assertEqual(a.shape, b.shape)
        self.assertLessEqual(np.abs(a - b).max(), 1)
