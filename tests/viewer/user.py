"""What the tests of the real window share. Each takes the program as its first argument."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from screen import Screen, wait_for

PROGRAM = str(Path(sys.argv.pop(1)).resolve())

# In a window of 1280 x 720, where a result of 640 x 400 is centred on the canvas at 100%.
MIDDLE = (488, 292)
FOCUS = (0x7D, 0xB4, 0xFA)
ALERT, MARK, GOOD = (0xFF, 0x90, 0x88), (0xFF, 0xD8, 0x4D), (0x8F, 0xE0, 0x9A)


def matches(a, b):
    return a.shape == b.shape and np.abs(a.astype(float) - b).max() <= 1


def resembles(a, b):
    """As a burst with a frame switched off does the burst without it, which is aligned anew."""
    return np.abs(a.astype(int) - b).mean() < 1.5


class User(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        cls.screen = Screen(cls.enterClassContext(tempfile.TemporaryDirectory()), 1280, 720)
        cls.addClassCleanup(cls.screen.close)

    @classmethod
    def superres(cls, *words):
        command = [PROGRAM, *words, "-q"]
        return subprocess.run(command, cwd=cls.folder, check=True, stdout=subprocess.PIPE).stdout

    def setUp(self):
        self.data = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.screen.environment["XDG_DATA_HOME"] = str(self.data)

    def open(self, *words, title):
        viewer = subprocess.Popen([PROGRAM, *words], cwd=self.folder, env=self.screen.environment)
        self.addCleanup(viewer.wait)
        self.addCleanup(viewer.kill)
        self.screen.xdotool("mousemove", *MIDDLE)
        self.window = self.screen.focus(title)
        return viewer

    def picture(self):
        x, y = MIDDLE
        return self.screen.shot()[y - 200 : y + 200, x - 320 : x + 320]

    def expect(self, holds, what):
        wait_for(lambda: holds(self.picture()), what)

    def shows(self, ink, part=np.s_[:, :]):
        return (np.abs(self.screen.shot()[part].astype(int) - ink).max(2) < 12).any()

    def assert_quits(self, viewer, *keys):
        self.screen.keys(*keys)
        self.assertEqual(viewer.wait(60), 0)


def main():
    tools = ("Xvfb", "xdotool", "xclip", "xprop", "exiftool", "ffmpeg")
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        print("Skipped for want of", *missing)
        sys.exit(77)
    unittest.main(failfast=True)
