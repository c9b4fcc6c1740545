"""Makes lessons without end: a burst is drawn, shot and merged, and filed with its truth."""

import itertools
import os
import tempfile
import time
from pathlib import Path

import bursts
import developing
import numpy as np
from library import LESSON_SIDE, RIM, Floats, Library, Quality, Solution
from numpy.typing import NDArray
from photographs import Photograph

# A lesson's channels at each pixel. The last holds the facts, in the first pixels of the first row.
FEATURES, ROOTS, ANSWER = slice(0, 32), slice(32, 44), slice(44, 56)
SCALE, FACTS, CHANNELS = slice(56, 57), 63, 64

SIZES = {"small": Quality.NORMAL, "large": Quality.BEST}
MOST_WAITING = 400  # files


def by_pixel(planes: Floats) -> Floats:
    """[colour][2y][2x] becomes [y][x][colour, row, column]."""
    split = planes.reshape(3, LESSON_SIDE, 2, LESSON_SIDE, 2)
    return split.transpose(1, 3, 0, 2, 4).reshape(LESSON_SIDE, LESSON_SIDE, 12)


def lesson_of(solution: Solution, truth: Floats, white: Floats) -> NDArray[np.float16]:
    """Nothing is known of what lies above `white`, so there the solved picture is to stay."""
    balance = solution.balance[:, None, None]
    values = np.pad(truth.transpose(2, 0, 1), [(0, 0), *[(2 * RIM, 2 * RIM)] * 2], "reflect")
    true_roots = np.sqrt(np.maximum(values, 0) * balance + solution.pedestal)
    white_roots = np.sqrt(white[:, None, None] * balance + solution.pedestal)
    true_roots = np.minimum(true_roots, np.maximum(solution.roots, white_roots))
    lesson = np.zeros((LESSON_SIDE, LESSON_SIDE, CHANNELS), np.float16)
    lesson[..., FEATURES] = solution.features
    lesson[..., ROOTS] = by_pixel(solution.roots)
    lesson[..., ANSWER] = by_pixel(true_roots - solution.roots) / solution.scales[..., None]
    lesson[..., SCALE] = solution.scales[..., None]
    lesson[0, : len(solution.facts), FACTS] = solution.facts
    return lesson


def teach(
    seed: list[int], library: Library, photographs: list[Photograph], kind: str, folder: Path
) -> None:
    rng, developed = np.random.default_rng(seed), kind == "developed"
    burst = bursts.shoot(rng, library, photographs, developed)
    truth = burst.truth / burst.neutral if developed else burst.truth
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        files = developing.save(rng, burst, Path(scratch)) if developed else None
        for size, quality in SIZES.items():
            solution = library.merge(files, burst.reference, quality, burst.sharpen)
            if solution:
                draft = Path(scratch) / "lesson.npy"
                np.save(
                    draft, lesson_of(solution, truth, np.full(3, solution.headroom, np.float32))
                )
                draft.rename(folder / f"{kind}_{size}-{'-'.join(map(str, seed))}.npy")


def work(
    seed: list[int], module: Path, photographs: list[Photograph], kinds: list[str], folder: Path
) -> None:
    """The body of one process, which keeps to one core."""
    os.environ["SUPERRES_THREADS"] = "1"
    os.nice(10)
    library = Library(module)
    for count in itertools.count():
        while len(os.listdir(folder)) > MOST_WAITING:
            time.sleep(1)
        teach([*seed, count], library, photographs, kinds[(seed[-1] + count) % len(kinds)], folder)
