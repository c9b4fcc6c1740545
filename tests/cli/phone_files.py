"""Makes what phones make: clips through ffmpeg, and HEIF and AVIF files box by box."""

import os
import re
import struct
import subprocess
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 96, 64
BT709 = "-vf scale=out_color_matrix=bt709 -colorspace bt709"
H264 = "-c:v libx264 -preset superfast -pix_fmt yuv420p"
HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=1:qp=4"


def scene(seed=0, shift=0, grain=0):
    """Smooth colours, moved `shift` pixels to the left, under fine detail of that strength."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:HEIGHT, shift : WIDTH + shift]
    waves = [np.sin(x * a / 12 + y * b / 12 + 3 * c) for a, b, c in rng.uniform(-1, 1, (3, 3))]
    detail = grain * np.sin(1.3 * x) * np.sin(1.1 * y)
    return np.uint8(128 + 80 * np.dstack(waves) + detail[..., None])


def encode(pictures, *outputs):
    """One run of ffmpeg at 25 frames a second. Each output is its options, then its name."""
    size = "{1}x{0}".format(*pictures[0].shape)
    words = f"ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s {size} -i - {' '.join(outputs)}"
    subprocess.run(words.split(), input=b"".join(p.tobytes() for p in pictures), check=True)


def keep_seed(name, data):
    if folder := os.environ.get("SUPERRES_SEEDS"):
        (Path(folder) / "phones" / name).write_bytes(data)


def box(kind, *parts):
    content = b"".join(parts)
    return struct.pack(">I4s", 8 + len(content), kind.encode()) + content


def nclx(primaries, transfer, matrix, full):
    return box("colr", struct.pack(">4s3HB", b"nclx", primaries, transfer, matrix, full << 7))


def hevc_tiles(stream, chroma, bits):
    """The hvcC box, and each picture's data."""
    units = [unit.rstrip(b"\0") for unit in re.split(b"\0\0\1", stream)[1:]]
    setup = [struct.pack(">BHH", unit[0] >> 1, 1, len(unit)) + unit for unit in units[:3]]
    head = bytes([1] + [0] * 15 + [chroma, bits - 8, bits - 8, 0, 0, 3, len(setup)])
    slices = [struct.pack(">I", len(unit)) + unit for unit in units if unit[0] >> 1 < 32]
    return box("hvcC", head, *setup), slices


def heif(coding, tiles, tile_size, grid, properties, exif=b"", xmp=b""):
    """`grid` is its rows, columns, width and height. Item 1 is the grid, and its tiles follow."""
    is_av1 = b"av1C" in coding
    rows, columns, *size = grid
    items = [(b"grid", struct.pack(">4B2H", 0, 0, rows - 1, columns - 1, *size))]
    items += [(b"av01" if is_av1 else b"hvc1", tile) for tile in tiles]
    tile_ids = range(2, len(items) + 1)
    items += [(b"Exif", struct.pack(">I", 6) + exif), (b"mime", xmp + b" ")]
    full, count = bytes(4), len(items)
    entries = [
        box("infe", struct.pack(">B3xHH4sx", 2, i + 1, 0, items[i][0])) for i in range(count)
    ]
    links = [box("dimg", struct.pack(f">{2 + len(tiles)}H", 1, len(tiles), *tile_ids))]
    links += [box("cdsc", struct.pack(">3H", item, 1, 1)) for item in (count - 1, count)]
    uses = {1: range(3, 3 + len(properties))} | dict.fromkeys(tile_ids, (0x81, 2))
    mapping = [struct.pack(">HB", item, len(used)) + bytes(used) for item, used in uses.items()]
    start = box("ftyp", b"avif" if is_av1 else b"heic", full, b"mif1")
    ends = np.cumsum([len(start) + 8] + [len(data) for _, data in items])
    places = [struct.pack(">3H2I", i + 1, 0, 1, ends[i], len(items[i][1])) for i in range(count)]
    meta = box(
        "meta",
        full,
        box("pitm", full, b"\0\1"),
        box("iloc", full, struct.pack(">2H", 0x4400, count), *places),
        box("iinf", full, struct.pack(">H", count), *entries),
        box("iref", full, *links),
        box(
            "iprp",
            box("ipco", coding, box("ispe", full, struct.pack(">2I", *tile_size)), *properties),
            box("ipma", full, struct.pack(">I", len(uses)), *mapping),
        ),
    )
    return start + box("mdat", *(data for _, data in items)) + meta
