"""Random histories of merges, batches, edits, culls and copies lose nothing."""

import json
import os
import random
import shutil
import subprocess
import unittest
from dataclasses import dataclass
from pathlib import Path

from support import PROGRAM, CommandTest, machine, shoot

SEEDS = int(os.environ.get("SUPERRES_HISTORIES", "8"))
ROUNDS = 4
CARDS = "AAAB"
SETTINGS = [(), ("--exposure", "1"), ("--strip",)]
QUICK = "--scale", "1", "--quality", "fast", "--backend", "cpu"


@dataclass
class Made:
    """How a file came to be. One that is edited, or someone else's, has none of these."""

    content: bytes
    by: str
    frames: frozenset = frozenset()
    settings: tuple = ()


def visible():
    return {path: path.read_bytes() for path in Path("out").glob("[!.]*")}


def contents(paths):
    return frozenset(Path(path).read_bytes() for path in paths)


class History:
    """Cards A and B have files of the same names, and all results go into one folder."""

    def __init__(self, test, seed):
        self.test, self.random, self.made, self.log = test, random.Random(seed), {}, []
        for card in "AB":
            shutil.rmtree(card, ignore_errors=True)
            shutil.copytree(f"shot/{card}", card)
        shutil.rmtree("out", ignore_errors=True)
        os.mkdir("out")

    def pick(self, among):
        choice = self.random.choice(sorted(among))
        self.log.append(choice)
        return choice

    def origin(self, path, content):
        made = self.made.get(path)
        return made if made and made.content == content else Made(content, "someone")

    def assert_kept(self, before, may_go):
        after = visible()
        for path, content in before.items():
            if after.get(path) != content:
                self.test.assertTrue(may_go(path, self.origin(path, content)), (path, self.log))

    def batch(self):
        card, settings, before = self.pick(CARDS), self.pick(SETTINGS), visible()
        words = "batch", card, "-o", "out", "--min-frames", "1", *QUICK, *settings
        bursts = self.test.json_of(*words)["bursts"]
        frames = contents(Path(card).glob("*.dng"))

        def can_be_made_again(_, made):
            if made.by == "viewer":
                return (made.frames, made.settings) == (frames, settings)
            return made.by == "batch" and made.frames <= frames

        self.assert_kept(before, can_be_made_again)
        for burst in bursts:
            path = Path(burst["output"])
            if burst["status"] == "merged":
                by = self.origin(path, before.get(path)).by
                by = "viewer" if by == "viewer" else "batch"
                self.made[path] = Made(path.read_bytes(), by, contents(burst["files"]), settings)
            self.test.assertTrue(path.exists(), self.log)
        self.test.assertEqual(self.test.json_of(*words, "--dry-run")["pending"], 0, self.log)

    def merge(self):
        name = Path("out", self.pick(["0001.tiff"] * 3 + ["0001-2.tiff"]))
        named, before = (name, Path("out/report.json")), visible()
        exposure = f"--exposure={self.random.uniform(-1, 0)}"
        words = self.pick(CARDS), "-o", name, "--report", named[1], exposure, *QUICK
        done = subprocess.run([PROGRAM, *words], env=machine(), capture_output=True, text=True)
        self.assert_kept(before, lambda path, made: path in named and made.by != "someone")
        if any(self.origin(path, before[path]).by == "someone" for path in named if path in before):
            self.test.assertIn("--force", done.stderr, self.log)
            return
        self.test.assertEqual(done.returncode, 0, (done.stderr, self.log))
        self.made |= {path: Made(path.read_bytes(), "hand") for path in named}

    def choose_in_viewer(self):
        """The viewer's merge of a card differs from a batch only in the record's maker."""
        for path, content in visible().items():
            if self.origin(path, content).by == "batch":
                record = Path(f"out/.{path.name}.superres")
                if record.exists():
                    record.write_text(
                        json.dumps(json.loads(record.read_text()) | {"maker": "viewer"})
                    )
                    self.made[path].by = "viewer"

    def edit(self):
        """In place, and at times with the size and the date kept."""
        if visible():
            path = self.pick(visible())
            facts, content = path.stat(), bytearray(path.read_bytes())
            content[self.random.randrange(len(content) // 4, len(content) // 2)] ^= 1
            path.write_bytes(content)
            if self.random.random() < 0.5:
                os.utime(path, ns=(facts.st_atime_ns, facts.st_mtime_ns))

    def delete(self):
        if any(Path("out").iterdir()):
            self.pick(Path("out").iterdir()).unlink()

    def cull(self):
        frames = list(Path(self.pick(CARDS)).glob("*.dng"))
        if len(frames) > 1:
            self.pick(frames).unlink()

    def restore(self):
        frame = self.pick(Path("shot").glob("*/*.dng"))
        shutil.copy(frame, frame.relative_to("shot"))

    def rate(self):
        Path(self.pick(CARDS), "0002.xmp").write_text(
            "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'><rdf:Description "
            f"xmlns:xmp='http://ns.adobe.com/xap/1.0/' xmp:Rating='{self.pick('12345')}'/>"
            "</rdf:RDF>"
        )

    def copy(self):
        """Every file gets a new date."""
        folder = self.pick(["A", "B", "out"])
        os.rename(folder, "original")
        shutil.copytree("original", folder, copy_function=shutil.copy)
        shutil.rmtree("original")

    def play(self):
        """Histories are short, since a result that must be kept stays so."""
        steps = [self.merge, self.cull] * 2 + [self.choose_in_viewer, self.edit, self.delete]
        steps += [self.restore, self.rate, self.copy]
        self.batch()
        for _ in range(ROUNDS):
            for step in *self.random.sample(steps, 2), self.batch:
                self.log.append(step.__name__)
                step()


class Replacing(CommandTest):
    def setUp(self):
        super().setUp()
        for seed, card in enumerate("AB"):
            shoot(f"shot/{card}/", time=0, seed=seed, frames=4, width=64, height=48)

    def test_random_histories_lose_nothing(self):
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                History(self, seed).play()

    def test_batches_at_once_each_get_a_name(self):
        for seed, card in enumerate("CD", 2):
            shoot(f"shot/{card}/", time=0, seed=seed, width=64, height=48)
        runs = [
            subprocess.Popen(
                [PROGRAM, "batch", f"shot/{card}", "-o", "out", "-q", "--json", *QUICK],
                stdout=subprocess.PIPE,
            )
            for card in "ABCDA"
        ]
        names = [json.loads(run.communicate()[0])["bursts"][0]["output"] for run in runs]
        self.assertEqual([run.returncode for run in runs[1:4]], [0, 0, 0])
        self.assertEqual((len(set(names)), len(set(visible().values()))), (4, 4))


if __name__ == "__main__":
    unittest.main()
