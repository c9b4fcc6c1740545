"""Drives the view of a card in the real window, and holds its results against those of batch.

Usage: card_window.py PROGRAM
"""

import json
import os
import shlex
import shutil
import subprocess

import numpy as np
import tifffile
from screen import wait_for
from user import FOCUS, GOOD, MARK, User, main

STOP_BUTTON, MERGE_ALL_BUTTON = (1246, 706), np.s_[10:30, 1140:1225]
THREE_SECONDS = (781, 512)  # on the time line of a clip of four


def cell(column, row=0):
    """The thumbnail of a group; the second row lies under the heading of the single shots."""
    top, left = 76 + 178 * row, 18 + 188 * column
    return np.s_[top : top + 96, left : left + 170]


def tag(column):
    return np.s_[76:94, 18 + 188 * column : 70 + 188 * column]


class Card(User):
    @classmethod
    def setUpClass(cls):
        """Bursts of IMG_1 to 4 and IMG_5 to 8, and later the single shot IMG_9."""
        super().setUpClass()
        cls.superres("sample", "chart", "--dataset", "chart", "--size", "192x128", "--frames", "4")
        frames = sorted((cls.folder / "chart").iterdir())
        (cls.folder / "card/DCIM").mkdir(parents=True)
        cls.shots = [f"card/DCIM/IMG_{number}.dng" for number in range(1, 10)]
        for frame, shot in zip(frames * 3, cls.shots, strict=False):
            shutil.copy(frame, cls.folder / shot)
        words = ["exiftool"]
        for minute in range(3):
            words += ["-q", "-overwrite_original", f"-DateTimeOriginal=2026:05:01 10:0{minute}:00"]
            words += [*cls.shots[4 * minute : 4 * minute + 4], "-execute"]
        subprocess.run(words[:-1], cwd=cls.folder, check=True)

    def open_card(self, *words, name="card"):
        viewer = self.open("view", name, *words, title=f"^{name} - superres$")
        wait_for(lambda: self.screen.shot()[MERGE_ALL_BUTTON].max() > 180, "the end of the scan")
        for place in (cell(0), cell(1), cell(0, 1)):
            wait_for(lambda part=place: np.median(self.screen.shot()[part]) > 60, "a thumbnail")
        return viewer

    def merge(self, key, folder):
        self.screen.keys(key)
        self.screen.enter(folder)

    def results(self, folder):
        return {path.name: path.read_bytes() for path in (self.folder / folder).glob("DCIM/IMG*")}

    def test_all_bursts_come_out_as_from_batch(self):
        viewer = self.open_card("--denoise", "2")
        self.merge("ctrl+shift+s", "all")
        wait_for(lambda: self.shows(GOOD, tag(0)) and self.shows(GOOD, tag(1)), "both merges")
        self.assert_quits(viewer, "q")

        self.superres("batch", "card", "--denoise", "2", "-o", "batch")
        self.assertEqual(sorted(self.results("all")), ["IMG_1.tiff", "IMG_5.tiff"])
        self.assertTrue(self.results("all") == self.results("batch"))
        again = json.loads(self.superres("batch", "card", "--denoise", "2", "-o", "all", "--json"))
        self.assertEqual(again["skipped"], 2)

    def test_a_burst_is_merged_as_it_was_joined_split_and_adjusted(self):
        viewer = self.open_card()
        self.screen.keys("shift+Right", "j", "period", "period", "s", "Left", "Right", "Return")
        self.screen.focus("^IMG_3 - superres$")
        self.screen.keys("Tab", "Tab", "Left", "Escape", "period", "period", "x", "g")
        self.screen.focus("^card - superres$")
        self.merge("ctrl+s", "chosen")
        self.assert_quits(viewer, "q")

        self.superres(self.shots[2], *self.shots[4:8], "--exposure", "-0.25", "-o", "expected.tiff")
        expected = {"IMG_3.tiff": (self.folder / "expected.tiff").read_bytes()}
        self.assertTrue(self.results("chosen") == expected)

    def test_each_burst_is_merged_with_its_own_edit_of_an_earlier_day(self):
        viewer = self.open_card()
        self.assert_quits(viewer, "u", "Right", "Tab", "Tab", "Right", "q")
        viewer = self.open_card()
        self.merge("ctrl+shift+s", "own")
        self.assert_quits(viewer, "q")

        self.superres(*self.shots[:4], "--look", "auto", "-o", "IMG_1.tiff")
        self.superres(*self.shots[4:8], "--exposure", "0.25", "-o", "IMG_5.tiff")
        expected = {path.name: path.read_bytes() for path in self.folder.glob("IMG_?.tiff")}
        self.assertTrue(self.results("own") == expected)

    def test_a_clip_is_merged_at_the_moment_and_of_the_frames_chosen(self):
        (self.folder / "films").mkdir()
        source = "-f lavfi -i testsrc2=size=160x120:rate=10:duration=4 -c:v mpeg4 -q:v 2"
        for name in ("films/a.mov", "films/b.mov"):
            subprocess.run(
                ["ffmpeg", "-v", "error", *source.split(), name], cwd=self.folder, check=True
            )
        viewer = self.open("view", "films", "--frames", "4", title="^films - superres$")
        wait_for(lambda: np.median(self.screen.shot()[cell(1)]) > 60, "both thumbnails")
        self.screen.keys("Return")
        self.screen.focus("^a - superres$")
        self.screen.click(*THREE_SECONDS)
        wait_for(lambda: self.shows(MARK, np.s_[490:492, 770:790]), "the stretch on the time line")
        self.screen.keys("Escape", "ctrl+c")
        command = shlex.split(wait_for(self.screen.clipboard, "the command"))
        self.assertEqual(command[1], str(self.folder / "films/a.mov"))
        self.assertEqual(command[4:], ["--at", "3", "--frames", "4"])
        self.screen.keys("Escape", "x", "ctrl+s")
        self.screen.enter("viewed")
        wait_for((self.folder / "viewed.tiff").exists, "the saved file")
        wait_for(
            lambda: self.screen.keys("g") or self.shows(FOCUS, np.s_[80:90, 12:14]), "the card"
        )
        self.merge("ctrl+s", "clips")
        self.assert_quits(viewer, "q")

        self.superres(*command[1:2], *command[4:], "-o", "whole.tiff")
        paths = ("clips/a.tiff", "viewed.tiff", "whole.tiff")
        from_card, viewed, whole = (tifffile.imread(self.folder / path) for path in paths)
        self.assertTrue((from_card == viewed).all())
        self.assertFalse((from_card == whole).all())

    def test_another_file_is_not_replaced(self):
        (self.folder / "kept/DCIM").mkdir(parents=True)
        (self.folder / "kept/DCIM/IMG_1.tiff").write_text("not ours")
        viewer = self.open_card()
        self.merge("ctrl+shift+s", "kept")
        wait_for(lambda: len(self.results("kept")) == 3, "a numbered result")
        self.assertIn("IMG_1-2.tiff", self.results("kept"))
        self.assertEqual(self.results("kept")["IMG_1.tiff"], b"not ours")
        self.assertIsNone(viewer.poll())

    def test_merging_is_stopped_and_leaves_no_part_of_a_file(self):
        many = self.folder / "many"
        for number in range(100):
            shutil.copytree(self.folder / "chart", many / str(number), copy_function=os.link)
        viewer = self.open_card("--quality", "best", name="many")
        self.merge("ctrl+shift+s", "stopped")
        wait_for(lambda: self.shows(GOOD, tag(0)), "the first merge")
        self.screen.click(*STOP_BUTTON)
        self.assert_quits(viewer, "q")
        files = [path.name for path in (self.folder / "stopped").glob("*/*")]
        self.assertLess(files.count("frame_000.tiff"), 100)
        self.assertEqual(set(files), {"frame_000.tiff", ".frame_000.tiff.superres"})


if __name__ == "__main__":
    main()
