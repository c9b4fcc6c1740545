"""What a camera does to its frames before it saves them as JPEGs or as a video."""

import subprocess
from pathlib import Path

import cv2
import numpy as np
from bursts import Burst
from library import BLACK, SIDE, WHITE, Floats
from numpy.random import Generator
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

LEVELS = np.linspace(0, 1, 16384)
SRGB = np.where(LEVELS < 0.0031308, 12.92 * LEVELS, 1.055 * LEVELS ** (1 / 2.4) - 0.055)
TO_YUV = np.array([[0.2126, 0.7152, 0.0722], [-0.1146, -0.3854, 0.5], [0.5, -0.4542, -0.0458]])
VIDEO_RANGE, VIDEO_ZERO = np.array([[219, 224, 224], [16, 128, 128]], np.float32)


def to_bytes(levels: Floats) -> Bytes:
    return np.asarray(np.clip(levels + 0.5, 0, 255), np.uint8)


def demosaiced(codes: Floats) -> Floats:
    """As if each site had seen only its colour of a Bayer pattern."""
    sites = codes[..., 1].copy()
    sites[::2, ::2], sites[1::2, 1::2] = codes[::2, ::2, 0], codes[1::2, 1::2, 2]
    rgb = cv2.cvtColor(to_bytes(255 * sites), cv2.COLOR_BayerRGGB2RGB_VNG)
    return np.asarray(rgb, np.float32) / np.float32(255)


def finished(rng: Generator, burst: Burst) -> list[Floats]:
    """sRGB codes from 0 to 1, after noise reduction and sharpening."""
    has_mosaic, is_smoothed = rng.random() < 0.3, rng.random() < 0.35
    smoothing, color_blur = rng.uniform(0.005, 0.04), rng.uniform(0.5, 2)
    amount, radius = rng.uniform(0.25, 0.8) * (rng.random() < 0.5), rng.uniform(0.7, 1.1)
    table, frames = SRGB.astype(np.float32), []
    for samples in burst.samples:
        light = (samples.astype(np.float32) - BLACK) / ((WHITE - BLACK) * burst.neutral)
        codes = table[(np.clip(light, 0, 1) * (len(table) - 1) + 0.5).astype(np.int32)]
        if has_mosaic:
            codes = demosaiced(codes)
        if is_smoothed:
            yuv = cv2.transform(cv2.bilateralFilter(codes, 5, smoothing, 1.5), TO_YUV)
            yuv[..., 1:] = cv2.GaussianBlur(yuv, (0, 0), color_blur)[..., 1:]
            codes = cv2.transform(yuv, np.linalg.inv(TO_YUV))
        frames.append(codes + amount * (codes - cv2.GaussianBlur(codes, (0, 0), radius)))
    return frames


def filmed(rng: Generator, frames: list[Floats], folder: Path) -> list[Floats]:
    """The frames after H.264, which the encoder also writes out as a player would decode them."""
    half, given, decoded = SIDE // 2, folder / "given.yuv", folder / "decoded.yuv"
    with given.open("wb") as stream:
        for frame in frames:
            yuv = cv2.transform(frame.clip(0, 1), TO_YUV) * VIDEO_RANGE + VIDEO_ZERO
            colors = cv2.resize(yuv[..., 1:], (half, half), interpolation=cv2.INTER_AREA)
            stream.write(
                to_bytes(yuv[..., 0]).tobytes() + to_bytes(colors).transpose(2, 0, 1).tobytes()
            )
    options = f"--quiet --no-progress --threads 1 --input-res {SIDE}x{SIDE}"
    options += f" --crf {rng.uniform(12, 24):.1f}"
    options += f" --preset {rng.choice(['veryfast', 'medium'])} --bframes {rng.choice([0, 3, 3])}"
    command = [
        "x264",
        *options.split(),
        "--dump-yuv",
        str(decoded),
        "-o",
        str(folder / "clip.264"),
        str(given),
    ]
    subprocess.run(command, check=True, capture_output=True)
    played = []
    for levels in np.fromfile(decoded, np.uint8).reshape(len(frames), -1).astype(np.float32):
        small = levels[SIDE * SIDE :].reshape(2, half, half).transpose(1, 2, 0)
        colors = cv2.resize(small, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
        yuv = np.dstack([levels[: SIDE * SIDE].reshape(SIDE, SIDE), colors])
        played.append(cv2.transform((yuv - VIDEO_ZERO) / VIDEO_RANGE, np.linalg.inv(TO_YUV)))
    return played


def save(rng: Generator, burst: Burst, folder: Path) -> Path:
    """Gives the folder of the frames, which lies in `folder`."""
    frames, kind = (
        finished(rng, burst),
        rng.choice(["jpeg", "video", "lossless"], p=[0.5, 0.42, 0.08]),
    )
    if kind == "video":
        frames = filmed(rng, frames, folder)
    halved = (
        cv2.IMWRITE_JPEG_SAMPLING_FACTOR_420
        if rng.random() < 0.75
        else cv2.IMWRITE_JPEG_SAMPLING_FACTOR_422
    )
    jpeg = [
        cv2.IMWRITE_JPEG_QUALITY,
        int(rng.integers(72, 98)),
        cv2.IMWRITE_JPEG_SAMPLING_FACTOR,
        halved,
    ]
    ending, options = ("jpg", jpeg) if kind == "jpeg" else ("png", [cv2.IMWRITE_PNG_COMPRESSION, 0])
    (folder / "frames").mkdir()
    for index, frame in enumerate(frames):
        cv2.imwrite(
            str(folder / "frames" / f"{index:03}.{ending}"),
            to_bytes(255 * frame)[..., ::-1],
            options,
        )
    return folder / "frames"
