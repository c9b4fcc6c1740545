"""superres.exe behaves as a Windows program should."""

import json
import shutil
import signal
import subprocess
import unittest

from screen import wait_for
from unpacked import BUILD, Unpacked

FAKES = BUILD / "tests" / "fake-cuda"


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


class Command(Unpacked):
    def frames_of(self, *words):
        report = json.loads(self.superres(*words, "-o", "named.tif", "--json").stdout)
        return [frame["file"] for frame in report["frames"]]

    def test_the_picture_is_that_of_linux_at_each_level(self):
        best = json.loads(self.superres("doctor", "--json").stdout)["cpu"]["level"]
        levels = ["baseline", "avx2", "avx512"]
        for level in levels[: levels.index(best) + 1]:
            with self.subTest(level):
                self.native("burst", "--backend", "cpu", "--cpu-level", level, "-o", "linux.tif")
                self.superres("burst", "--cpu-level", level, "-o", "windows.tif")
                self.assert_same_picture("linux.tif", "windows.tif")

    def test_patterns_are_expanded(self):
        shutil.copytree(self.folder / "burst", self.folder / "card")
        (self.folder / "card" / "frame_000.dng_original").write_text("no picture")
        names = [f"card\\frame_00{i}.dng" for i in range(4)]
        self.assertEqual(self.frames_of("card\\*.dng"), names)
        self.assertEqual(self.frames_of("c?rd\\*2.DNG", "card\\*0.dng"), [names[2], names[0]])
        self.assertIn("card\\*.nef", self.superres("card\\*.nef", "-o", "a.tif", status=1).stderr)

    def test_long_names_in_any_script_on_a_drive(self):
        deep = self.folder / "Φωτογραφίες 写真 📷" / ("л" * 120) / ("d" * 200)
        shutil.copytree(self.folder / "burst", deep)
        result = deep.parent / ("結果" * 30 + ".tif")
        report = result.with_suffix(".json")
        for _ in range(2):
            said = self.superres(
                on_drive(deep / "*.dng"), "-o", on_drive(result), "--report", on_drive(report)
            ).stderr
        self.assertIn(on_drive(result), said)
        self.assertEqual(json.loads(report.read_text())["output"], on_drive(result))
        self.assertIn("640", self.superres("info", on_drive(result)).stdout)

    def test_batch_finds_bursts_and_skips_them_later(self):
        shutil.copytree(self.folder / "burst", self.folder / "DCIM" / "100_é")
        self.superres("batch", "DCIM\\", "-o", "merged\\today")
        (result,) = (self.folder / "merged" / "today" / "100_é").glob("frame*")
        written = result.stat().st_mtime_ns
        self.superres("batch", "DCIM", "-o", "merged/today")
        self.assertEqual(result.stat().st_mtime_ns, written)

    def test_a_result_that_is_held_open_is_kept(self):
        folder = self.folder / "held"
        folder.mkdir()
        self.superres("burst", "-o", "held\\a.tif")
        earlier = (folder / "a.tif").read_bytes()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        editor = self.start(BUILD / "hold.exe", "held\\a.tif", **pipes)
        self.assertEqual(editor.stdout.readline().strip(), b"held")
        said = self.superres("burst", "--scale", "1", "-o", "held\\a.tif", status=1).stderr
        self.assertRegex(said, "a.tif: another program has it open")
        self.assertEqual([file.read_bytes() for file in folder.iterdir()], [earlier])

    def test_ctrl_c_and_a_kill_leave_only_the_earlier_result(self):
        folder = self.folder / "stopped"
        folder.mkdir()
        self.native("sample", "large", "--size", "1200x800", "--frames", "3")
        self.superres("burst", "-o", "stopped\\a.tif")
        earlier = (folder / "a.tif").read_bytes()
        for stop in signal.SIGINT, signal.SIGKILL:  # Wine turns the first into Ctrl+C
            words = "large", "--quality", "best", "--cpu-level", "baseline", "-o", "stopped\\a.tif"
            merge = self.start(self.program, *words, stderr=subprocess.PIPE)
            wait_for(lambda: any(file.stat().st_size for file in folder.glob(".*")), "the draft")
            merge.send_signal(stop)
            said = merge.stderr.read()
            self.assertNotEqual(merge.wait(), 0)
            self.assertEqual(b"cancelled" in said, stop == signal.SIGINT)
            wait_for(lambda: len(list(folder.iterdir())) == 1, "the draft to vanish")
            self.assertEqual((folder / "a.tif").read_bytes(), earlier)

    def test_the_zip_has_the_library_and_the_notices(self):
        for name in "include/superres/superres.h", "lib/libsuperres.dll.a", "notices/libraw.txt":
            self.assertTrue((self.home / name).is_file(), name)
        example = shutil.copy(BUILD / "merge_by_dll.exe", self.home)
        self.assertEqual(self.start(example, "dll.tif", "burst").wait(), 0)
        self.superres("burst", "--scale", "1.5", "-o", "exe.tif")
        self.assert_same_picture("dll.tif", "exe.tif")

    def test_doctor_finds_the_driver_and_cufft(self):
        toolkit = self.folder / "toolkit" / "bin" / "x64"
        toolkit.mkdir(parents=True)
        driver = self.folder / "driver"
        driver.mkdir()
        shutil.copy(FAKES / "nvcuda.dll", driver)
        shutil.copy(FAKES / "cufft64_12.dll", toolkit)
        machine = {
            "WINEPATH": on_drive(driver),
            "FAKE_CUDA_GPUS": "large,medium",
            "CUDA_HOME": on_drive(self.folder / "toolkit"),
        }
        found = json.loads(self.superres("doctor", "--json", **machine).stdout)
        self.assertGreater(found["cpu"]["free_bytes"], 10**8)
        self.assertEqual(found["driver"]["path"], on_drive(driver / "nvcuda.dll"))
        in_tcc_mode, without_display = found["gpus"]
        self.assertEqual((in_tcc_mode["watchdog"], without_display["watchdog"]), (False, True))
        self.assertEqual(in_tcc_mode["cufft"]["path"], on_drive(toolkit / "cufft64_12.dll"))
        self.assertEqual(without_display["trial"]["psnr_cpu"], 150)

    def test_failures_of_the_driver_have_remedies_for_windows(self):
        merge = "burst", "--backend", "cuda", "-o", "gpu.tif"
        stray = shutil.copy(FAKES / "nvcuda.dll", self.folder)  # as a card might bring
        self.assertIn("nvidia.com/drivers", self.superres(*merge, status=3).stderr)
        (self.folder / stray).unlink()
        for rule, remedy in [
            ("cuInit:100", "Device Manager"),
            ("cuInit:999", "Restart Windows"),
            ("cuLaunchKernel:702:9", "(TDR)"),
        ]:
            machine = {"WINEPATH": on_drive(FAKES), "FAKE_CUDA_FAIL": rule}
            self.assertIn(remedy, self.superres(*merge, status=3, **machine).stderr)


unittest.main()
