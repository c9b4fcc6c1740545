"""superres-viewer.exe opens a burst and saves it."""

import tempfile
import unittest

import numpy as np
from PIL import Image
from screen import Screen, wait_for
from unpacked import BUILD, Unpacked


class Viewer(Unpacked):
    def test_it_shows_and_saves_the_merge(self):
        screen = Screen(self.enterContext(tempfile.TemporaryDirectory()), 1280, 720)
        self.addCleanup(screen.close)
        environment = dict(screen.environment)
        del environment["SDL_VIDEODRIVER"]
        # Wine's desktop keeps the display that it first saw, so this has a prefix of its own.
        environment["SUPERRES_WINE_PREFIX"] = f"{BUILD}/wine-viewer"
        self.native("burst", "--backend", "cpu", "-o", "linux.tif")
        self.native("burst", "--backend", "cpu", "--depth", "8", "-o", "linux.png")
        with Image.open(self.folder / "linux.png") as picture:
            row = np.asarray(picture)[200].astype(int)

        def shows_the_row():
            rows = np.lib.stride_tricks.sliding_window_view(
                screen.shot()[250:350], len(row), axis=1
            )
            return (np.abs(rows[..., ::16] - row.T[:, ::16]).max((2, 3)) <= 1).any()

        viewer = self.start(self.home / "superres-viewer.exe", "burst\\*.dng", env=environment)
        screen.focus("^frame_000 - superres$")
        screen.xdotool("mousemove", 400, 300)
        wait_for(lambda: screen.keys("1") or shows_the_row(), "the merge at 100%")
        screen.keys("ctrl+s")
        screen.enter("saved.tif")
        wait_for((self.folder / "saved.tif").exists, "the saved file")
        self.assert_same_picture("saved.tif", "linux.tif")
        wait_for(lambda: screen.keys("q") or viewer.poll() is not None, "the viewer to close")
        self.assertEqual(viewer.returncode, 0)


unittest.main()
