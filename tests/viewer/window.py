"""Drives the real window as a user would, and checks its pixels and the files that it saves.

Usage: window.py PROGRAM
"""

import json
import os
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path
from unittest import mock

import numpy as np
import tifffile
from PIL import Image
from screen import wait_for
from user import FOCUS, MARK, MIDDLE, PROGRAM, User, main, matches, resembles

EXPOSURE_KNOB, TWO_STOPS = (1132, 220), (1148, 220)
SWITCH_OF_THIRD_FRAME = (402, 592)
ERROR_BANNER = (488, 90)
EDGE_OF_CANVAS, STREAK = np.s_[200:300, :3], np.s_[396:532, 12:148]
OPEN_BUTTON, CHOOSE_BUTTON, FIRST_ENTRY, ENTRY_HEIGHT = (640, 420), (966, 640), (600, 161), 24


class Window(User):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.superres("sample", "quay", "--size", "320x200", "--frames", "4")
        cls.frames = sorted(f"quay/{path.name}" for path in (cls.folder / "quay").iterdir())
        cls.merged = cls.merge(*cls.frames)

    @classmethod
    def merge(cls, *words):
        cls.superres(*words, "--reference", cls.frames[0], "--depth", "8", "-o", "expected.png")
        with Image.open(cls.folder / "expected.png") as picture:
            return np.asarray(picture)

    def open_burst(self, *words):
        viewer = self.open(*words, "quay", "--reference", self.frames[0], title="^quay - superres$")
        self.screen.keys("1")
        self.expect(lambda picture: matches(picture, self.merged), "the merge at 100%")
        return viewer

    def shows_error(self):
        red, green, _ = self.screen.shot()[ERROR_BANNER[::-1]].astype(int)
        return red > 2 * green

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
        self.screen.drag(EXPOSURE_KNOB, TWO_STOPS)
        expected = self.merge(*self.frames, "--exposure", "2.05")
        self.expect(lambda picture: matches(picture, expected), "the changed picture")

        saved = self.folder / "a's $(folder)" / "my quay.tiff"
        saved.parent.mkdir()
        self.addCleanup(shutil.rmtree, saved.parent)
        self.screen.keys("ctrl+s", "ctrl+o", "Down", "Return", "Return")
        self.screen.enter(saved.stem)
        wait_for(saved.exists, "the saved file")
        self.screen.keys("ctrl+c")
        command = shlex.split(wait_for(self.screen.clipboard, "the command"))
        self.screen.keys("Escape")
        self.screen.click(*SWITCH_OF_THIRD_FRAME)
        self.screen.keys("ctrl+c")
        kept = [str(self.folder / name) for name in self.frames[:2] + self.frames[3:]]
        wait_for(lambda: shlex.split(self.screen.clipboard())[1:4] == kept, "fewer frames")
        self.assert_quits(viewer, "q")

        from_viewer = saved.read_bytes()
        saved.unlink()
        self.superres(*command[1:])
        self.assertTrue(saved.read_bytes() == from_viewer)

    def test_an_edit_outlasts_a_crash_and_goes_to_the_editor(self):
        editor = self.data / "editor"
        editor.write_text('#!/bin/sh\nmv "$1" "$XDG_DATA_HOME/edited.tiff"\n')
        editor.chmod(0o755)
        self.enterContext(mock.patch.dict(self.screen.environment, SUPERRES_EDITOR=str(editor)))
        viewer = self.open_burst("view")
        self.screen.keys("Tab", "Tab")
        self.screen.enter("-0.7")
        wait_for(lambda: list(self.data.glob("superres/edits/*.json")), "the kept edit")
        viewer.kill()
        viewer.wait()

        viewer = self.open("view", "quay", title="^quay - superres$")
        darker = self.merge(*self.frames, "--exposure", "-0.7")
        self.screen.keys("1")
        self.expect(lambda picture: matches(picture, darker), "the edit again")
        self.screen.keys("ctrl+e", "ctrl+z")
        self.expect(lambda picture: matches(picture, self.merged), "the edit undone")
        wait_for((self.data / "edited.tiff").exists, "the editor")
        self.assertTrue(matches(tifffile.imread(self.data / "edited.tiff") / 257, darker))
        self.assertEqual(len(list((self.folder / "quay").iterdir())), len(self.frames))
        self.assert_quits(viewer, "q")

    def test_a_frame_is_marked_and_any_change_returns_to_the_merge(self):
        viewer = self.open_burst("view")
        without_second = self.merge(self.frames[0], *self.frames[2:])
        self.assertFalse(resembles(without_second, self.merged))
        for change, expected in (("x", without_second), ("ctrl+z", self.merged)):
            self.screen.keys("period", "period")
            wait_for(lambda: self.shows(MARK, EDGE_OF_CANVAS), "the mark of a frame")
            self.screen.keys(change)
            self.expect(lambda picture, merge=expected: resembles(picture, merge), "the merge")
            self.assertFalse(self.shows(MARK, EDGE_OF_CANVAS))
        self.assert_quits(viewer, "q")

    def test_frames_and_a_folder_are_opened_from_the_empty_window(self):
        viewer = self.open("view", title="^superres$")
        self.screen.click(*OPEN_BUTTON)
        (self.folder / "quay/about.txt").write_text("not listed")
        self.addCleanup((self.folder / "quay/about.txt").unlink)
        self.screen.enter("quay")
        x, y = FIRST_ENTRY
        self.screen.click(x, y + ENTRY_HEIGHT)
        self.screen.keys("shift+Down")
        self.screen.click(*CHOOSE_BUTTON)
        self.screen.focus("^frame_001 - superres$")
        self.screen.keys("ctrl+c")
        command = shlex.split(wait_for(self.screen.clipboard, "the command"))
        self.assertEqual(
            command[1:4], [*(str(self.folder / name) for name in self.frames[1:3]), "-o"]
        )

        self.screen.keys("Escape", "ctrl+o", "Return")
        self.screen.focus("^quay - superres$")
        self.assert_quits(viewer, "q")

    def test_flat_frames_are_chosen_refused_and_undone(self):
        self.superres("sample", "odd", "--size", "192x128", "--frames", "1")
        shutil.copy(self.folder / self.frames[1], self.folder / "flat.dng")
        flat = tifffile.memmap(self.folder / "flat.dng")
        flat[:] = np.linspace(0.5, 0.7, flat.shape[1]) * flat.max()
        flat.flush()
        viewer = self.open_burst("view")
        self.screen.keys("shift+f")
        self.screen.enter("../flat.dng")
        flattened = self.merge(*self.frames, "--flat", "flat.dng")
        self.assertFalse(matches(flattened, self.merged))
        self.expect(lambda picture: matches(picture, flattened), "the calibrated merge")

        self.screen.keys("shift+d")
        self.screen.enter("../odd/frame_000.dng")
        wait_for(self.shows_error, "the refusal of another size")
        self.screen.keys("ctrl+z", "ctrl+z")
        self.expect(lambda picture: matches(picture, self.merged), "the merge as it was")
        wait_for(lambda: not self.shows_error(), "the refusal to go")
        self.assert_quits(viewer, "q")

    def test_bias_frames_come_from_the_command_or_the_window_and_are_copied(self):
        (self.folder / "bias").mkdir()
        self.addCleanup(shutil.rmtree, self.folder / "bias")
        shutil.copy(self.folder / self.frames[1], self.folder / "bias/1.dng")
        bias = tifffile.memmap(self.folder / "bias/1.dng")
        bias[:] = 1024 + np.linspace(0, 300, bias.shape[1])
        bias.flush()
        cleaned = self.merge(*self.frames, "--bias", "bias")
        self.assertFalse(matches(cleaned, self.merged))
        words = "quay", "--reference", self.frames[0], "--bias", "bias"
        viewer = self.open("view", *words, title="^quay - superres$")
        self.screen.keys("1")
        self.expect(lambda picture: matches(picture, cleaned), "the calibrated merge")
        self.screen.keys("shift+b")
        self.expect(lambda picture: matches(picture, self.merged), "the merge without")
        self.screen.keys("shift+b")
        self.screen.enter("../bias/1.dng")
        self.expect(lambda picture: matches(picture, cleaned), "the calibrated merge again")
        self.screen.keys("ctrl+c")
        command = shlex.split(wait_for(self.screen.clipboard, "the command"))
        self.assertEqual(command[command.index("--bias") + 1], str(self.folder / "bias/1.dng"))
        self.assert_quits(viewer, "Escape", "q")

    def test_the_name_on_offer_is_not_that_of_another_result(self):
        earlier, saved = self.folder / "quay-merged.tiff", self.folder / "quay-merged-2.tiff"
        self.superres(self.frames[1], "-o", earlier)
        self.addCleanup(earlier.unlink)
        before = earlier.read_bytes()
        viewer = self.open_burst("view")
        self.screen.keys("ctrl+s", "Return")
        self.assert_quits(viewer, "q")
        self.assertTrue(earlier.read_bytes() == before)
        self.assertEqual(tifffile.imread(saved).shape, self.merged.shape)
        saved.unlink()

    def test_a_shaken_frame_shows_its_streak(self):
        self.superres(
            "sample", "shaken", "--dataset", "shake", "--size", "320x200", "--frames", "4"
        )
        report = json.loads(self.superres("shaken", "-o", "shaken.png", "--json"))
        blurs = [frame["blur"] for frame in report["frames"]]
        viewer = self.open("view", "shaken", title="^shaken - superres$")

        def lit_in_streak_of(frame):
            self.screen.click(60 + 137 * frame, 660)
            wait_for(
                lambda: self.shows(FOCUS, np.s_[620:640, 12 + 137 * frame : 16 + 137 * frame]),
                "the frame",
            )
            wait_for(lambda: (self.screen.shot()[STREAK] == 0).mean() > 0.3, "its streak")
            return (self.screen.shot()[STREAK] > 100).sum()

        self.assertGreater(lit_in_streak_of(np.argmax(blurs)), lit_in_streak_of(np.argmin(blurs)))
        self.assert_quits(viewer, "q")

    def test_another_file_is_not_replaced_and_closing_asks_if_edits_cannot_be_kept(self):
        (self.data / "superres").write_text("no folder")
        precious = self.folder / "precious.png"
        precious.write_text("not ours")
        viewer = self.open_burst("view")
        self.screen.keys("Tab", "Right")
        wait_for(self.shows_error, "the word that edits are not kept")
        self.screen.keys("q", "Return")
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

    def test_controls_follow_the_desktops_scale(self):
        resources = ["xprop", "-root", "-f", "RESOURCE_MANAGER", "8s"]
        self.screen.run(*resources, "-set", "RESOURCE_MANAGER", "Xft.dpi: 72")
        self.addCleanup(self.screen.run, *resources, "-remove", "RESOURCE_MANAGER")
        viewer = self.open("view", title="^superres$")
        self.assertIn("1200x720", self.screen.xdotool("getwindowgeometry", self.window))
        self.assert_quits(viewer, "q")

    def test_an_error_appears_in_the_window(self):
        viewer = self.open("view", "missing.dng", title="^superres$")
        wait_for(self.shows_error, "the error")
        self.screen.keys("Escape")
        wait_for(lambda: not self.shows_error(), "the error to go")
        viewer.send_signal(signal.SIGTERM)
        self.assertEqual(viewer.wait(60), 0)

    def test_without_a_display_it_suggests_a_file(self):
        hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
        bare = {name: value for name, value in os.environ.items() if name not in hidden}
        result = subprocess.run([PROGRAM, "view"], env=bare, capture_output=True, text=True)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "no display.* -o")


if __name__ == "__main__":
    main()
