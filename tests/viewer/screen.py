"""A private X server, with xdotool for hands and the server's frame buffer for eyes."""

import os
import struct
import subprocess
import time
from pathlib import Path

import numpy as np

PATIENCE_SECONDS = 90


def wait_for(condition, what):
    """Returns the first result of `condition` that is true."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        if result := condition():
            return result
        time.sleep(0.03)
    raise AssertionError(f"gave up waiting for {what}")


class Screen:
    def __init__(self, folder, width, height):
        self.buffer = Path(folder) / "Xvfb_screen0"
        self.server = subprocess.Popen(
            [
                "Xvfb",
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-nocursor",
                "-fbdir",
                folder,
            ]
            + ["-screen", "0", f"{width}x{height}x24"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.environment = {
            **os.environ,
            "DISPLAY": f":{int(self.server.stdout.readline())}",
            "SDL_VIDEODRIVER": "x11",
            "SDL_RENDER_DRIVER": "software",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
            "SUPERRES_UI_SCALE": "",
            # SDL never shuts D-Bus down. The tests without a window look for leaks.
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0",
        }

    def close(self):
        self.server.terminate()
        self.server.communicate()

    def run(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def xdotool(self, *words):
        return self.run("xdotool", *map(str, words)).strip()

    def focus(self, title):
        """There is no window manager to do it."""
        window = wait_for(lambda: self.xdotool("search", "--onlyvisible", "--name", title), title)
        self.xdotool("windowfocus", "--sync", window)
        return window

    def keys(self, *keys):
        self.xdotool("key", *keys)

    def enter(self, text):
        self.xdotool("type", "--", text)
        self.keys("Return")

    def click(self, x, y, button=1):
        self.xdotool("mousemove", x, y, "click", "--delay", 0, button)

    def drag(self, start, end):
        self.xdotool("mousemove", *start, "mousedown", 1, "mousemove", *end, "mouseup", 1)

    def clipboard(self):
        return self.run("xclip", "-o", "-selection", "clipboard")

    def shot(self):
        """Rows of RGB, from the XWD file that the server draws in."""
        data = self.buffer.read_bytes()
        header = struct.unpack(">25I", data[:100])
        start, width, height = header[0] + 12 * header[19], header[4], header[5]
        pixels = np.frombuffer(data, np.uint8, 4 * width * height, start)
        return pixels.reshape(height, width, 4)[..., 2::-1]
