"""Runs the program as a user would, in a scratch folder, on small simulated bursts."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["SUPERRES_BUILD"])
PROGRAM = BUILD / "superres"
SANITIZED = bool(os.environ.get("SUPERRES_SANITIZE"))


def machine(gpus="", **variables):
    """The environment of a machine with these fake GPUs, whatever this one has."""
    fakes = {"LD_LIBRARY_PATH": str(BUILD / "tests/fake-cuda"), "CUDA_HOME": "/nonexistent"}
    inherited = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    return inherited | fakes | {"FAKE_CUDA_GPUS": gpus} | variables


def shoot(prefix, **settings):
    """Writes PREFIX0001.dng and so on; shoot.c has the settings."""
    Path(prefix + "x").parent.mkdir(parents=True, exist_ok=True)
    words = [f"{key}={value}" for key, value in settings.items()]
    subprocess.run([BUILD / "tests/cli/shoot", prefix, *words], check=True)


def snapshot(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(scratch.name)

    def superres(self, *words, status=0, **options):
        usual = {"env": machine(), "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        done = subprocess.run([PROGRAM, *words], text=True, timeout=300, **usual | options)
        self.assertEqual(done.returncode, status, f"{words}: {done.stderr}")
        self.assertNotRegex(done.stderr or "", "Sanitizer|runtime error")
        return done

    def json_of(self, *words, **options):
        return json.loads(self.superres(*words, "--json", **options).stdout)

    def refused(self, *words, says, status=1, **options):
        """Expects a failure that says all this and leaves every file as it was."""
        before = snapshot()
        message = self.superres(*words, status=status, **options).stderr
        for part in says:
            self.assertIn(part, message)
        self.assertEqual(snapshot(), before)
        return message
