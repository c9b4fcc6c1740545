"""Trains the networks that superres embeds. See docs/network.md."""

import argparse
import multiprocessing
import os
import tempfile
import time
from pathlib import Path

import cv2
import export
import lessons
import photographs
import torch
from model import TABLES, Network
from pupil import Lessons, Pupil

KINDS = ["raw", "developed"]
FIRST_LESSONS = 40  # for each network, before any starts
STEPS_AT_ONCE = 8


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", type=Path, help="libsuperres_lessons.so")
    parser.add_argument("folder", type=Path, help="gets the weights")
    parser.add_argument(
        "--root", type=Path, default=Path("/"), help="where the photographs' packages are unpacked"
    )
    parser.add_argument(
        "--seconds", type=float, default=600, help="of training, for all networks together"
    )
    parser.add_argument("--rate", type=float, default=0.006, help="the largest size of a step")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument(
        "--resume", action="store_true", help="start from the weights in the folder"
    )
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def start_teachers(options: argparse.Namespace, folder: Path) -> list[multiprocessing.Process]:
    """They are forked, so this comes before any use of the GPU."""
    cv2.setNumThreads(0)
    pictures = photographs.load(options.root)
    teachers = []
    for index in range(max(len(os.sched_getaffinity(0)) - 1, 1)):
        task = ([options.seed, index], options.module, pictures, options.kinds, folder)
        teachers.append(multiprocessing.Process(target=lessons.work, args=task, daemon=True))
        teachers[-1].start()
    return teachers


def collect(folder: Path, stocks: dict[str, Lessons], most: int) -> None:
    for path in list(folder.glob("*.npy"))[:most]:
        stocks[path.name.split("-")[0]].add(path)
        path.unlink()


def report(pupils: dict[str, Pupil], seconds: float, steps: int) -> None:
    gains = (
        f"{name} {p.gain.item():+.2f} dB ({p.lessons.count} lessons)" for name, p in pupils.items()
    )
    print(f"{seconds:.0f} s, {steps} steps:", ", ".join(gains), flush=True)


def train(options: argparse.Namespace, folder: Path, pupils: dict[str, Pupil]) -> None:
    start, steps, reported = time.monotonic(), 0, 0.0
    stocks = {name: pupil.lessons for name, pupil in pupils.items()}
    while (done := (time.monotonic() - start) / options.seconds) < 1:
        for pupil in pupils.values():
            pupil.learn(options.rate * min(steps / 200, 1, 1.25 * (1 - done)), STEPS_AT_ONCE)
        collect(folder, stocks, 3)
        torch.cuda.synchronize()
        steps += STEPS_AT_ONCE
        if done > reported + 0.099:
            report(pupils, done * options.seconds, steps)
            reported = done


def main() -> None:
    options = parse()
    networks = {
        f"{kind}_{size}": Network(table) for kind in options.kinds for size, table in TABLES.items()
    }
    for name in networks if options.resume else []:
        export.load(networks[name], options.folder / f"{name}.bin")
    with tempfile.TemporaryDirectory() as scratch:
        teachers = start_teachers(options, Path(scratch))
        try:
            torch.backends.cudnn.benchmark = True
            room = int(0.8 * torch.cuda.mem_get_info()[0]) // len(networks)
            stocks = {name: Lessons(room) for name in networks}
            pupils = {name: Pupil(networks[name], stocks[name]) for name in networks}
            while min(stock.count for stock in stocks.values()) < FIRST_LESSONS:
                if not all(teacher.is_alive() for teacher in teachers):
                    raise SystemExit("a process that makes lessons has failed")
                collect(Path(scratch), stocks, FIRST_LESSONS)
            train(options, Path(scratch), pupils)
            for name, network in networks.items():
                export.save(network, options.folder / f"{name}.bin")
        finally:
            for teacher in teachers:
                teacher.kill()
                teacher.join()


if __name__ == "__main__":
    main()
