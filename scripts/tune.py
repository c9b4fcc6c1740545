#!/usr/bin/python3
"""Scores superres on bursts that it simulates from photographs, and searches for better numbers.

    scripts/tune.py score PHOTOS
    scripts/tune.py search PHOTOS 'SR_NORMAL_*' SR_SLACK --minutes 10 --write

`search` needs a program built with -DSUPERRES_TUNING=ON. docs/quality.md has the method.
"""

import argparse
import fnmatch
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[1]
ENDINGS = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".dng"}
ROW = re.compile(r"^(#define (SR_\w+) +)([0-9]\S*)f( +)", re.MULTILINE)
HELD_OUT_EVERY = 3
BURSTS_A_CALL = 8  # over which the program's start is spread

Vector = NDArray[np.float64]
Numbers = dict[str, float]


class Situation(NamedTuple):
    dataset: str  # the built-in one whose camera takes the photograph
    frames: int
    scale: int
    title: str


SITUATIONS = {
    "single": Situation("harbour", 1, 1, "A lone frame"),
    "day": Situation("harbour", 14, 2, "Daylight, sharp lens"),
    "few": Situation("harbour", 4, 2, "The same, few frames"),
    "xtrans": Situation("xtrans", 14, 2, "X-Trans"),
    "night": Situation("night", 14, 1, "Heavy noise, defects, softer lens"),
    "bracket": Situation("bracket", 9, 1, "Bracket of 0, +2 and +4 EV"),
    "motion": Situation("motion", 14, 2, "Moving objects"),
    "depth": Situation("depth", 14, 2, "Parallax"),
    "wind": Situation("wind", 14, 2, "Leaves in the wind"),
    "shake": Situation("shake", 14, 2, "Every frame shaken"),
}


class Burst(NamedTuple):
    situation: str
    folder: Path


class Failure(Exception):
    """Ends the run with its message."""


@dataclass
class Bench:
    """Runs the program on all cores, with one thread in each call."""

    program: Path
    quality: str
    size: str
    scratch: Path
    pool: ThreadPoolExecutor

    def call(self, numbers: Numbers, *words: object) -> str:
        variables = {name: repr(value) for name, value in numbers.items()}
        done = subprocess.run(
            [str(self.program), *map(str, words)],
            env=os.environ | variables | {"SUPERRES_THREADS": "1"},
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise Failure(done.stderr.strip() or f"{self.program} ended with {done.returncode}")
        return done.stdout

    def shoot(self, pairs: list[tuple[str, Path]]) -> list[Burst]:
        """A burst for each situation and photograph."""

        def sample(pair: tuple[str, Path]) -> Burst:
            name, photo = pair
            dataset, frames, scale, _ = SITUATIONS[name]
            folder = Path(tempfile.mkdtemp(prefix=name, dir=self.scratch))
            camera = "--size", self.size, "--frames", frames, "--scale", scale
            self.call({}, "sample", folder, "--dataset", f"{dataset}:{photo}", *camera)
            return Burst(name, folder)

        return list(self.pool.map(sample, pairs))

    def score(self, bursts: list[Burst], trials: list[Numbers], *fields: str) -> Vector:
        """These fields of the benchmark's results, by field, trial and burst."""

        def run(job: tuple[Numbers, int]) -> list[list[float]]:
            numbers, first = job
            folders = (burst.folder for burst in bursts[first : first + BURSTS_A_CALL])
            once = "--backend", "cpu", "--repeats", 1, "--scale", 1, "--quality", self.quality
            results = json.loads(self.call(numbers, "bench", *folders, "--json", *once))["results"]
            return [[result[field] for field in fields] for result in results]

        jobs = [(trial, n) for trial in trials for n in range(0, len(bursts), BURSTS_A_CALL)]
        rows = np.concatenate([np.array(part, float) for part in self.pool.map(run, jobs)])
        return np.reshape(rows.T, (len(fields), len(trials), len(bursts))).astype(float)


class Strategy:
    """CMA-ES with the rank-mu update and cumulative step size; it seeks the highest score."""

    def __init__(self, dimensions: int, population: int, step: float, seed: int) -> None:
        self.mean, self.path = np.zeros(dimensions), np.zeros(dimensions)
        self.shape = np.eye(dimensions)
        self.step, self.population = step, population
        self.random = np.random.default_rng(seed)
        ranks = np.log(population / 2 + 0.5) - np.log(np.arange(1, population // 2 + 1))
        self.weights = ranks / ranks.sum()

    def ask(self) -> Vector:
        """Points to score, one to a row."""
        self.normal = self.random.standard_normal((self.population, len(self.mean)))
        variances, axes = np.linalg.eigh(self.shape)
        self.moves = self.normal @ (axes * np.sqrt(variances)) @ axes.T
        return np.asarray(self.mean + self.step * self.moves)

    def tell(self, scores: Vector) -> None:
        best = np.argsort(-scores)[: len(self.weights)]
        dimensions, parents = len(self.mean), 1 / np.sum(self.weights**2)
        self.mean += self.step * self.weights @ self.moves[best]
        learning = min(2 * parents / ((dimensions + 2) ** 2 + parents), 0.5)
        seen = (self.moves[best].T * self.weights) @ self.moves[best]
        self.shape += learning * (seen - self.shape)
        # The step grows while the mean keeps its direction, and shrinks while it dithers.
        memory = (parents + 2) / (dimensions + parents + 5)
        self.path *= 1 - memory
        self.path += np.sqrt(memory * (2 - memory) * parents) * self.weights @ self.normal[best]
        self.step *= np.exp(memory / 2 * (np.linalg.norm(self.path) / np.sqrt(dimensions) - 1))


def find_photographs(folder: Path, fewest: int) -> list[Path]:
    photos = sorted(path for path in folder.iterdir() if path.suffix.lower() in ENDINGS)
    if len(photos) < fewest:
        raise Failure(f"{folder} holds {len(photos)} photographs; it takes {fewest} or more")
    return photos


def choose_numbers(table: Path, patterns: list[str]) -> Numbers:
    numbers = {row[2]: float(row[3]) for row in ROW.finditer(table.read_text())}
    chosen: Numbers = {}
    for pattern in patterns:
        names = fnmatch.filter(numbers, pattern)
        if not names:
            raise Failure(f"{table} has no number called {pattern}")
        chosen |= {name: numbers[name] for name in names}
    return chosen


def rewrite(table: Path, numbers: Numbers) -> None:
    def replace(row: re.Match[str]) -> str:
        if row[2] not in numbers:
            return row[0]
        return row[1] + f"{numbers[row[2]]!r}f ".ljust(len(row[0]) - len(row[1]))

    table.write_text(ROW.sub(replace, table.read_text()))


def by_situation(bursts: list[Burst], scores: Vector) -> dict[str, Vector]:
    """Means over the last axis, which counts bursts."""
    names = np.array([burst.situation for burst in bursts])
    return {name: scores[..., names == name].mean(-1) for name in dict.fromkeys(names)}


def merit(bursts: list[Burst], gains: Vector) -> Vector:
    """The mean gain of the situations, in which a loss counts three times."""
    means = np.array(list(by_situation(bursts, gains).values()))
    return np.asarray((means + 2 * np.minimum(means, 0)).mean(0))


def deal(situations: list[str], photos: list[Path], each: int) -> list[tuple[str, Path]]:
    """At most `each` photographs for every situation, taking them in turn."""
    each = min(each, len(photos))
    return [(situations[n // each], photos[n % len(photos)]) for n in range(len(situations) * each)]


def score(bench: Bench, args: argparse.Namespace) -> None:
    photos = find_photographs(args.photos, 1)
    bursts = bench.shoot(deal(args.situations, photos, len(photos)))
    scores = bench.score(bursts, [{}], "psnr_one_frame", "psnr_mean", "psnr")[:, 0]
    print("| Burst | Frames, scale | One frame | Plain mean | Merge |\n|---|---|---|---|---|")
    for name, means in by_situation(bursts, scores).items():
        _, frames, scale, title = SITUATIONS[name]
        print(f"| {title} | {frames}, {scale}x |", *(f"{mean:.1f} |" for mean in means))


def search(bench: Bench, args: argparse.Namespace) -> None:
    start = choose_numbers(args.table, args.names)
    photos = find_photographs(args.photos, HELD_OUT_EVERY)
    spared = photos[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    trained = bench.shoot(deal(args.situations, [p for p in photos if p not in spared], args.each))
    held_out = bench.shoot(deal(args.situations, spared, args.each))

    def numbers_at(logarithms: Vector) -> Numbers:
        values = np.array(list(start.values())) * np.exp(logarithms)
        return {name: float(f"{value:.3g}") for name, value in zip(start, values, strict=True)}

    before = bench.score(trained, [start], "psnr")[0]
    population = args.population or 4 + int(3 * np.log(len(start)))
    strategy = Strategy(len(start), population, args.step, args.seed)
    end = time.monotonic() + 60 * args.minutes
    for generation in range(args.generations):
        gains = bench.score(trained, [numbers_at(x) for x in strategy.ask()], "psnr")[0] - before
        if generation == 0 and not gains.any():
            raise Failure("these numbers change no score; is the program built for tuning?")
        merits = merit(trained, gains)
        strategy.tell(merits)
        print(f"generation {generation + 1}: best {merits.max():+.3f} dB", flush=True)
        if time.monotonic() > end:
            break

    found = numbers_at(strategy.mean)
    for name, value in found.items():
        print(f"{name}={value!r}  # was {start[name]!r}")
    for title, bursts in ("tuned on", trained), ("held out", held_out):
        old, new = bench.score(bursts, [start, found], "psnr")[0]
        parts = (f"{name} {gain:+.2f}" for name, gain in by_situation(bursts, new - old).items())
        print(f"{title}: {old.mean():.2f} to {new.mean():.2f} dB;", ", ".join(parts))
    if args.write and new.mean() <= old.mean():
        raise Failure(f"the photographs that were held out gain nothing; {args.table} is unchanged")
    if args.write:
        rewrite(args.table, found)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    verbs = parser.add_subparsers(required=True, metavar="score | search")
    for verb in score, search:
        own = verbs.add_parser(
            verb.__name__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
        )
        own.set_defaults(verb=verb)
        option = own.add_argument
        option("photos", type=Path, help="a folder of photographs")
        option("--program", type=Path, default=ROOT / "build/superres", help="what is scored")
        option("--situations", nargs="+", choices=SITUATIONS, default=[*SITUATIONS], help="bursts")
        option("--quality", choices=("fast", "normal", "best"), default="normal", help="of merges")
        option("--size", default="384x256", help="of frames; they see twice that of a photograph")
        option("--jobs", type=int, default=os.cpu_count(), help="calls at a time")
    option("names", nargs="+", help="of the table's numbers; * stands for any letters")
    option("--table", type=Path, default=ROOT / "kernels/tuning.h", help="where the search starts")
    option("--write", action="store_true", help="change the table, if held-out photographs gain")
    option("--each", type=int, default=3, help="photographs for each situation")
    option("--minutes", type=float, default=10, help="after which no generation is begun")
    option("--generations", type=int, default=100, help="at most")
    option("--population", type=int, help="trials a generation; None suits the number of names")
    option("--step", type=float, default=0.15, help="first spread of the numbers' logarithms")
    option("--seed", type=int, default=0, help="of the trials")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        bench = Bench(args.program.resolve(), args.quality, args.size, Path(scratch), pool)
        try:
            args.verb(bench, args)
        except (Failure, OSError) as failure:
            sys.exit(f"tune.py: {failure}")
        finally:
            pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main()
