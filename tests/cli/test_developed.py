"""The default picture from frames that a camera has sharpened and compressed."""

import unittest
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter
from support import CommandTest

EDGE = 16
SHIFTS = [(0, 0), (1, 0), (0, 1), (1, 1), (3, 2), (2, 3), (2, 0), (3, 3)]


def inner(picture):
    return np.asarray(picture.convert("RGB"), float)[EDGE:-EDGE, EDGE:-EDGE]


def psnr(picture, truth):
    return 10 * np.log10(255**2 / np.mean((inner(picture) - inner(truth)) ** 2))


def comb(picture):
    """Levels of 255 that alternate from pixel to pixel."""
    grey = inner(picture).mean(-1)
    return max(np.sqrt(np.mean((np.diff(grey, 12, axis) / 4096) ** 2)) for axis in (0, 1))


def streaked(scene, length, angle):
    steps = np.linspace(-length, length, 25)[:, None] * [np.sin(angle), np.cos(angle)]
    light = np.mean([np.roll(scene, np.rint(s).astype(int), (0, 1)) ** 2.2 for s in steps], 0)
    return np.uint8(np.rint(light ** (1 / 2.2)).clip(0, 255))


def shoot(scene, quality, streak=0):
    """`streak` is one length, or one for each frame. Values over 255 clip."""
    Path("burst").mkdir()
    for index, (x, y) in enumerate(SHIFTS):
        seen = streaked(scene, np.resize(streak, len(SHIFTS))[index], 1.2 * index)
        moved = Image.fromarray(np.roll(seen, (y, x), (0, 1))).reduce(2)
        sharpened = moved.filter(ImageFilter.UnsharpMask(0.8, 50, 0))
        sharpened.save(f"burst/{index}.jpg", quality=quality)


class Developed(CommandTest):
    def test_the_merge_beats_an_enlargement_and_has_no_comb(self):
        self.superres("sample", "raw", "--size", "160x128", "--frames", "2")
        truth = Image.open("raw-truth.png").convert("RGB")
        shoot(np.asarray(truth.filter(ImageFilter.GaussianBlur(0.7))), 80)
        self.superres("burst", "--reference", "burst/0.jpg", "--depth", "8", "-o", "out.png")
        merged = Image.open("out.png")
        enlarged = Image.open("burst/0.jpg").resize(merged.size, Image.LANCZOS)
        self.assertGreater(psnr(merged, truth), psnr(enlarged, truth))
        self.assertLess(comb(merged), comb(truth) / 2)

    def test_a_shaken_window_gets_no_dark_rim(self):
        wall = np.random.default_rng(1).uniform(35, 50, (40, 48, 1)) * [1, 0.8, 0.6]
        scene = np.uint8(wall.repeat(8, 0).repeat(8, 1))
        scene[80:230, 100:280] = (230, 200, 80)
        scene[150:158] = scene[:, 180:188] = (45, 36, 27)
        shoot(np.asarray(Image.fromarray(scene).filter(ImageFilter.GaussianBlur(1))), 92, streak=8)
        self.superres("burst", "--reference", "burst/0.jpg", "--depth", "8", "-o", "out.png")
        too_dark = inner(Image.open("out.png")) < scene.min((0, 1)) - 12
        self.assertLess(too_dark.any(-1).mean(), 0.025)

    def test_a_restored_reference_is_not_sharpened_again(self):
        self.superres("sample", "raw", "--size", "256x192", "--frames", "2")
        truth = Image.open("raw-truth.png").convert("RGB")
        shoot(np.asarray(truth.filter(ImageFilter.GaussianBlur(0.7))), 92, streak=[5, 0, 4, 1])
        scores = []
        for amount in "0", "1":
            self.superres("burst", "--reference", "burst/0.jpg", "--sharpen", amount, "-o", "o.png")
            scores.append(psnr(Image.open("o.png"), truth))
        self.assertGreater(scores[1], scores[0] - 1)

    def test_blown_windows_get_no_comb_and_no_blotch(self):
        rng = np.random.default_rng(1)
        scene = rng.uniform(24, 34, (48, 48, 1)).repeat(8, 0).repeat(8, 1).repeat(3, 2)
        for y, x in rng.integers(30, 340, (12, 2)):
            scene[y : y + 14, x : x + 22] = rng.uniform(200, 500)
        shoot(scene, 92, streak=[4, 5, 7, 6])
        self.superres("burst", "--reference", "burst/0.jpg", "--depth", "8", "-o", "out.png")
        merged = Image.open("out.png")
        frame = Image.open("burst/0.jpg").resize(merged.size, Image.LANCZOS)
        self.assertLess(np.mean(inner(merged) < 12), np.mean(inner(frame) < 12))
        self.assertLess(comb(merged), 1.2)

    def test_frames_that_gave_nothing_are_told_of_in_one_line(self):
        self.superres("sample", "raw", "--size", "160x128", "--frames", "2")
        shoot(np.asarray(Image.open("raw-truth.png").convert("RGB")), 92)
        for index in range(5, 8):
            name = f"burst/{index}.jpg"
            Image.open(name).filter(ImageFilter.GaussianBlur(2.5)).save(name, quality=92)
        said = self.superres("burst", "-o", "out.png").stderr
        self.assertEqual(said.count("gave next to nothing"), 1)
        self.assertIn("5.jpg: gave next to nothing, like 2 more", said)


unittest.main()
