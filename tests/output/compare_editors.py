#!/usr/bin/python3
"""Develops a raw frame and a merged DNG alike in each editor, and compares their flat areas.

Usage: compare_editors.py FRAME MERGE.dng
Needs dcraw_emu, darktable-cli and rawtherapee-cli. Fails if a mean deltaE reaches 1.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import tifffile

# Each writes 16-bit sRGB with no tone curve: darktable gives its default one to mosaics only.
EDITORS = {
    "LibRaw": "dcraw_emu -w -W -c 0 -6 -g 2.4 12.92 -T -Z {out} {raw}",
    "darktable": "darktable-cli {raw} {out} --icc-type SRGB --core --library :memory:"
    " --disable-opencl --conf plugins/imageio/format/tiff/bpp=16 --conf write_sidecar_files=never"
    " --conf plugins/darkroom/workflow=none",
    "RawTherapee": "rawtherapee-cli -o {out} -t -b16 -Y -c {raw}",
}
SRGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)
BLOCKS = 40  # along each side
FLAT_DELTA_E = 3  # at most, between a flat block and its neighbours


def develop(command, raw):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.tif")
        words = [word.format(raw=Path(raw).resolve(), out=out) for word in command.split()]
        subprocess.run(words, check=True, capture_output=True, env={**os.environ, "HOME": folder})
        return tifffile.imread(out)[..., :3]


def block_lab(picture):
    coded = picture.astype(np.float32) / 65535
    means = np.where(coded < 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    for axis in (0, 1):
        means = np.stack([part.mean(axis) for part in np.array_split(means, BLOCKS, axis)], axis)
    xyz = means @ SRGB_TO_XYZ.T / SRGB_TO_XYZ.sum(1)
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), 2, 0)
    return np.dstack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def compare(editor, frame_path, merge_path):
    frame, merge = (develop(EDITORS[editor], path) for path in (frame_path, merge_path))
    frame_lab, merge_lab = block_lab(frame), block_lab(merge)
    steps = [
        np.linalg.norm(frame_lab - np.roll(frame_lab, shift, axis), axis=2)
        for shift in (-1, 1)
        for axis in (0, 1)
    ]
    difference = (merge_lab - frame_lab)[np.max(steps, 0) < FLAT_DELTA_E]
    delta_e = np.linalg.norm(difference, axis=1).mean()
    print(
        f"{editor:12} deltaE {delta_e:.2f}, lightness {difference[:, 0].mean():+.2f}"
        f" on {len(difference)} blocks;"
        f" {frame.shape[1]} x {frame.shape[0]} and {merge.shape[1]} x {merge.shape[0]}"
    )
    return delta_e


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    results = [compare(editor, *sys.argv[1:]) for editor in EDITORS]
    sys.exit(0 if all(delta_e < 1 for delta_e in results) else 1)
