"""Merges Bayer frames held in NumPy arrays into another array, through ctypes.

Run it to see the noise of a made-up burst fall. Set LD_LIBRARY_PATH if libsuperres is installed
where the system does not look.
"""

import ctypes as c
from contextlib import ExitStack

import numpy as np
from numpy.typing import NDArray

library = c.CDLL("libsuperres.so.1")
RGB_FLOAT = 2


class Error(c.Structure):
    _fields_ = [("status", c.c_int), ("message", c.c_char * 2044)]


class FrameInfo(c.Structure):
    """The first fields of superres_frame_info; `size` tells the library where they end."""

    _fields_ = [
        ("size", c.c_uint32),
        ("width", c.c_int32),
        ("height", c.c_int32),
        ("channels", c.c_int32),
        ("pattern_width", c.c_int32),
        ("pattern_height", c.c_int32),
        ("pattern", c.c_uint8 * 64),
        ("black", c.c_float),
        ("white", c.c_float),
    ]


class Image(c.Structure):
    _fields_ = [
        ("pixels", c.c_void_p),
        ("stride", c.c_size_t),
        ("width", c.c_int32),
        ("height", c.c_int32),
        ("format", c.c_int),
    ]


def call(name: str, *arguments: object) -> None:
    error = Error()
    if library[f"superres_{name}"](*arguments, c.byref(error)):
        raise RuntimeError(error.message.decode(errors="replace"))


def merge(mosaics: NDArray[np.uint16], black: float, white: float) -> NDArray[np.float32]:
    """Gives sRGB, twice the size of `mosaics`, which are RGGB frames: [frame, row, column]."""
    mosaics = np.ascontiguousarray(mosaics, np.uint16)
    _, rows, columns = mosaics.shape
    info = FrameInfo(c.sizeof(FrameInfo), columns, rows, 1, 2, 2, (0, 1, 1, 2), black, white)
    context, frames, burst = c.c_void_p(), c.c_void_p(), c.c_void_p()
    with ExitStack() as cleanup:
        cleanup.callback(library.superres_context_destroy, context)
        cleanup.callback(library.superres_frames_destroy, frames)
        cleanup.callback(library.superres_burst_destroy, burst)
        call("context_create", None, c.byref(context))
        call("frames_create", None, c.byref(frames))
        for mosaic in mosaics:
            samples, stride = c.c_void_p(mosaic.ctypes.data), c.c_size_t(mosaic.strides[0])
            call("frames_add_memory", frames, c.byref(info), samples, stride)
        call("burst_create", context, frames, None, None, c.byref(burst))

        width, height = c.c_int32(), c.c_int32()
        library.superres_burst_size(burst, c.byref(width), c.byref(height))
        picture = np.empty((height.value, width.value, 3), np.float32)
        image = Image(picture.ctypes.data, picture.strides[0], width, height, RGB_FLOAT)
        call("burst_render", burst, 0, 0, c.byref(image))
    return picture


if __name__ == "__main__":
    wall = np.random.default_rng(1).normal(800, 40, (12, 128, 192)).astype(np.uint16)
    one, merged = merge(wall[:1], 64, 4095), merge(wall, 64, 4095)
    print(f"{merged.shape[1]} x {merged.shape[0]}: noise {one.std():.4f} -> {merged.std():.4f}")
