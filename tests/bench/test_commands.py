"""The sample and bench commands, from outside: test_commands.py SUPERRES FAKE_DRIVER_FOLDER."""

import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1)).resolve()
FAKE_DRIVER = {"LD_LIBRARY_PATH": sys.argv.pop(1), "CUDA_HOME": "/nonexistent"}
SMALL = ("--size", "96x96", "--frames", "6")
QUICK = ("--backend", "cpu", "--repeats", "1", "--memory", "200M")  # which bounds the timed copy


def png_size(path):
    return struct.unpack(">II", path.read_bytes()[16:24])


class Commands(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def call(self, *words, status=0, **variables):
        done = subprocess.run(
            [PROGRAM, *words],
            cwd=self.folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def results(self, *words):
        return json.loads(self.call("bench", "--json", *QUICK, *words).stdout)["results"]

    def test_sample_can_be_written_again_but_replaces_nothing_else(self):
        self.call("sample", "new/burst/", "--size", "96x64", "--frames", "3")
        frames = sorted((self.folder / "new/burst").iterdir())
        truth = self.folder / "new/burst-truth.png"
        self.assertEqual([f.name for f in frames], [f"frame_00{i}.dng" for i in range(3)])
        self.assertEqual(png_size(truth), (192, 128))
        self.call("sample", "new/burst", "--size", "96x64", "--frames", "3", "--scale", "1")
        self.assertEqual(png_size(truth), (96, 64))

        fewer = self.call("sample", "new/burst", "--size", "96x64", "--frames", "2", status=1)
        self.assertIn("frame_002.dng", fewer.stderr)
        for path in (frames[0], truth):
            path.write_bytes(b"somebody's own file")
            refusal = self.call("sample", "new/burst", "--size", "96x64", status=1)
            self.assertIn(path.name, refusal.stderr)
            self.assertEqual(path.read_bytes(), b"somebody's own file")

    def test_built_in_datasets_are_scored_and_timed(self):
        report = json.loads(self.call("bench", "--json", "--save", "crops", *QUICK, *SMALL).stdout)
        self.assertEqual(report["version"], 1)
        self.assertGreater(report["machine"]["backends"]["cpu"]["copy_bytes_per_second"], 0)
        results = {result["dataset"]: result for result in report["results"]}
        self.assertEqual(
            list(results),
            ["harbour", "chart", "night", "motion", "bracket", "xtrans"]
            + ["depth", "wind", "shake", "gale", "dusk", "stars"],
        )
        offered = self.call("bench", "--help").stdout
        for name, result in results.items():
            with self.subTest(name):
                self.assertIn(name, offered)
                self.assertTrue(15 < result["psnr_one_frame"] < 50 and 0 < result["ssim_mean"] < 1)
                self.assertEqual(result["total_ms"], result["ordinary_ms"]["median"])
                megapixels = result["megapixels_per_second"] * result["total_ms"] / 1000
                self.assertAlmostEqual(megapixels, 6 * 0.096**2, places=4)
                self.assertGreater(sum(stage["bytes"] for stage in result["stages"]), 0)
                self.assertEqual(png_size(self.folder / f"crops/{name}-cpu.png"), (1310, 356))
        for score in ("psnr", "ssim"):
            harbour = results["harbour"]
            self.assertGreater(
                harbour[score], max(harbour[score + "_one_frame"], harbour[score + "_mean"])
            )
        self.assertIsNone(results["harbour"]["line_pairs"])

    def test_one_frame_resolves_the_chart_up_to_the_sensors_limit(self):
        (chart,) = self.results("--dataset", "chart", "--size", "240x240", "--frames", "1")
        self.assertTrue(0.3 * 240 < chart["line_pairs_one_frame"] <= 0.51 * 240)

    def test_a_folder_is_scored_by_its_truth_or_by_a_frame_left_out(self):
        name = 'a "burst" \x1b'
        self.call("sample", name, *SMALL)
        (drawn,) = self.results("--dataset", "harbour", *SMALL)
        (read,) = self.results(name + "/")
        self.assertEqual(read["dataset"], name)
        self.assertAlmostEqual(read["psnr"], drawn["psnr"], delta=0.05)

        self.call("sample", name, *SMALL, "--scale", "1")
        (smaller,) = self.results(name)
        self.assertEqual((smaller["scored_scale"], smaller["output_width"]), (1, 192))
        self.assertGreater(smaller["psnr"], smaller["psnr_one_frame"] + 1)

        (self.folder / f"{name}-truth.png").unlink()
        (blind,) = self.results(name)
        self.assertIsNone(blind["psnr"])
        for area in ("left_out_edges", "left_out_flat"):
            self.assertLess(blind[area], min(blind[area + "_one_frame"], blind[area + "_mean"]))
        table = self.call("bench", *QUICK, "--times-only", name).stdout
        self.assertIn('a "burst" \\x1b', table)
        self.assertNotIn("Left-out", table)

    def test_a_gpu_is_measured_beside_the_cpu_and_with_pinned_memory(self):
        job = (
            "bench",
            "--dataset",
            "harbour",
            "--size",
            "64x64",
            "--frames",
            "3",
            "--repeats",
            "2",
        )
        gpu, cpu = json.loads(self.call(*job, "--json", **FAKE_DRIVER).stdout)["results"]
        self.assertEqual((gpu["backend"], cpu["backend"]), ("cuda", "cpu"))
        self.assertAlmostEqual(gpu["psnr"], cpu["psnr"], delta=0.05)
        self.assertEqual(gpu["total_ms"], gpu["pinned_ms"]["median"])
        self.assertIsNone(cpu["pinned_ms"])
        table = self.call(*job, "--backend", "cuda", "--times-only", **FAKE_DRIVER).stdout
        self.assertIn("pinned memory", table)
        self.assertNotIn("Stages on cpu", table)

    def test_compare_shows_the_change(self):
        job = (
            "bench",
            *QUICK,
            "--dataset",
            "harbour",
            "--size",
            "96x96",
            "--frames",
            "4",
        )
        earlier = json.loads(self.call(*job, "--json").stdout)
        earlier["results"][0]["psnr"] -= 1.25
        (self.folder / "old.json").write_text(json.dumps(earlier))
        self.assertIn("+1.25 dB", self.call(*job, "--compare", "old.json").stdout)
        again = json.loads(self.call(*job, "--json", "--compare", "old.json").stdout)
        self.assertAlmostEqual(
            again["results"][0]["psnr"] - again["results"][0]["previous"]["psnr"],
            1.25,
            places=3,
        )
        other = self.call(*job, "--scale", "1", "--compare", "old.json").stdout
        self.assertIn("size or quality differs", other)

    def test_bad_requests_are_refused_by_name(self):
        self.call("sample", "wide", "--size", "96x64", "--frames", "2")
        self.call("sample", "tall", "--size", "64x96", "--frames", "2")
        (self.folder / "tall-truth.png").replace(self.folder / "wide-truth.png")
        (self.folder / "tall-truth.png").write_text("no picture")
        (self.folder / "list.json").write_text("[]")
        (self.folder / "later.json").write_text('{"version": 9, "machine": {}, "results": []}')
        for words, status, cause in (
            (["wide"], 1, "wide-truth.png is 128 x 192"),
            (["tall"], 1, "tall-truth.png"),
            (["absent"], 1, "absent"),
            (["wide/frame_000.dng"], 2, "not a folder"),
            (["wide", "--size", "12MP"], 2, "built-in"),
            (["--size", "huge"], 2, "huge"),
            (["--dataset", "beach"], 2, "harbour"),
            (["--save", "list.json"], 1, "list.json"),
            (["--compare", "list.json"], 1, "holds no benchmark"),
            (["--compare", "later.json"], 1, "version 9"),
            (["--compare", "tall-truth.png"], 1, "line 1"),
        ):
            with self.subTest(words):
                refusal = self.call("bench", *QUICK, *words, status=status)
                self.assertIn(cause, refusal.stderr)
                self.assertEqual(refusal.stdout, "")


if __name__ == "__main__":
    unittest.main()
