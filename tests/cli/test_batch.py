"""superres batch: finding bursts, rerunning, sharding and several GPUs."""

import json
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

import tifffile
from PIL import Image
from support import PROGRAM, SOURCE, CommandTest, machine, shoot, snapshot


def results(folder="out"):
    return sorted(str(path) for path in Path(folder).rglob("[!.]*") if path.is_file())


class Grouping(CommandTest):
    def assert_groups(self, sizes, singles=0):
        plan = self.json_of("batch", "card", "--dry-run")
        self.assertEqual([len(burst["files"]) for burst in plan["bursts"]], sizes, plan)
        self.assertEqual(len(plan["singles"]), singles, plan)
        return plan["bursts"]

    def test_time_camera_and_size_part_bursts_of_one_scene(self):
        shoot("card/a", time=0, frames=2)
        shoot("card/b", time=60, frames=3)
        shoot("card/c", time=60, frames=4, width=160)
        shoot("card/d", time=60, frames=5, camera=2)
        shoot("card/e", time=120, frames=1)
        self.assert_groups([2, 3, 4, 5], singles=1)

    def test_calibration_frames_are_used_and_are_no_pictures(self):
        shoot("card/a", time=0)
        shoot("card/flats/", time=100, scene=1)
        shoot("card/b", time=200, scene=1, frames=2)
        flats = "--flat", "card/flats", "--flat", "card/b0001.dng", "--flat", "card/b0002.dng"
        for words, status in ((), "merged"), ((), "skipped"), (("--bias", "card/flats"), "failed"):
            done = self.json_of(
                "batch", "card", "-o", "out", *flats, *words, status=int(bool(words))
            )
            self.assertEqual([burst["status"] for burst in done["bursts"]], [status])
            self.assertEqual(done["singles"], [])

    def test_long_exposures_may_lie_far_apart(self):
        shoot("card/a", time=0, interval=61, seconds=30)
        shoot("card/b", time=1000, interval=61)
        self.assert_groups([3], singles=3)

    def test_two_scenes_in_one_second_are_two_bursts(self):
        for interval in 0, 0.1:
            shoot("card/", time=0, interval=interval)
            shoot("card/", time=0, interval=interval, first=4, frames=4, scene=1)
            self.assertIn("another scene", self.assert_groups([3, 4])[1]["reason"])

    def test_a_bracket_is_one_burst(self):
        shoot("card/", time=0, light=0.25, stops=2)
        self.assertIn("bracket of 4.0 EV", self.assert_groups([3])[0]["reason"])

    def test_without_times_content_and_natural_name_order_decide(self):
        shoot("card/", frames=3)
        shoot("card/", frames=1, first=4, scene=1)
        shoot("card/", frames=8, first=5, scene=2)
        for path in Path("card").iterdir():
            path.rename(f"card/{int(path.stem)}.dng")
        self.assertEqual(self.assert_groups([3, 8], singles=1)[1]["output"], "5.tiff")

    def test_a_burst_goes_on_in_the_cameras_next_folder(self):
        shoot("card/100CANON/IMG_", time=0, first=9998, frames=2)
        shoot("card/101CANON/IMG_", time=0.2)
        shutil.copytree("card/101CANON", "card/102CANON")
        self.assert_groups([5, 3])

    def test_what_is_no_frame_is_passed_over(self):
        shoot("card/")
        shoot("card/.Trashes/")
        shoot("card/@eaDir/0001.dng/")
        for path in sorted(Path("card").glob("*.dng")):
            Image.new("RGB", (128, 96)).save(path.with_suffix(".JPG"))
            path.with_suffix(".xmp").write_text("<xmp/>")
        Path("card/clip.MOV").write_bytes(bytes(100))
        os.symlink(".", "card/loop")
        self.assert_groups([3])

    def test_a_linked_folder_counts_once_and_by_its_own_name(self):
        shoot("card/year/day/")
        shoot("elsewhere/", frames=4)
        for link, target in ("best", "year/day"), ("x", "../elsewhere"), ("y", "../elsewhere"):
            os.symlink(target, f"card/{link}")
        outputs = [burst["output"] for burst in self.assert_groups([4, 3])]
        self.assertEqual(outputs, ["x/0001.tiff", "year/day/0001.tiff"])

    def test_a_slow_pan_is_cut_where_the_view_has_moved_by_a_quarter(self):
        shoot("card/", time=0, frames=30, shift=2.5)
        bursts = self.json_of("batch", "card", "--dry-run")["bursts"]
        sizes = [len(burst["files"]) for burst in bursts]
        self.assertEqual((len(sizes), sum(sizes)), (3, 30))
        self.assertAlmostEqual(sizes[0] * 2.5, 128 / 4, delta=6)
        self.assertIn("moved by a quarter", bursts[1]["reason"])
        parts = [self.json_of("batch", "card", "--dry-run", "--shard", f"{i}/3") for i in "123"]
        self.assertEqual([burst for part in parts for burst in part["bursts"]], bursts)

    def test_a_file_with_several_frames_is_a_burst_of_its_own(self):
        shoot("loose/", frames=4)
        os.mkdir("card")
        with tifffile.TiffWriter("card/a.dng") as file:
            tags = [(50706, "B", 4, b"\1\4\0\0"), (33422, "B", 4, b"\0\1\1\2")]
            for path in sorted(Path("loose").iterdir()):
                file.write(tifffile.imread(path), photometric="cfa", extratags=tags, metadata=None)
        shutil.copy("card/a.dng", "card/b.dng")
        summary = self.json_of("batch", "card", "-o", "out", "--reference", "card/b.dng#3")
        self.assertEqual([burst["frame_count"] for burst in summary["bursts"]], [4, 4])
        self.assertEqual(summary["bursts"][1]["reference"], "card/b.dng#3")
        self.assertEqual(len(self.json_of("info", "card/a.dng")["frames"]), 4)

    def test_a_dry_run_gives_reasons_and_writes_nothing(self):
        shoot("card/", time=0)
        shoot("card/z", time=90, frames=1)
        shown = self.superres("batch", "card/", "-o", "out", "--dry-run").stdout
        self.assertRegex(shown, r"Burst of 3 frames: out/0001.tiff\n  why: .*within 0.2 s")
        self.assertIn("Single shot: card/z0001.dng\n  why: 90 s after", shown)
        self.assertFalse(Path("out").exists())


class Merging(CommandTest):
    batch = "batch", "card", "-o", "out"
    everything = ["out/a/IMG_0001.tiff", "out/a/IMG_0004.tiff", "out/b/IMG_0001.tiff"]

    def setUp(self):
        super().setUp()
        shoot("card/a/IMG_", time=0)
        shoot("card/a/IMG_", time=0.3, first=4, scene=1)
        shoot("card/b/IMG_", time=0)
        shoot("card/b/IMG_", time=50, first=9, frames=1)

    def statuses(self, *words, **options):
        summary = self.json_of(*self.batch, *words, **options)
        return " ".join(burst["status"] for burst in summary["bursts"])

    def test_each_result_is_what_the_merge_command_gives(self):
        before, options = snapshot("card"), ("--scale", "1", "--reference", "card/a/IMG_0005.dng")
        told = self.superres(*self.batch, *options).stderr
        self.assertEqual(results(), self.everything)
        self.assertRegex(told, r"(?s)left alone: card/b/IMG_0009.dng.*3 merged")
        self.superres(*sorted(Path("card/a").iterdir())[3:], *options, "-o", "one.tiff")
        self.assertEqual(Path("one.tiff").read_bytes(), Path(self.everything[1]).read_bytes())
        self.assertEqual(snapshot("card"), before)

    def test_a_rerun_redoes_only_what_changed(self):
        self.assertEqual(self.statuses(), "merged merged merged")
        self.assertEqual(self.statuses("--backend", "cpu"), "skipped skipped skipped")
        Path("card/a/IMG_0002.xmp").write_text("<xmp/>")
        os.remove(self.everything[2])
        self.assertEqual(self.statuses(), "merged skipped merged")
        self.assertEqual(self.statuses("--scale", "1"), "merged merged merged")
        self.assertEqual(tifffile.imread(self.everything[0]).shape, (96, 128, 3))

    def test_a_result_whose_frames_are_gone_is_kept(self):
        self.statuses()
        before = snapshot("out")
        os.remove("card/a/IMG_0003.dng")
        self.assertIn("frames that this run lacks", self.superres(*self.batch).stderr)
        shoot("card/b/IMG_", time=0.1, first=2, frames=1, seed=2)
        self.assertEqual(self.statuses(), "skipped skipped merged")
        self.assertLess(before.items(), snapshot("out").items())
        self.assertEqual(self.statuses("--force"), "merged skipped skipped")

    def test_a_rerun_goes_by_the_files_in_a_folder_of_calibration_frames(self):
        shoot("darks/", light=0)
        self.assertEqual(self.statuses("--dark", "darks"), "merged merged merged")
        self.assertEqual(self.statuses("--dark", "darks/"), "skipped skipped skipped")
        shutil.copyfile("darks/0001.dng", "darks/0002.dng")
        self.assertEqual(self.statuses("--dark", "darks"), "merged merged merged")
        self.assertEqual(len(results()), 6)

    def test_a_retouched_result_is_kept_unless_forced(self):
        self.statuses()
        Image.new("RGB", (8, 8)).save(self.everything[0])
        self.assertEqual(self.statuses(), "skipped skipped skipped")
        self.assertEqual(self.statuses("--scale", "1"), "merged merged merged")
        self.assertEqual(tifffile.imread(self.everything[0]).shape, (8, 8, 3))
        os.remove("out/a/IMG_0001-2.tiff")
        self.assertEqual(self.statuses("--force"), "merged merged merged")
        self.assertEqual(results(), self.everything)

    def test_min_frames_and_suffix(self):
        shoot("card/c/", frames=4)
        summary = self.json_of(*self.batch, "--min-frames", "4", "--suffix", "_big")
        self.assertEqual((results(), len(summary["singles"])), (["out/c/0001_big.tiff"], 10))
        summary = self.json_of(*self.batch, "--min-frames", "1", "--dry-run")
        self.assertEqual((summary["pending"], summary["singles"]), (5, []))
        self.refused(*self.batch, "--suffix", "/../x", status=2, says=["--suffix"])

    def test_a_reference_in_no_burst_is_warned_of(self):
        for name, warned in ("IMG_0009", True), ("IMG_0002", False):
            done = self.superres(*self.batch, "--dry-run", "--reference", f"card/b/{name}.dng")
            self.assertEqual("in no burst" in done.stderr, warned)

    def test_the_longest_names_get_results_and_records(self):
        shutil.rmtree("card")
        for scene, letter in enumerate("ab"):
            shoot(f"card/{'é' * 123}{letter}", scene=scene)
        self.assertEqual(self.statuses("--suffix", "-merged"), "merged merged")
        self.assertEqual(self.statuses("--suffix", "-merged"), "skipped skipped")

    def test_a_rerun_finishes_what_a_signal_stopped(self):
        for number in signal.SIGKILL, signal.SIGTERM:
            shutil.rmtree("out", ignore_errors=True)
            words = [PROGRAM, *self.batch, "--scale", "4", "--backend", "cpu"]
            with subprocess.Popen(words, stderr=subprocess.PIPE) as run:
                next(line for line in run.stderr if line.startswith(b"Wrote"))
                run.send_signal(number)
            self.assertIn("skipped", self.statuses("--scale", "4"))
            self.assertEqual(results(), self.everything)

    def test_results_inside_the_card_are_not_taken_for_frames(self):
        for expected in "merged", "skipped":
            summary = self.json_of("batch", "card", "-o", "card/out", "--format", "dng")
            self.assertEqual((summary[expected], len(summary["singles"])), (3, 1))
        self.assertEqual(len(self.json_of(*self.batch, "--dry-run")["singles"]), 1)
        self.refused("batch", "card", "-o", "card/.", status=2, says=["of their own"])

    def test_a_bad_burst_is_reported_and_the_rest_go_on(self):
        os.truncate("card/a/IMG_0002.dng", 5000)
        summary = self.json_of(*self.batch, status=1)
        self.assertIn("IMG_0002.dng", summary["bursts"][0]["error"])
        self.assertEqual(results(), self.everything[1:])
        self.assertEqual(
            list(Path("out").rglob(".IMG_0001*")), [Path("out/b/.IMG_0001.tiff.superres")]
        )
        self.assertEqual(self.statuses("--skip-bad"), "merged merged merged")

    def test_a_jpeg_with_zeros_for_data_is_unreadable_but_a_flat_one_is_not(self):
        shutil.rmtree("card")
        os.mkdir("card")
        Image.new("L", (1024, 1024)).save("card/flat.jpg", optimize=True)
        Image.effect_noise((256, 256), 40).save("card/whole.jpg")
        data = Path("card/whole.jpg").read_bytes()
        half = len(data) // 2
        Path("card/tail.jpg").write_bytes(data[:half].ljust(len(data), b"\0"))
        Path("card/hole.jpg").write_bytes(data[:half] + bytes(4096) + data[half + 4096 :])
        Path("card/padded.jpg").write_bytes(data[:-2] + bytes(4096) + data[-2:])
        summary = self.json_of(*self.batch, "--dry-run", "--min-frames", "1", status=1)
        unreadable = sorted(entry["file"] for entry in summary["unreadable"])
        self.assertEqual(unreadable, ["card/hole.jpg", "card/tail.jpg"])

    def test_wrong_usage(self):
        self.refused("batch", "card", status=2, says=["-o"])
        self.refused("batch", "nowhere", "-o", "out", says=["nowhere"])
        self.refused(*self.batch, "--dry-run", "--flat", "nowhere", says=["nowhere"])
        self.refused("batch", "card", "-o", "card/a/IMG_0001.dng", says=["IMG_0001.dng"])
        self.refused(*self.batch, "--format", "jpg", "--depth", "16", status=2, says=["JPEG"])
        self.refused(*self.batch, "--backend", "cuda", status=3, says=["GPU"])

    def test_shards_at_once_write_each_result_once(self):
        words = [PROGRAM, *self.batch, "--backend", "cpu", "--shard"]
        runs = [subprocess.Popen([*words, f"{i}/3"], stderr=subprocess.PIPE) for i in (1, 2, 3)]
        told = b"".join(run.communicate()[1] for run in runs).decode()
        self.assertEqual([told.count(f"Wrote {name}") for name in self.everything], [1, 1, 1])
        self.assertEqual(results(), self.everything)

    def test_any_number_of_shards_find_the_same_groups(self):
        shoot("card/c/", frames=25, time=0)
        shoot("card/c/other", frames=4, time=0.55, scene=3)
        plan = "batch", "card", "--dry-run", "--shard"
        whole = self.json_of(*plan, "1/1")
        self.assertEqual([len(burst["files"]) for burst in whole["bursts"]], [3, 3, 3, 25, 4])
        for count in 2, 7:
            parts = [self.json_of(*plan, f"{i + 1}/{count}") for i in range(count)]
            for kind in "bursts", "singles":
                self.assertEqual([group for part in parts for group in part[kind]], whole[kind])

    def test_every_gpu_that_works_takes_part(self):
        for scene in range(5):
            shoot(f"card/d{scene}/", scene=scene)
        done = self.superres(*self.batch, env=machine("large,kepler,taken,medium"))
        for text in "on Fake Large", "on Fake Medium", "GPU 2 is left out", "8 merged":
            self.assertIn(text, done.stderr)

    def test_a_gpu_fault_fails_its_burst_and_writes_no_wrong_result(self):
        faulty = machine("large", FAKE_CUDA_FAIL="cuLaunchKernel:700:20")
        done = subprocess.run([PROGRAM, *self.batch], env=faulty, capture_output=True, text=True)
        self.assertIn(done.returncode, (1, 3), done.stderr)
        self.assertNotIn(self.everything[0], results())


class SeveralCards(CommandTest):
    """Cards A, B and C have files of the same names, sizes and times."""

    def setUp(self):
        super().setUp()
        for seed, card in enumerate("ABC"):
            shoot(f"{card}/", time=0, seed=seed, width=64, height=48)
            for path in Path(card).iterdir():
                os.utime(path, (1e9, 1e9))

    def outcome(self, card, *words):
        (burst,) = self.json_of("batch", card, "-o", "out", *words)["bursts"]
        return f"{burst['status']} {burst['output']}"

    def test_each_keeps_its_result_and_skips_its_own(self):
        self.assertEqual(self.outcome("A"), "merged out/0001.tiff")
        first = Path("out/0001.tiff").read_bytes()
        self.assertEqual(self.outcome("B", "--force"), "merged out/0001-2.tiff")
        self.assertEqual(self.outcome("C"), "merged out/0001-3.tiff")
        self.assertEqual(self.outcome("A"), "skipped out/0001.tiff")
        self.assertEqual(self.outcome("B", "--scale", "1"), "merged out/0001-2.tiff")
        self.assertEqual(Path("out/0001.tiff").read_bytes(), first)
        for path in Path("out").glob("*0001[.-][t2]*"):
            path.unlink()
        self.assertEqual(self.outcome("C"), "skipped out/0001-3.tiff")

    def test_blown_frames_do_not_make_two_cards_one(self):
        for seed, card in enumerate("DE"):
            shoot(f"{card}/", time=seed, seed=seed, light=1000, width=64, height=48)
        self.assertEqual(self.outcome("D"), "merged out/0001.tiff")
        self.assertEqual(self.outcome("E"), "merged out/0001-2.tiff")
        os.utime("D/0001.dng", (3600, 3600))
        self.assertEqual(self.outcome("D"), "skipped out/0001.tiff")

    def test_a_copy_of_a_card_is_the_same_card(self):
        self.outcome("A")
        shutil.copytree("A", "copy", copy_function=shutil.copy)
        self.assertEqual(self.outcome("copy"), "skipped out/0001.tiff")
        self.assertEqual(self.outcome("copy", "--scale", "1"), "merged out/0001.tiff")

    def test_a_claimed_name_is_left_to_its_run(self):
        self.outcome("A")
        record = Path("out/.0001.tiff.superres")
        record.write_text(json.dumps(json.loads(record.read_text()) | {"result": None}))
        os.remove("out/0001.tiff")
        self.assertEqual(self.outcome("B"), "merged out/0001-2.tiff")
        self.assertEqual(self.outcome("A"), "merged out/0001.tiff")

    def test_the_name_of_a_result_that_was_moved_away_is_free(self):
        self.outcome("A")
        os.remove("out/0001.tiff")
        self.assertEqual(self.outcome("B"), "merged out/0001.tiff")

    def test_a_result_that_lost_its_record_is_kept(self):
        self.outcome("A")
        os.remove("out/.0001.tiff.superres")
        self.assertEqual(self.outcome("B"), "merged out/0001-2.tiff")

    def test_a_numbered_name_is_not_taken_from_another_burst(self):
        self.outcome("A")
        shoot("B/z", time=100, scene=1)
        os.rename("B/z0001.dng", "B/0001-2.dng")
        self.assertEqual(self.json_of("batch", "B", "-o", "out")["merged"], 2)
        self.assertEqual(results(), ["out/0001-2.tiff", "out/0001-3.tiff", "out/0001.tiff"])


class Released:
    """A card and its results, as a release left them."""

    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "tests/cli/stored/0.1.0/card", "card")
        shutil.copytree(SOURCE / "tests/cli/stored" / self.version / "merged", "merged")
        for path in Path("merged").glob(".*.superres"):
            record = json.loads(path.read_text())
            frames = [("card", stamp) for stamp in record["recipe"]["frames"]]
            for folder, stamp in [*frames, ("merged", record["result"])]:
                changed = stamp["changed"][0] * 10**9 + stamp["changed"][1]
                os.utime(f"{folder}/{stamp['name']}", ns=(changed, changed))

    def outcome(self, ending, scale, card="card"):
        words = "batch", card, "-o", "merged", "--format", ending, "--scale", scale
        done = self.superres(*words, "--json")
        self.assertNotIn("left alone", done.stderr)
        (burst,) = json.loads(done.stdout)["bursts"]
        return f"{burst['status']} {burst['output']}"

    def test_its_results_are_skipped_and_kept(self):
        for ending in self.endings:
            self.assertEqual(self.outcome(ending, "1"), f"skipped merged/IMG_0001.{ending}")
            self.assertEqual(self.outcome(ending, "2"), f"merged merged/IMG_0001-2.{ending}")

    def test_another_card_leaves_them_alone(self):
        shoot("other/IMG_", width=32, height=32, frames=2, time=0, seed=2)
        self.assertEqual(self.outcome("png", "1", "other"), "merged merged/IMG_0001-2.png")


class FirstRelease(Released, CommandTest):
    version, endings = "0.1.0", ("tiff", "png", "jpg", "dng")

    def test_a_result_without_a_digest_needs_force(self):
        for ending in self.endings:
            self.refused("card", "-o", f"merged/IMG_0001.{ending}", says=["--force"])
        self.superres("card", "-o", "merged/IMG_0001.dng", "--force")


class SecondRelease(Released, CommandTest):
    version, endings = "0.2.0", ("png",)

    def test_shifted_times_change_nothing(self):
        for path in *Path("card").iterdir(), Path("merged/IMG_0001.png"):
            os.utime(path, (3600, 3600))
        self.assertEqual(self.outcome("png", "1"), "skipped merged/IMG_0001.png")
        self.superres("card", "-o", "merged/IMG_0001.png")


if __name__ == "__main__":
    unittest.main()
