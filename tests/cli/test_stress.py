"""Hard situations. A failure gives one clear message, and no file is changed or left behind."""

import os
import re
import resource
import shutil
import signal
import struct
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from support import PROGRAM, SANITIZED, CommandTest, machine, shoot, snapshot


def limited(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


def set_tags(path, **values):
    with tifffile.TiffFile(path, mode="r+b") as file:
        for name, value in values.items():
            file.pages[0].tags[name].overwrite(value)


class BurstTest(CommandTest):
    def setUp(self):
        super().setUp()
        shoot("burst/")

    def camera_rgb(self, *words, **options):
        plain = "--color", "camera", "--scale", "1", "--depth", "float"
        self.told = self.superres(*words, *plain, "-o", "out.tiff", **options).stderr
        return tifffile.imread("out.tiff")


class Outputs(BurstTest):
    def test_an_input_is_never_the_output(self):
        os.symlink("burst/0001.dng", "soft.tiff")
        os.link("burst/0001.dng", "hard.tiff")
        for name in "burst/0001.dng", "./burst/../burst/0001.dng", "soft.tiff", "hard.tiff":
            self.refused("burst", "-o", name, "--force", says=[name, "input"])

    def test_a_forgotten_output_name_costs_no_original(self):
        frames = sorted(Path("burst").iterdir())
        self.refused("-o", *frames, "--force", says=["0001.dng", "raw file"])
        for name in "1.JPG", "2.JPG", "3.JPG":
            Image.new("RGB", (128, 96), "grey").save(name)
        self.refused("-o", "1.JPG", "2.JPG", "3.JPG", says=["1.JPG", "--force"])

    def test_only_an_untouched_result_is_replaced_unasked(self):
        self.superres("burst", "-o", "out.tiff")
        self.superres("burst", "-o", "out.tiff")
        set_tags("out.tiff", Software="An editor 1.0")
        self.refused("burst", "-o", "out.tiff", says=["out.tiff", "--force"])
        self.superres("burst", "-o", "out.tiff", "--force")

    def test_an_impossible_place_is_found_before_any_device_is_started(self):
        os.mkdir("folder.tiff")
        os.mkfifo("pipe.tiff")
        for name in "nowhere/out.tiff", "burst/0001.dng/out.tiff", "folder.tiff", "pipe.tiff":
            self.refused("burst", "-o", name, "--force", "--backend", "cuda", says=[name])
        self.assertTrue(Path("pipe.tiff").is_fifo())

    @unittest.skipIf(os.geteuid() == 0, "root may write anywhere")
    def test_a_read_only_folder(self):
        os.mkdir("locked", 0o555)
        self.refused("burst", "-o", "locked/out.tiff", says=["locked"])

    def test_a_size_limit_even_on_the_last_byte_keeps_the_earlier_result(self):
        for name in "out.tiff", "out.png", "out.jpg", "out.dng":
            self.superres("burst", "-o", name)
            for most in 4096, os.path.getsize(name) - 1:
                limit = limited(resource.RLIMIT_FSIZE, most)
                self.refused("burst", "-o", name, says=[name], preexec_fn=limit)

    def test_a_dng_that_would_be_too_wide_is_refused(self):
        shoot("wide/", width=16400, height=32, frames=1, flat=1)
        self.refused("wide", "--scale", "4", "-o", "out.dng", says=["65000"])

    def test_lost_messages_do_not_cost_the_picture(self):
        self.superres("burst", "-o", "heard.tiff")
        reader, writer = os.pipe()
        os.close(reader)
        self.superres("burst", "-o", "piped.tiff", "-v", "--json", stdout=writer, stderr=writer)
        os.close(writer)
        self.superres("burst", "-o", "closed.tiff", "-v", preexec_fn=lambda: os.closerange(0, 3))
        for name in "piped.tiff", "closed.tiff":
            self.assertEqual(Path(name).read_bytes(), Path("heard.tiff").read_bytes())

    def test_json_that_cannot_be_written_is_a_failure(self):
        with open("listing", "w") as file:
            limit = limited(resource.RLIMIT_FSIZE, 10)
            self.superres("info", "burst", "--json", stdout=file, preexec_fn=limit, status=1)

    def test_no_display_is_needed_but_for_the_viewer(self):
        self.superres("burst", "-o", "out.png", "--view", status=1)
        self.assertTrue(Path("out.png").exists())


class Signals(CommandTest):
    def test_a_signal_ends_the_run_and_leaves_nothing(self):
        shoot("burst/", width=512, height=384, frames=2, flat=1)
        words = "burst", "-o", "out.png", "--backend", "cpu"
        before = snapshot()
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGKILL:
            for wait in lambda _: None, self.wait_for_writing:
                with subprocess.Popen(
                    [PROGRAM, *words, "--scale", "4"],
                    stderr=subprocess.DEVNULL,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                ) as run:
                    wait(run)
                    run.send_signal(number)
                self.assertEqual(run.returncode, -number)
                self.assertFalse(Path("out.png").exists())
                if number != signal.SIGKILL:
                    self.assertEqual(snapshot(), before)
        self.superres(*words, "--scale", "1")

    def wait_for_writing(self, run):
        """The program catches SIGTERM from when it has something to clear away."""
        while run.poll() is None:
            caught = Path(f"/proc/{run.pid}/status").read_text().split("SigCgt:")[1].split()[0]
            if int(caught, 16) >> (signal.SIGTERM - 1) & 1:
                return
            time.sleep(0.001)


class Frames(BurstTest):
    def test_a_bad_frame_is_named_and_fatal_unless_skipped(self):
        whole = Path("burst/0002.dng").read_bytes()
        looping = b"II*\0" + struct.pack("<IHHHIII", 8, 1, 330, 4, 1, 8, 8)
        set_tags("burst/0002.dng", ImageWidth=65000, ImageLength=65000)
        absurd = Path("burst/0002.dng").read_bytes()
        merge = "burst", "-o", "out.tiff"
        for content in b"", b"not a picture" * 9, whole[: len(whole) // 2], looping, absurd:
            Path("burst/0002.dng").write_bytes(content)
            self.refused(*merge, says=["0002.dng"])
            self.refused(*merge, "--skip-bad", "--reference", "burst/0002.dng", says=["0002.dng"])
        self.assertRegex(self.superres(*merge, "--skip-bad").stderr, r"(?s)0002.dng.*2 of 2")

    def test_nothing_to_merge(self):
        os.mkdir("empty")
        Path("bad.dng").touch()
        self.refused("missing.dng", "-o", "out.tiff", says=["missing.dng"])
        self.refused("empty", "-o", "out.tiff", says=["empty"])
        self.refused("bad.dng", "--skip-bad", "-o", "out.tiff", says=["bad.dng"])

    def test_a_frame_that_does_not_fit_is_named_with_the_property(self):
        for setting, said in ({"width": 132}, "132"), ({"camera": 2}, "Camera 2"):
            shoot("odd", frames=1, **setting)
            self.refused("burst", "odd0001.dng", "-o", "out.tiff", says=["odd0001.dng", said])
        shoot("odd", frames=1, mosaic=4)
        self.refused("burst", "odd0001.dng", "-o", "out.tiff", says=["odd0001.dng", "mosaic"])
        set_tags("burst/0002.dng", Compression=9)
        self.refused("burst", "-o", "out.tiff", says=["0002.dng", "compress"])

    def test_an_earlier_result_is_not_taken_for_a_frame(self):
        self.superres("burst", "-o", "burst/merged.dng")
        self.refused(*Path("burst").iterdir(), "-o", "out.tiff", says=["merged.dng"])
        self.assertEqual(self.json_of("burst", "-o", "out.tiff")["frames_used"], 3)

    def test_colours_are_right_to_the_last_pixel_of_odd_sizes_in_every_bayer_order(self):
        means = []
        for mosaic in range(4):
            shoot("flat/", flat=1, width=101, height=67, mosaic=mosaic)
            picture = self.camera_rgb("flat")
            self.assertEqual(picture.shape, (67, 101, 3))
            edges = picture[0], picture[-1], picture[:, 0], picture[:, -1]
            means += [edge.mean(0) for edge in edges]
        np.testing.assert_allclose(means, [picture.mean((0, 1))] * len(means), rtol=0.04)

    def test_frames_too_small_to_align_are_refused(self):
        shoot("tiny/", width=8, height=8)
        self.refused("tiny", "-o", "out.tiff", says=["8 x 8", "minimum"])

    def test_each_frame_is_read_by_its_own_tags(self):
        reference = "--reference", "burst/0001.dng"
        expected = self.camera_rgb("burst", *reference)
        shoot("burst/", first=4, frames=1, light=4, orientation=6, seed=2)
        mixed = self.camera_rgb("burst", *reference)
        self.assertLess(np.abs(mixed - expected).mean(), 0.02 * expected.mean())

    def test_bursts_with_nothing_to_gain_give_a_finite_picture_and_say_so(self):
        shoot("black/", light=1e-9)
        shoot("white/", light=1000)
        os.mkdir("same")
        for name in "abc":
            shutil.copy("burst/0001.dng", f"same/{name}.dng")
        for folder, least, most in ("black", -0.01, 0.01), ("white", 0.99, 9):
            picture = self.camera_rgb(folder)
            self.assertTrue(((picture >= least) & (picture <= most)).all(), folder)
        for path in "same", "burst/0001.dng":
            report = self.json_of(path, "-o", "out.tiff", "--depth", "float")
            self.assertTrue(np.isfinite(tifffile.imread("out.tiff")).all())
            self.assertIn(report["advice"], self.superres(path, "-o", "out.tiff").stderr)

    def test_senseless_noise_and_balance_tags_are_replaced_with_a_warning(self):
        for path in Path("burst").iterdir():
            set_tags(path, NoiseProfile=(np.nan,) * 6, AsShotNeutral=(0, 1) * 3)
        done = self.superres("burst", "-o", "out.tiff", "--depth", "float")
        self.assertIn("warning", done.stderr)
        self.assertTrue(0.2 < tifffile.imread("out.tiff").mean() < 0.9)

    def test_a_frame_of_another_scene_is_dropped_and_named(self):
        shoot("burst/", width=320, height=256)
        reference = "--reference", "burst/0001.dng"
        expected = self.camera_rgb("burst", *reference)
        shoot("burst/other", width=320, height=256, frames=1, scene=5)
        mixed = self.camera_rgb("burst", *reference)
        self.assertLess(np.abs(mixed - expected).mean(), 0.01 * expected.mean())
        self.assertRegex(self.told, r"(?s)other0001.dng.*3 of 4 frames")


class Resources(BurstTest):
    def test_many_frames_need_few_descriptors_and_are_as_bright_as_few(self):
        shoot("many/", frames=100, width=64, height=64)
        frames, reference = sorted(Path("many").iterdir()), ("--reference", "many/0001.dng")
        many = self.camera_rgb(*frames, *reference, preexec_fn=limited(resource.RLIMIT_NOFILE, 64))
        few = self.camera_rgb(*frames[:10], *reference)
        self.assertAlmostEqual(many.mean() / few.mean(), 1, delta=0.005)

    def test_too_little_memory_is_refused_with_figures(self):
        words = "burst", "-o", "out.tiff", "--memory"
        said = self.refused(*words, "100K", status=3, says=["MB", "memory"])
        least = int(re.search(r"at least (\d+) MB", said)[1])
        self.refused(*words, f"{least - 2}M", status=3, says=[f"{least} MB"])
        self.superres(*words, f"{least}M")

    @unittest.skipIf(SANITIZED, "a sanitizer's own memory would be counted")
    def test_a_memory_cap_holds_and_leaves_the_picture_as_it_is(self):
        shoot("large/", width=1200, height=900)
        self.superres("large", "-o", "whole.tiff", "--memory", "8G")
        words = "large", "-o", "tiled.tiff", "--memory", "100M"
        self.assertLess(self.json_of(*words)["peak_host_bytes"], 100e6)
        whole, tiled = tifffile.imread("whole.tiff"), tifffile.imread("tiled.tiff")
        self.assertLessEqual(np.abs(whole.astype(int) - tiled).max(), 16)

    @unittest.skipIf(SANITIZED, "a sanitizer's own memory would be counted")
    def test_memory_does_not_grow_with_the_number_of_calibration_frames(self):
        for name, level in ("light", 100), ("dark", 5), ("flat", 180):
            Image.new("RGB", (256, 192), (level,) * 3).save(f"{name}.png")
        peaks = []
        for count in 120, 360:  # both fill a band, and the second decodes to 71 MB more
            words = [PROGRAM, "light.png", "-o", "out.png", "--backend", "cpu", "--quiet"]
            for kind in "dark", "flat":
                os.mkdir(f"{kind}{count}")
                for number in range(count):
                    os.link(f"{kind}.png", f"{kind}{count}/{number}.png")
                words += f"--{kind}", f"{kind}{count}"
            _, status, usage = os.wait4(os.posix_spawn(PROGRAM, words, machine()), 0)
            self.assertEqual(status, 0)
            peaks.append(1024 * usage.ru_maxrss)
        self.assertLess(peaks[1] - peaks[0], 20e6)

    def test_a_gpu_fault_in_mid_run_ends_it(self):
        faulty = machine("large", FAKE_CUDA_FAIL="cuLaunchKernel:700:20")
        self.refused("burst", "-o", "out.tiff", env=faulty, status=3, says=["GPU"])

    def test_failed_pinning_costs_nothing(self):
        unpinned = machine("large", FAKE_CUDA_FAIL="cuMemHost:2")
        self.assertEqual(self.json_of("burst", "-o", "out.tiff", env=unpinned)["backend"], "cuda")


if __name__ == "__main__":
    unittest.main()
