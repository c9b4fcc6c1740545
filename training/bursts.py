"""Draws what a burst shows, and how it is taken. A network knows only what is drawn here."""

from dataclasses import dataclass

import numpy as np
import scenes
from library import COVER_DENSITY, MARGIN, SHOT, SIDE, Floats, Library, Mosaic, Setup
from numpy.random import Generator
from numpy.typing import NDArray
from photographs import Photograph
from scenes import log_uniform

FRAME_COUNTS = (1, 1, 1, 2, 3, 4, 4, 5, 7, 8, 9, 9, 12, 14, 14, 14, 16, 20, 28)
SHARPEST = 0.125  # the least blur that the camera draws, in pixels
# The blur that developed frames lose. It is the same for all, since a few pixels do not tell a soft
# lens from a soft subject, and a network that is taught to guess draws halos.
UNDONE = 0.35
MOSAICS = {Mosaic.RGGB: 0.42, Mosaic.GRBG: 0.12, Mosaic.GBRG: 0.12, Mosaic.BGGR: 0.12}
MOSAICS |= {Mosaic.XTRANS: 0.08, Mosaic.QUAD: 0.05, Mosaic.MONOCHROME: 0.04, Mosaic.RGB: 0.05}


@dataclass
class Burst:
    samples: NDArray[np.uint16]
    truth: Floats
    reference: int
    neutral: Floats
    sharpen: float  # the share of UNDONE that the truth is without


def choose_camera(rng: Generator, developed: bool) -> tuple[Setup, float]:
    setup = Setup(side=SIDE, margin=MARGIN, seed=int(rng.integers(2**31)))
    setup.frames = int(rng.choice(FRAME_COUNTS))
    setup.noise_scale = log_uniform(rng, 3e-5, 1.5e-3 if developed or rng.random() < 0.3 else 1e-2)
    setup.noise_offset = setup.noise_scale * log_uniform(rng, 0.004, 0.06)
    setup.stated_noise = rng.random() < 0.75
    setup.neutral[:] = [rng.uniform(0.4, 0.7), 1, rng.uniform(0.45, 0.8)]
    setup.distortion = rng.normal(0, 0.004)
    sharpen = 0.0
    if developed:
        setup.mosaic = Mosaic.RGB
        setup.blur = np.hypot(
            UNDONE,
            rng.choice(
                [SHARPEST, rng.uniform(0.25, 0.45), rng.uniform(0.45, 0.9)], p=[0.45, 0.42, 0.13]
            ),
        )
        sharpen = rng.choice([0, rng.random(), 1], p=[0.15, 0.35, 0.5])
    else:
        setup.mosaic = rng.choice(list(MOSAICS), p=list(MOSAICS.values()))
        lenses = [SHARPEST, rng.uniform(0.25, 0.45), rng.uniform(0.45, 0.7), rng.uniform(0.7, 1.2)]
        setup.blur = rng.choice(lenses, p=[0.38, 0.37, 0.18, 0.07])
        setup.fringe = rng.normal(0, 0.5) * (rng.random() < 0.3)
        setup.defects = 2e-4 * (rng.random() < 0.08)
    if setup.mosaic == Mosaic.MONOCHROME or rng.random() < (0.5 if developed else 0.08):
        setup.neutral[:] = [1, 1, 1]
    setup.true_blur = (setup.blur**2 - sharpen * UNDONE**2) ** 0.5
    setup.density = 4 if setup.true_blur < 0.25 else 2
    return setup, float(sharpen)


def hold(rng: Generator, setup: Setup) -> NDArray[np.void]:
    """The shots: from a tripod, at a steady pace as in a video, or each by itself."""
    count, manner = setup.frames, rng.choice(["tripod", "steady", "apart"], p=[0.12, 0.4, 0.48])
    setup.earlier = count // 2 if manner == "steady" else 0
    times = np.array([0, *range(-setup.earlier, 0), *range(1, count - setup.earlier)])[:, None]
    moved = times != 0
    shots = np.zeros(count, SHOT)
    shots["exposure"] = 1
    if manner == "steady":
        pace = log_uniform(rng, 0.05, 2.5)
        shots["shift"] = pace * (
            times * rng.normal(0, 1, 2) + moved * rng.normal(0, 0.3, (count, 2))
        )
        shots["roll"] = times[:, 0] * rng.normal(0, 0.03)
    elif manner == "apart":
        shots["shift"] = moved * rng.normal(0, rng.uniform(1, 5), (count, 2))
        shots["roll"] = moved[:, 0] * rng.normal(0, log_uniform(rng, 0.03, 0.6), count)
    if manner == "apart":
        shots["step"] = moved * rng.normal(0, rng.uniform(0, 7), (count, 2))
    else:
        shots["step"] = times * rng.normal(0, log_uniform(rng, 0.2, 4), 2)
    shots["flicker"] = moved[:, 0] * rng.normal(0, rng.choice([0, 0, 0.02]), count)
    if count > 1 and rng.random() < (0.3 if setup.mosaic == Mosaic.RGB else 0.18):
        shots["streak"] = rng.random((count, 3)) * [log_uniform(rng, 2, 14), 360, 120]
        lengths = shots["streak"][:, 0]
        lengths += rng.choice([0, 0.4]) * (lengths.max() - lengths)  # then none is sharp
        lengths[0] = lengths.min()
    return shots


def compose(
    rng: Generator, setup: Setup, photographs: list[Photograph], gamma: float
) -> tuple[list[Floats], list[NDArray[np.uint8]]]:
    """The backdrop and the layers in front of it, and what each layer covers."""
    if rng.random() < 0.06:
        setup.turn, setup.pole[:] = (
            rng.normal(0, 0.08) * (setup.earlier == 0),
            rng.normal(0, 600, 2),
        )
        ground = scenes.sheet(rng, photographs, gamma) * np.float32(log_uniform(rng, 0.03, 0.4))
        return [scenes.sky(rng), ground], [scenes.cover(rng)]
    pictures = [scenes.sheet(rng, photographs, gamma)]
    covers: list[NDArray[np.uint8]] = []
    if setup.frames == 1 or rng.random() < (0.8 if setup.noise_scale < 2e-6 else 0.36):
        return pictures, covers
    wind = log_uniform(rng, 0.2, 3) * (rng.random() < 0.6)
    if wind and rng.random() < 0.6:  # only layers sway, so one hides all of the backdrop
        pictures.append(pictures[0])
        covers.append(np.ones((scenes.SCENE // 2 * COVER_DENSITY,) * 2, np.uint8))
        setup.sway[0], setup.nearness[0] = wind * rng.random(), 0
    for _ in range(rng.integers(1 - len(covers), 3)):
        setup.sway[len(covers)], setup.nearness[len(covers)] = (
            wind * rng.random(),
            rng.uniform(-0.5, 1.1),
        )
        pictures.append(scenes.sheet(rng, photographs, gamma))
        covers.append(scenes.cover(rng))
    return pictures, covers


def shoot(
    rng: Generator, library: Library, photographs: list[Photograph], developed: bool
) -> Burst:
    setup, sharpen = choose_camera(rng, developed)
    shots = hold(rng, setup)
    gamma, light, special = rng.uniform(1.8, 2.5), min(rng.lognormal(0, 0.5), 1.3), rng.random()
    if not developed and special < 0.14:  # a sensor that shifts by whole pixels, in ample light
        setup.frames = 1 if rng.random() < 0.35 else setup.frames
        setup.earlier, shots = 0, shots[: setup.frames]
        if rng.random() < 0.7:
            setup.blur, setup.true_blur, setup.density = SHARPEST, SHARPEST, 4
        setup.noise_scale, setup.noise_offset, setup.stated_noise = 1e-6, 1e-8, 1
        setup.distortion, setup.defects, setup.fringe, gamma = 0, 0, 0, log_uniform(rng, 0.9, 2.2)
        shots["shift"] = (
            np.rint(rng.normal(0, 2, (setup.frames, 2)))
            * np.arange(setup.frames).clip(0, 1)[:, None]
        )
        shots["roll"] = shots["step"] = shots["streak"] = shots["flicker"] = 0
    elif not developed and special < 0.2:  # a bracket
        shots["exposure"] = rng.choice([2.0, 4.0]) ** (np.arange(setup.frames) % 3)
    elif not developed and special < 0.26:  # hardly any light
        light *= log_uniform(rng, 0.05, 0.4)
    pictures, covers = compose(rng, setup, photographs, gamma)
    setup.layers = len(covers)
    neutral = np.array(setup.neutral, np.float32)
    pictures = [picture * (neutral * np.float32(light)) for picture in pictures]
    if setup.density == 4:
        pictures = [scenes.doubled(rng, picture) for picture in pictures]
    samples, truth = library.shoot(setup, np.stack(pictures), np.array(covers, np.uint8), shots)
    return Burst(samples, truth, setup.earlier, neutral, sharpen)
