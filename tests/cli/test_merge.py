"""The merge command and its options, from end to end."""

import json
import os
import pty
import subprocess
import unittest
from contextlib import suppress
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from support import PROGRAM, CommandTest, machine, shoot


class Merge(CommandTest):
    def setUp(self):
        super().setUp()
        shoot("burst/")

    def picture(self, *words, **options):
        self.superres("burst", "-o", "out.tiff", *words, **options)
        return tifffile.imread("out.tiff")

    def test_a_folder_becomes_a_16_bit_picture_of_twice_the_size(self):
        done = self.superres("burst", "-o", "out.tiff")
        picture = tifffile.imread("out.tiff")
        self.assertEqual((picture.shape, picture.dtype), ((192, 256, 3), np.uint16))
        self.assertEqual(done.stdout, "")
        self.assertRegex(
            done.stderr,
            r"(?s)^Using the CPU: .*Wrote out.tiff: 3 of 3 frames, 256 x 192, CPU.+, [\d.]+ s\n$",
        )
        self.superres(*sorted(Path("burst").iterdir()), "-o", "listed.tiff")
        np.testing.assert_array_equal(tifffile.imread("listed.tiff"), picture)

    def test_a_nearly_black_picture_says_what_to_try_and_that_works(self):
        shoot("dark/", light=0.01)
        self.assertIn("--look auto", self.superres("dark", "-o", "out.tiff").stderr)
        self.assertNotIn("--look auto", self.superres("burst", "-o", "out.tiff").stderr)
        done = self.superres("dark", "--look", "auto", "-o", "out.tiff")
        self.assertNotIn("black", done.stderr)
        self.assertAlmostEqual(np.median(tifffile.imread("out.tiff")) / 257, 100, delta=45)

    def test_the_ending_chooses_the_format(self):
        for name, start in ("a.PNG", b"\x89PNG"), ("a.jpg", b"\xff\xd8"), ("a.dng", b"II*"):
            self.superres("burst", "-o", name)
            self.assertTrue(Path(name).read_bytes().startswith(start))
        self.superres("burst", "-o", "b.jpg", "--jpeg-quality", "20")
        self.assertLess(os.path.getsize("b.jpg"), os.path.getsize("a.jpg") / 2)
        self.refused("burst", "-o", "a.bmp", status=2, says=["a.bmp", ".tiff"])
        self.refused("burst", status=2, says=["-o"])

    def test_options_of_the_file(self):
        self.assertEqual(self.picture("--depth", "float").dtype, np.float32)
        self.assertEqual(self.picture("--depth", "8", "--compress", "--strip").dtype, np.uint8)
        with Image.open("out.tiff") as image:
            self.assertIn("deflate", image.info["compression"])
        self.assertNotIn(b"Camera", Path("out.tiff").read_bytes())

    def test_geometry(self):
        self.assertEqual(self.picture("--scale", "1.5").shape, (144, 192, 3))
        whole, part = self.picture(), self.picture("--crop", "10,20,50,40")
        np.testing.assert_allclose(part, whole[40:120, 20:120].astype(float), atol=256)
        self.refused("burst", "-o", "b.tiff", "--crop", "500,0,9,9", status=2, says=["crop"])

    def test_exposure_doubles_linear_values(self):
        plain = self.picture("--color", "linear", "--exposure", "-1").mean()
        self.assertAlmostEqual(self.picture("--color", "linear").mean() / plain, 2, delta=0.02)

    def test_each_setting_changes_the_picture(self):
        usual = self.picture()
        for setting in [
            "--denoise=8",
            "--sharpen=3",
            "--quality=fast",
            "--mode=median",
            "--wb=3000,10",
            "--tone=0:0,0.5:0.8,1:1",
            "--color=prophoto",
        ]:
            self.assertFalse(np.array_equal(self.picture(setting), usual), setting)

    def test_the_report_has_each_frames_shift(self):
        shoot("moving/", shift=1.5)
        words = "moving", "-o", "out.png", "--reference", "./moving/0002.dng"
        report = self.json_of(*words, "--report", "report.json")
        self.assertEqual(json.loads(Path("report.json").read_text()), report)
        self.assertEqual((report["version"], report["reference"]), (1, "moving/0002.dng"))
        shifts = [frame["shift_x"] for frame in report["frames"]]
        np.testing.assert_allclose(shifts, [-1.5, 0, 1.5], atol=0.1)

    def test_a_report_replaces_only_a_report(self):
        merge = "burst", "-o", "out.png", "--report"
        self.superres(*merge, "report.json")
        self.superres(*merge, "report.json")
        Path("noted.json").write_text(Path("report.json").read_text().replace("used", "mine"))
        self.refused(*merge, "noted.json", says=["--force"])
        Path("mine.json").write_text("{}")
        os.link("burst/0001.dng", "frame.json")
        self.refused(*merge, "mine.json", says=["--force"])
        self.refused(*merge, "frame.json", "--force", says=["one of the frames"])
        self.refused(*merge, "nowhere/report.json", says=["nowhere"])
        self.refused(*merge, "out.png", status=2, says=[".json"])

    def test_quiet_and_verbose(self):
        self.assertEqual(self.superres("burst", "-o", "out.png", "-q").stderr, "")
        told = self.superres("burst", "-o", "out.png", "-v").stderr
        for stage in "start-up", "reading", "merging", "writing", "solve":
            self.assertRegex(told, stage + r".* [\d.]+ ms")

    def test_a_terminal_gets_a_progress_bar_that_is_cleared(self):
        screen, terminal = pty.openpty()
        words, shown = [PROGRAM, "burst", "-o", "out.png"], b""
        with subprocess.Popen(words, stderr=terminal, env=machine(TERM="xterm")):
            os.close(terminal)
            with suppress(OSError), open(screen, "rb", buffering=0) as output:
                while chunk := output.read(4096):
                    shown += chunk
        self.assertRegex(shown, rb"(?s)\r\[[#.]+\] +\d+% .*\r\x1b\[K.*Wrote out.png[^\x1b]*$")

    def test_a_gpu_gives_the_same_picture(self):
        difference = self.picture() - self.picture("--backend=cuda", env=machine("large")) / 1
        self.assertLess(np.sqrt(np.mean(difference**2)), 65535 * 10 ** (-55 / 20))
        report = self.json_of("burst", "-o", "a.png", "--device", "1", env=machine("large,medium"))
        self.assertIn("Medium", report["device"])
        self.refused("burst", "-o", "b.png", "--backend", "cuda", status=3, says=["GPU"])

    def test_names_stay_text(self):
        name = os.fsdecode(b'-caf\xc3\xa9 "\x1b[2J\n\xff')
        os.rename("burst", name)
        done = self.superres("--json", "-o", name + ".png", "--", name)
        self.assertIn('-café "\\x1b[2J\\x0a\\xff.png', done.stderr)
        self.assertEqual(json.loads(done.stdout)["output"], '-café "\x1b[2J\n\\xff.png')

    def test_an_option_without_effect_is_warned_of(self):
        shoot("few/", frames=2, width=32, height=32)
        for ending, *words in (
            ("jpg", "--compress"),
            ("tif", "--jpeg-quality", "80"),
            ("dng", "--color", "prophoto"),
            ("tif", "--exposure", "1", "--color", "camera"),
        ):
            told = self.superres("few", "-o", f"out.{ending}", *words).stderr
            self.assertRegex(told, f"warning: .*{words[0]}.* no effect")
        self.assertNotIn("no effect", self.superres("few", "-o", "out.dng", "--compress").stderr)


if __name__ == "__main__":
    unittest.main()
