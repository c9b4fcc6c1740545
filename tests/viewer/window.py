"""Drives the real window as a user would, and checks its pixels and the files that it saves.

Usage: window.py PROGRAM
"""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from screen import Screen, wait_for

PROGRAM = str(Path(sys.argv.pop(1)).resolve())

# In a window of 1280 x 720, where the 640 x 400 result is centred on the canvas at 100%.
MIDDLE = (488, 292)
EXPOSURE_KNOB, TWO_STOPS = (1132, 351), (1148, 351)
SWITCH_OF_THIRD_FRAME = (402, 592)
ERROR_BANNER = (488, 90)


def matches(a, b):
    return a.shape == b.shape and np.abs(a.astype(int) - b).max() <= 1


class Window(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.screen = Screen(cls.folder, 1280, 720)
        cls.addClassCleanup(cls.screen.close)
        cls.superres("sample", "quay", "--size", "320x200", "--frames", "4")
        cls.frames = sorted(f"quay/{path.name}" for path in (cls.folder / "quay").iterdir())
        cls.merged = cls.merge(*cls.frames)

    @classmethod
    def superres(cls, *words):
        subprocess.run([PROGRAM, *words, "-q"], cwd=cls.folder, check=True)

    @classmethod
    def merge(cls, *words):
        cls.superres(*words, "--reference", cls.frames[0], "--depth", "8", "-o", "expected.png")
        with Image.open(cls.folder / "expected.png") as picture:
            return np.asarray(picture)

    def open(self, *words, title="^quay - superres$"):
        viewer = subprocess.Popen([PROGRAM, *words], cwd=self.folder, env=self.screen.environment)
        self.addCleanup(viewer.wait)
        self.addCleanup(viewer.kill)
        self.screen.xdotool("mousemove", *MIDDLE)
        self.window = self.screen.focus(title)
        return viewer

    def open_burst(self, *words):
        viewer = self.open(*words, "quay", "--reference", self.frames[0])
        self.screen.keys("1")
        self.expect(lambda picture: matches(picture, self.merged), "the merge at 100%")
        return viewer

    def picture(self):
        x, y = MIDDLE
        return self.screen.shot()[y - 200 : y + 200, x - 320 : x + 320]

    def expect(self, holds, what):
        wait_for(lambda: holds(self.picture()), what)

    def assert_quits(self, viewer, *keys):
        self.screen.keys(*keys)
        self.assertEqual(viewer.wait(60), 0)

    def test_zoom_split_and_flip(self):
        viewer = self.open_burst("view")
        self.screen.xdotool("click", "--repeat", 6, "--delay", 1, 4)
        enlarged = self.merged[150:251, 240:401].repeat(4, 0).repeat(4, 1)
        # The pointer is in the middle of a pixel, which leaves the picture a little to one side.
        near = [enlarged[y : y + 400, x : x + 640] for y in (1, 2) for x in (1, 2)]
        self.expect(lambda picture: any(matches(picture, one) for one in near), "400%")

        self.screen.keys("1", "s")
        self.screen.drag(MIDDLE, (MIDDLE[0] - 100, MIDDLE[1]))
        before, after = np.s_[:, :200], np.s_[:, 240:]
        self.expect(lambda picture: (picture[:150, 220] == 255).all(), "the divider")
        self.expect(lambda picture: matches(picture[after], self.merged[after]), "the merge")
        alone = self.merge(self.frames[0], "--quality", "best")
        self.assertFalse(matches(alone[before], self.merged[before]))
        self.expect(lambda picture: matches(picture[before], alone[before]), "the lone frame")

        self.screen.xdotool("key", "s", "keydown", "b")
        self.expect(lambda picture: matches(picture, alone), "the flip")
        self.screen.xdotool("keyup", "b")
        self.expect(lambda picture: matches(picture, self.merged), "the merge again")
        self.assert_quits(viewer, "q")

    def test_the_saved_file_is_what_the_copied_command_makes(self):
        viewer = self.open_burst("view")
        self.screen.click(*SWITCH_OF_THIRD_FRAME)
        self.screen.drag(EXPOSURE_KNOB, TWO_STOPS)
        kept = self.frames[:2] + self.frames[3:]
        expected = self.merge(*kept, "--exposure", "2.05")
        self.expect(lambda picture: matches(picture, expected), "the changed picture")

        saved = self.folder / "my quay.tif"
        self.screen.keys("ctrl+s")
        self.screen.enter(saved.name)
        wait_for(saved.exists, "the saved file")
        self.screen.keys("ctrl+c")
        command = shlex.split(wait_for(self.screen.clipboard, "the command"))
        self.assert_quits(viewer, "q")

        self.assertEqual(command[:4], ["superres", *kept])
        from_viewer = saved.read_bytes()
        saved.unlink()
        self.superres(*command[1:])
        self.assertTrue(saved.read_bytes() == from_viewer)

    def test_another_file_is_not_replaced_and_closing_asks(self):
        precious = self.folder / "precious.png"
        precious.write_text("not ours")
        viewer = self.open_burst("view")
        self.screen.keys("Tab", "Right", "q", "Return")
        self.screen.enter(precious.name)
        wait_for(lambda: (self.screen.shot() == (0xFF, 0x90, 0x88)).all(2).any(), "the refusal")
        self.assertIsNone(viewer.poll())
        self.assert_quits(viewer, "Escape", "q", "q")
        self.assertEqual(precious.read_text(), "not ours")

    def test_each_view_differs_and_an_idle_window_sleeps(self):
        viewer = self.open_burst("--view")
        seen = {self.screen.shot()[40:544, :976].tobytes()}

        def is_new():
            canvas = self.screen.shot()[40:544, :976].tobytes()
            return canvas not in seen and not seen.add(canvas)

        for key in ["l"] * 5 + ["period", "a", "d", "c", "h", "question"]:
            self.screen.keys(key)
            wait_for(is_new, f"another view after {key}")
        self.screen.xdotool("windowsize", self.window, 700, 500)
        wait_for(is_new, "a smaller window")

        def wakings():
            tasks = Path(f"/proc/{viewer.pid}/task").iterdir()
            return [(task / "status").read_text().split("voluntary")[1:] for task in tasks]

        def sleeps():
            before = wakings()
            time.sleep(0.6)
            return wakings() == before

        wait_for(sleeps, "every thread to sleep")
        self.assert_quits(viewer, "q")

    def test_the_margins_that_a_file_states_are_left_out(self):
        subprocess.run(
            ["exiftool", "-q", "-IFD0:DefaultCropOrigin=8 4", "-IFD0:DefaultCropSize=300 180"]
            + ["-o", "trimmed.dng", self.frames[0]],
            cwd=self.folder,
            check=True,
        )
        self.superres("trimmed.dng", "--depth", "8", "-o", "trimmed.png")
        with Image.open(self.folder / "trimmed.png") as trimmed:
            expected = np.asarray(trimmed)
        viewer = self.open("view", "trimmed.dng", title="^trimmed - superres$")
        self.screen.keys("1")
        self.expect(lambda picture: matches(picture[20:380, 20:620], expected), "600 x 360 pixels")
        self.assert_quits(viewer, "q")

    def test_an_error_appears_in_the_window(self):
        viewer = self.open("view", "missing.dng", title="^superres$")

        def is_red():
            red, green, _ = self.screen.shot()[ERROR_BANNER[::-1]].astype(int)
            return red > 2 * green

        wait_for(is_red, "the error")
        self.screen.keys("Escape")
        wait_for(lambda: not is_red(), "the error to go")
        viewer.send_signal(signal.SIGTERM)
        self.assertEqual(viewer.wait(60), 0)

    def test_without_a_display_it_suggests_a_file(self):
        hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
        bare = {name: value for name, value in os.environ.items() if name not in hidden}
        result = subprocess.run([PROGRAM, "view"], env=bare, capture_output=True, text=True)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "no display.* -o")


if __name__ == "__main__":
    tools = ("Xvfb", "xdotool", "xclip", "exiftool")
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        print("Skipped for want of", *missing)
        sys.exit(77)
    unittest.main(failfast=True)
