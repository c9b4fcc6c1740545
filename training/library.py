"""The project's camera and library, through lessons.h."""

import ctypes
from ctypes import c_bool, c_float, c_int32, c_void_p
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SIDE = 288  # of the sensor, in pixels
MARGIN = 24  # of the scene around it
RIM = 8  # of a lesson around it
LESSON_SIDE = SIDE + 2 * RIM
COVER_DENSITY = 4
BLACK, WHITE = 1024, 16383

Mosaic = IntEnum("Mosaic", "RGGB GRBG GBRG BGGR XTRANS MONOCHROME RGB QUAD", start=0)
Quality = IntEnum("Quality", "FAST NORMAL BEST", start=0)

SHOT = np.dtype(
    [("shift", "f4", 2), ("roll", "f4"), ("exposure", "f4"), ("flicker", "f4"), ("smear", "f4")]
    + [("step", "f4", 2), ("streak", "f4", 3)]
)


class Setup(ctypes.Structure):
    _fields_ = (
        *((n, c_int32) for n in "side margin density mosaic seed frames earlier layers".split()),
        ("nearness", c_float * 3),
        ("sway", c_float * 3),
        ("turn", c_float),
        ("pole", c_float * 2),
        *((n, c_float) for n in "blur true_blur distortion fringe".split()),
        *((n, c_float) for n in "noise_scale noise_offset stated_noise defects".split()),
        ("neutral", c_float * 3),
    )


class _Lesson(ctypes.Structure):
    _fields_ = (
        ("side", c_int32),
        *((n, c_void_p) for n in ("features", "scales", "roots")),
        ("facts", c_float * 16),
        ("balance", c_float * 3),
        ("headroom", c_float),
        ("pedestal", c_float),
    )


@dataclass
class Solution:
    """What a network would be given. Roots are sqrt(camera RGB x balance + pedestal)."""

    features: NDArray[np.float16]  # [y][x][32]
    scales: Floats  # [y][x]
    roots: Floats  # [colour][2y][2x]
    facts: Floats
    balance: Floats
    headroom: float  # where camera RGB clips
    pedestal: float


class Library:
    def __init__(self, path: Path) -> None:
        self._calls = ctypes.CDLL(str(path.resolve()))
        self._calls.lesson_shoot.restype = self._calls.lesson_merge.restype = c_bool

    def shoot(
        self, setup: Setup, pictures: Floats, covers: NDArray[np.uint8], shots: NDArray[np.void]
    ) -> tuple[NDArray[np.uint16], Floats]:
        """The frames in the order taken, and the truth in camera RGB at scale 2."""
        channels = 3 if setup.mosaic == Mosaic.RGB else 1
        samples = np.empty((setup.frames, SIDE, SIDE, channels), np.uint16)
        truth = np.empty((2 * SIDE, 2 * SIDE, 3), np.float32)
        arrays = (pictures.ctypes, covers.ctypes, shots.ctypes, samples.ctypes, truth.ctypes)
        if not self._calls.lesson_shoot(ctypes.byref(setup), *arrays):
            raise MemoryError("no memory for a burst")
        return samples, truth

    def merge(
        self, folder: Path | None, reference: int, quality: Quality, sharpen: float
    ) -> Solution | None:
        """Of the files in a folder, or else of the last burst that was shot."""
        side = LESSON_SIDE
        pairs = np.empty((16, side, side), np.uint32)
        scales = np.empty((side, side), np.float32)
        roots = np.empty((3, 2 * side, 2 * side), np.float32)
        made = _Lesson(side, pairs.ctypes.data, scales.ctypes.data, roots.ctypes.data)
        name = bytes(folder) if folder else None
        if not self._calls.lesson_merge(
            name, reference, int(quality), c_float(sharpen), ctypes.byref(made)
        ):
            return None
        features = np.ascontiguousarray(pairs.transpose(1, 2, 0)).view(np.float16)
        facts, balance = np.array(made.facts, np.float32), np.array(made.balance, np.float32)
        return Solution(features, scales, roots, facts, balance, made.headroom, made.pedestal)
