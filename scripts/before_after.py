#!/usr/bin/python3
"""Remakes docs/before-after.png from the built-in sample. Run scripts/demo first."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parents[1]
DEMO = ROOT / "build/demo"
LEFT, TOP, WIDTH, HEIGHT = 660, 700, 300, 230  # in pixels of the merged picture
ZOOM, GAP, CAPTION = 2, 8, 40

count = len(list((DEMO / "burst").glob("*.dng")))
panels = {"one-frame.png": "One frame, enlarged", "merged.png": f"{count} frames, merged"}
size = WIDTH * ZOOM, HEIGHT * ZOOM
sheet = Image.new("RGB", (2 * size[0] + GAP, size[1] + CAPTION), (28, 32, 36))
font = ImageFont.truetype("DejaVuSans.ttf", 22)
for index, (name, caption) in enumerate(panels.items()):
    x = index * (size[0] + GAP)
    crop = Image.open(DEMO / name).convert("RGB").crop((LEFT, TOP, LEFT + WIDTH, TOP + HEIGHT))
    sheet.paste(crop.resize(size, Image.Resampling.NEAREST), (x, CAPTION))
    ImageDraw.Draw(sheet).text((x + size[0] // 2, CAPTION // 2), caption, font=font, anchor="mm")
sheet.save(ROOT / "docs/before-after.png", optimize=True)
