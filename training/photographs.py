"""The photographs that the networks learn from, as Debian's packages install them."""

from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Photograph = NDArray[np.uint8]

# These are JPEGs, so they are shrunk until their own blur and compression are gone.
WALLPAPERS = {
    # budgie-backgrounds: the Budgie Desktop Developers, CC0
    "usr/share/backgrounds/budgie/{}.jpg": """abstract-spiral beacon-street-sunset blue-periwinkle
        canyon-wren casa-mila high-trestle-trail lake-sherburne oakland-zoo-otters ocean-waves
        perched-osprey piazza-gae-aulenti roman-colosseum singaporean-cityscape tea-gardens""",
    # lomiri-wallpapers-16.04: CC BY 4.0, but for Clemens Engelhardt's, which is CC0
    "usr/share/backgrounds/{}_by_Aitzol_Berasategi.jpg": """aitzgorri friends life picosdeeuropa
        sunset""",
    "usr/share/backgrounds/{}.jpg": """Picture_0B_by_freespace Picture_1A_by_freespace
        Wine_by_Jakkub_Mede umang_by_Abhishek_Mudgal seeding_by_Clements_Engelhardt""",
}
SHRINKINGS = (2.2, 3.2, 5.0)

SMALL_PICTURES = {
    # python3-skimage: NASA, public domain; the others CC0, by Stefan van der Walt, Rachel Michetti,
    # Lav Varshney and CC0Textures
    "usr/lib/python3/dist-packages/skimage/data/{}.png": """astronaut chelsea coffee camera brick
        grass gravel""",
    # libjxl-testdata: from wesaturate.com, CC0
    "usr/share/libjxl-testdata/external/wesaturate/500px/{}_srgb8.png": """cvo9xd_keong_macan
        tmshre_riaphotographs u76c0g_bliznaca""",
}


def paths(root: Path, table: dict[str, str]) -> list[Path]:
    return [root / form.format(name) for form, names in table.items() for name in names.split()]


def read(path: Path) -> Photograph:
    picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    return np.ascontiguousarray(picture[..., ::-1])


def shrunk(picture: Photograph, factor: float) -> Photograph:
    """Lanczos by itself would alias, so the mean of areas takes the picture most of the way."""
    height, width = (round(n / factor) for n in picture.shape[:2])
    near = cv2.resize(picture, (width * 3 // 2, height * 3 // 2), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(near, (width, height), interpolation=cv2.INTER_LANCZOS4))


def load(root: Path) -> list[Photograph]:
    """sRGB pictures that are sharp from pixel to pixel."""
    with ThreadPoolExecutor() as pool:
        large = list(pool.map(read, paths(root, WALLPAPERS)))
        pictures = [pool.map(shrunk, large, [factor] * len(large)) for factor in SHRINKINGS]
        return [*chain(*pictures), *map(read, paths(root, SMALL_PICTURES))]
