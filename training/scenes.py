"""Scenes for the camera: sheets of photographs and drawings, skies, and cut-outs."""

import cv2
import numpy as np
from library import COVER_DENSITY, MARGIN, SIDE, Floats
from numpy.random import Generator
from numpy.typing import NDArray
from photographs import Photograph

SCENE = 2 * (SIDE + 2 * MARGIN)  # points each way, at two to a sensor pixel
CELL = SCENE // 3


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def field(rng: Generator, side: int, grain: float) -> Floats:
    """Smooth noise of about unit size, with features `grain` points across."""
    coarse = rng.standard_normal((int(side / grain) + 2,) * 2, np.float32)
    return np.asarray(cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC))


def crop(rng: Generator, photographs: list[Photograph]) -> Floats:
    """Wallpapers are mostly sky and blur, so this is the busiest of a few."""
    candidates = []
    sizes = np.sqrt([picture.size for picture in photographs])
    for index in rng.choice(len(sizes), rng.choice([1, 2, 4, 8]), p=sizes / sizes.sum()):
        picture = photographs[index]
        y, x = (rng.integers(max(n - CELL, 0) + 1) for n in picture.shape[:2])
        candidates.append(picture[y : y + CELL, x : x + CELL])
    best = max(candidates, key=lambda c: float(np.abs(np.diff(c[::8, :, 1].astype(int))).mean()))
    best = np.pad(best, [(0, CELL - n) for n in best.shape[:2]] + [(0, 0)], "reflect")
    turned = np.rot90(best[:: rng.choice([-1, 1])], rng.integers(4))
    return np.ascontiguousarray(turned, np.float32) / np.float32(255)


def drawing(rng: Generator, texture: Floats) -> Floats:
    """What the photographs lack: lettering, wires, fences and hard edges of every size."""
    fine, side = 3, 3 * CELL
    canvas = np.full((side, side, 3), rng.integers(30, 230), np.uint8)
    vividness, count = log_uniform(rng, 4, 70), int(log_uniform(rng, 30, 900))
    for size in np.sort(5 / rng.uniform(0.015, 1, count))[::-1]:
        color = np.clip(rng.uniform(10, 245) + rng.normal(0, vividness, 3), 0, 255).tolist()
        at, kind = rng.integers(0, side, 2), rng.random()
        if kind < 0.35:
            axes = (size * rng.uniform(0.3, 1.5, 2)).astype(int).tolist()
            cv2.ellipse(canvas, at.tolist(), axes, rng.uniform(0, 180), 0, 360, color, -1)
        elif kind < 0.55:
            cv2.fillPoly(canvas, [(at + rng.normal(0, size, (3, 2))).astype(np.int32)], color)
        elif kind < 0.7:
            cv2.rectangle(
                canvas, at.tolist(), (at + rng.normal(0, size, 2)).astype(int).tolist(), color, -1
            )
        elif kind < 0.94:
            along, width = rng.normal(0, 5 * size, 2), int(rng.integers(1, 9))
            along[rng.integers(2)] *= rng.choice([1, 0.03])
            apart = along[::-1] * [1, -1] / np.hypot(*along) * (width + rng.uniform(3, 24))
            for n in range(rng.integers(4, 20) if rng.random() < 0.12 else 1):
                ends = np.array([at + n * apart, at + n * apart + along]).astype(int).tolist()
                cv2.line(canvas, ends[0], ends[1], color, width)
        else:
            words, height = bytes(rng.integers(48, 123, 10).tolist()).decode(), rng.uniform(0.7, 3)
            cv2.putText(
                canvas, words, at.tolist(), int(rng.integers(5)), height, color, int(2 * height + 1)
            )
    angle = rng.choice([0, 90]) + rng.normal(0, 3)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), angle, 1)
    turned = cv2.warpAffine(canvas, turn, (side, side), borderMode=cv2.BORDER_REFLECT)
    drawn = cv2.resize(turned, None, fx=1 / fine, fy=1 / fine, interpolation=cv2.INTER_AREA)
    shading = 1 + rng.uniform(0, 1.2) * (texture - texture.mean((0, 1)))
    return np.asarray(drawn * shading / 255, np.float32)


def lamps(rng: Generator) -> Floats:
    """Small lights, many of a pure colour, which are easily taken for false colour."""
    fine = 2
    canvas = np.zeros((fine * CELL, fine * CELL, 3), np.float32)
    for _ in range(int(log_uniform(rng, 10, 120))):
        color = rng.random(3) ** rng.choice([0.3, 3, 8]) + 1e-6
        color *= log_uniform(rng, 0.1, 3) / color.max()
        at, radius = rng.integers(0, fine * CELL, 2), int(fine * log_uniform(rng, 1, 6))
        cv2.circle(canvas, at.tolist(), radius, color.tolist(), -1)
    return np.asarray(cv2.resize(canvas, (CELL, CELL), interpolation=cv2.INTER_AREA))


def cell(rng: Generator, photographs: list[Photograph], gamma: float) -> Floats:
    """Linear light, with colour, contrast and crispness varied."""
    picture = crop(rng, photographs)
    if rng.random() < 0.22:
        picture = drawing(rng, picture)
    mixing = np.eye(3)[rng.permutation(3)] if rng.random() < 0.25 else np.eye(3)
    mixing = 1 / 3 + (mixing - 1 / 3) * log_uniform(rng, 0.35, 1.5)
    mixing *= rng.lognormal(0, rng.choice([0.03, 0.03, 0.25]), (3, 1))
    picture = cv2.transform(picture, mixing)
    if rng.random() < 0.15:
        picture = cv2.GaussianBlur(picture, (0, 0), log_uniform(rng, 0.6, 4))
    if rng.random() < 0.35:  # fine detail that is mostly shading
        grey = cv2.transform(picture, np.full((3, 3), 1 / 3))
        picture = grey + cv2.GaussianBlur(picture - grey, (0, 0), rng.uniform(0.8, 2.5))
    picture += rng.choice([0, 0, 0.4, 0.9]) * (picture - cv2.GaussianBlur(picture, (0, 0), 1))
    mean, contrast = float(picture.mean()), rng.uniform(0.8, 1.4)
    picture = (picture - mean) * contrast + mean + rng.uniform(0, 1) * max(0.4 - mean, 0)
    light = cv2.pow(np.clip(picture, 0.02, 1.05).astype(np.float32), gamma)
    if rng.random() < 0.06:  # lamps and glints, far above white
        light += np.float32(rng.uniform(2, 12)) * light**5
    if rng.random() < 0.03:
        light = light * np.float32(log_uniform(rng, 0.03, 1)) + lamps(rng)
    return np.asarray(light * min(rng.lognormal(0, 0.6), 1), np.float32)


def sheet(rng: Generator, photographs: list[Photograph], gamma: float) -> Floats:
    cells = [[cell(rng, photographs, gamma) for _ in range(3)] for _ in range(3)]
    return np.vstack([np.hstack(row) for row in cells])


def sky(rng: Generator) -> Floats:
    count = int(log_uniform(rng, 300, 8000))
    stars = np.zeros((SCENE, SCENE, 3), np.float32)
    brightness = log_uniform(rng, 0.05, 0.6) / rng.uniform(0.01, 1, (count, 1)) ** 0.8
    rows, columns = rng.integers(0, SCENE, (2, count))
    stars[rows, columns] = brightness * rng.uniform(0.6, 1, (count, 3))
    clouds = np.exp(0.25 * field(rng, SCENE, rng.uniform(60, 300)))[..., None]
    glow = log_uniform(rng, 0.005, 0.05) * clouds * rng.uniform(0.7, 1.2, 3)
    return np.asarray(cv2.GaussianBlur(stars, (0, 0), rng.uniform(0.5, 1.2)) + glow, np.float32)


def cover(rng: Generator) -> NDArray[np.uint8]:
    """Shapes with ragged or smooth outlines, and often twigs; 0 in the gaps."""
    side = SCENE // 2 * COVER_DENSITY
    outline = field(rng, side, rng.uniform(200, 600)) + rng.uniform(0, 0.15) * field(rng, side, 25)
    covered = outline > rng.uniform(0.3, 1)
    if rng.random() < 0.5:
        covered |= np.abs(field(rng, side, 500)) < rng.uniform(0.008, 0.04)
    return np.asarray(covered, np.uint8)


def doubled(rng: Generator, picture: Floats) -> Floats:
    """At four points to a pixel, with about as much sharpening as the camera's truth takes away."""
    lift = rng.uniform(0.06, 0.28)
    taps = np.array([-lift, 1 + 2 * lift, -lift], np.float32)
    sharp = cv2.sepFilter2D(picture, -1, taps, taps)
    large = cv2.resize(sharp, None, fx=2, fy=2, interpolation=cv2.INTER_LANCZOS4)
    return np.asarray(np.maximum(large, 0), np.float32)
