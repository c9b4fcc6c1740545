"""HEIF and AVIF stills, videos, and photos that have a film."""

import os
import select
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

import numpy as np
from phone_files import BT709, H264, HEVC, box, encode, heif, hevc_tiles, keep_seed, nclx, scene
from PIL import Image
from support import PROGRAM, CommandTest, machine

PLAIN = ["--scale", "1", "--sharpen", "0", "--denoise", "0", "--depth", "8", "--backend", "cpu"]
LIVE_NAME = "0A1B2C3D-1111-2222-3333-444455556666"
APPLE = {
    "make": "Apple",
    "model": "iPhone",
    "creationdate": "2024-05-06T07:08:09+0200",
    "location.ISO6709": "+48.5000-002.2500+035.000/",
    "content.identifier": LIVE_NAME,
}

STILL = scene(3)
# A soft shot that turns sharp for frames 21 to 28, then a cut to one whose frames come twice.
STORY = [scene(0, i, 30 if 20 <= i < 28 else 8) for i in range(36)]
STORY += [scene(1, i // 2 * 2, 8) for i in range(24)]


def setUpModule():
    global files
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    files = Path(folder.name)
    tags = " ".join(f"-metadata com.apple.quicktime.{k}={v}" for k, v in APPLE.items())
    encode(
        STORY,
        f"{H264} {BT709} -crf 14 -g 10 -bf 2 {tags} -movflags use_metadata_tags {files}/a.mov",
        f"{H264} -vf setpts=N*N/25/TB -fps_mode passthrough -crf 8 -g 10 {files}/uneven.mkv",
        f"{H264} -frames:v 30 -crf 8 -g 10 -bf 2 {files}/a.avi",
        f"{H264} -frames:v 6 -movflags faststart {files}/short.mp4",
        f"{H264} -frames:v 2 -crf 2 -s 72x64 -aspect 3:2 -live 1 {files}/narrow.mkv",
        f"{H264} -frames:v 2 -crf 2 -s 96x48 -aspect 3:2 -pix_fmt yuvj420p {files}/low.mp4",
        f"{H264} -frames:v 2 {files}/a.ts",
    )
    for name in ("short.mp4", "uneven.mkv", "a.avi"):
        keep_seed(name, (files / name).read_bytes()[:4000])
    padded = np.pad(STILL, ((0, 64), (0, 32), (0, 0)), "edge")
    encode(
        [padded[:64, :64], padded[:64, 64:]],
        f"{HEVC} -pix_fmt yuv422p10le {BT709} {files}/tiles.hevc",
        f"-c:v libaom-av1 -cpu-used 8 -crf 2 -pix_fmt yuv444p -frames:v 1 {files}/a.obu",
    )


class PhoneTest(CommandTest):
    def picture_of(self, *words):
        self.superres(*words, *PLAIN, "--force", "-o", "out.png")
        return np.asarray(Image.open("out.png"))

    def assert_shows(self, picture, expected, levels=2.5):
        self.assertEqual(picture.shape, expected.shape)
        self.assertLess(np.abs(np.float32(picture) - expected).mean(), levels)

    def numbers_of(self, *words):
        frames = self.json_of("info", *words)["frames"]
        return [int(frame["file"].rpartition("#")[2]) for frame in frames]


class Stills(PhoneTest):
    def write(self, name, *properties, **tags):
        coding, tiles = hevc_tiles((files / "tiles.hevc").read_bytes(), chroma=2, bits=10)
        data = heif(coding, tiles, (64, 64), (1, 2, 96, 64), properties, **tags)
        Path(name).write_bytes(data)
        keep_seed(name, data)

    def test_a_grid_is_cropped_turned_once_and_mirrored(self):
        exif = Image.Exif()
        exif.update({0x10F: "Apple", 0x110: "iPhone", 0x112: 6})
        xmp = b"""<RDF xmlns="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><Description
            xmlns:x="http://ns.adobe.com/xap/1.0/" x:Rating="4"/></RDF>"""
        aperture = box("clap", struct.pack(">8i", 80, 1, 48, 1, 4, 1, -2, 1))
        turn, mirror = box("irot", b"\3"), box("imir", b"\1")
        self.write("a.heic", aperture, turn, mirror, exif=exif.tobytes(), xmp=xmp)
        self.assert_shows(self.picture_of("a.heic"), np.fliplr(np.rot90(STILL[6:54, 12:92], 3)))
        self.assertIn(b"iPhone", Path("out.png").read_bytes())
        self.assertRegex(Path("out.png").read_bytes(), rb"Rating\W+4")

    def test_hdr_keeps_the_light_of_its_shadows_and_midtones(self):
        signal = STILL / 255
        scene_light = np.where(
            signal < 0.5, signal**2 / 3, (np.exp((signal - 0.559911) / 0.178833) + 0.284669) / 12
        )
        root = signal ** (1 / 78.84375)
        pq = 1e4 * ((root - 0.8359375) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
        hlg = 1000 * scene_light * (scene_light @ [0.2627, 0.678, 0.0593])[..., None] ** 0.2
        for transfer, nits in ((18, hlg), (16, pq)):
            self.write("hdr.heic", nclx(1, transfer, 1, False))
            picture, known = self.picture_of("hdr.heic"), 269 * (nits / 203) ** (1 / 2.4) - 14
            self.assert_shows(picture[nits < 120], known[nits < 120])
            self.assertGreater(picture[nits > 200].min(), 220)

    def test_a_png_states_its_curve_by_the_same_codes(self):
        Image.fromarray(STILL).save("a.png")
        plain, linear = Path("a.png").read_bytes(), b"cICP\1\10\0\1"
        chunk = struct.pack(">I8sI", 4, linear, zlib.crc32(linear))
        Path("a.png").write_bytes(plain[:33] + chunk + plain[33:])
        self.assert_shows(self.picture_of("a.png"), 269 * (STILL / 255) ** (1 / 2.4) - 14)

    def test_a_picture_without_tags_gets_no_warning(self):
        Image.fromarray(STILL).save("a.jpg")
        self.assertEqual(self.superres("info", "a.jpg").stderr, "")

    def test_avif(self):
        coding, data = box("av1C", b"\x81\x20\0\0"), (files / "a.obu").read_bytes()[2:]
        Path("a.avif").write_bytes(heif(coding, [data], (64, 64), (1, 1, 63, 61), []))
        self.assert_shows(self.picture_of("a.avif"), STILL[:61, :63])

    def test_cut_and_oversized_files_are_refused_from_their_boxes(self):
        self.write("a.heic")
        whole, size = Path("a.heic").read_bytes(), struct.pack(">2H", 96, 64)
        for data, cause in (
            (whole[:-9], "cut short"),
            (whole.replace(size, struct.pack(">2H", 60000, 60000), 1), "past the limit"),
            (whole.replace(size, struct.pack(">2H", 600, 64), 1), "do not cover"),
            (whole[:200] + bytes(64) + whole[264:], "zeros"),
        ):
            Path("a.heic").write_bytes(data)
            self.refused("a.heic", "-o", "a.png", says=["a.heic", cause], env=machine(PATH=""))


class Clips(PhoneTest):
    def test_the_sharpest_stretch_is_taken_and_named(self):
        Path("-it's $(a) #1.mov").write_bytes((files / "a.mov").read_bytes())
        said = self.superres("info", "--frames", "8", "--", "-it's $(a) #1.mov").stderr
        self.assertIn("frames 21 to 28 (0.80 to 1.08 s)", said)

    def test_a_cut_ends_the_stretch_and_repeats_count_once(self):
        self.assertEqual(self.numbers_of(files / "a.mov", "--at", "1.6"), list(range(37, 61, 2)))

    def test_a_long_exposure_takes_the_whole_shot(self):
        words = ["--mode", "max", "--crop", "0,0,16,16", "--quality", "fast", "-o", "out.png"]
        self.assertEqual(self.json_of(files / "a.mov", *PLAIN, *words)["frame_count"], 36)

    def test_a_number_names_one_frame_however_it_is_stored(self):
        for name in ("uneven.mkv", "a.avi"):
            self.assert_shows(self.picture_of(f"{files / name}#24"), STORY[23])

    def test_anamorphic_frames_are_stretched(self):
        for name in ("narrow.mkv", "low.mp4"):
            self.assert_shows(self.picture_of(f"{files / name}#1"), STORY[0], levels=3.5)

    def test_a_moment_past_the_end_is_refused_even_if_no_length_is_stated(self):
        words = [files / "narrow.mkv", "--at", "1:02.5", "-o", "a.png"]
        self.refused(*words, says=["no moment 62.5 s; it lasts 0.08 s"])

    def test_a_transport_stream_is_told_how_to_become_a_clip(self):
        self.refused(files / "a.ts", "-o", "a.png", says=["-c copy"])

    def test_rotation_time_place_and_camera_reach_the_result(self):
        upright = struct.pack(">9i", 1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30)
        turned = struct.pack(">9i", 0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30)
        head, _, tail = (files / "a.mov").read_bytes().rpartition(upright)
        Path("a.mov").write_bytes(head + turned + tail)
        self.assert_shows(self.picture_of("a.mov#26"), np.rot90(STORY[25], 3), levels=3.5)
        with Image.open("out.png") as result:
            exif = result.getexif()
        shot, place = exif.get_ifd(0x8769), exif.get_ifd(0x8825)
        self.assertEqual((exif[0x110], shot[0x9003]), ("iPhone", "2024:05:06 07:08:10"))
        self.assertEqual(shot[0x9011], "+02:00")
        self.assertEqual([place[i] for i in (1, 2, 3, 4)], ["N", (48, 30, 0), "W", (2, 15, 0)])

    def test_cut_files_and_playlists_reach_no_child(self):
        for name in ("a.mov", "short.mp4", "uneven.mkv", "a.avi"):
            Path(name).write_bytes((files / name).read_bytes()[:-1200])
            self.refused(name, "-o", "a.png", says=[name, "cut short"], env=machine(PATH=""))
        Path("list.mp4").write_text(f"ffconcat version 1.0\nfile {files}/a.mov\n")
        self.refused("list.mp4", "-o", "a.png", says=["not a raw"], env=machine(PATH=""))

    def test_photos_tell_of_their_films_and_a_card_takes_each_once(self):
        os.mkdir("card")
        Image.fromarray(STILL).save("card/live.jpg")
        still, short = Path("card/live.jpg").read_bytes(), (files / "short.mp4").read_bytes()
        Path("card/live.jpg").write_bytes(still + LIVE_NAME.encode())
        Path("card/live.mov").write_bytes((files / "a.mov").read_bytes())
        Path("card/motion.jpg").write_bytes(still + short + b"a maker's trailer")
        Path("card/other.jpg").write_bytes(still)
        Path("card/other.mp4").write_bytes(short)
        self.assertIn("--clip", self.superres("info", "card/live.jpg").stderr)
        self.assertEqual(self.numbers_of("card/motion.jpg", "--clip"), [1, 2, 3, 4, 5, 6])
        self.refused("card/other.jpg", "--clip", "-o", "a.png", says=["has no film"])
        self.refused("card/motion.jpg", "--at", "1", "-o", "a.png", says=["--clip"], status=2)
        plan = self.superres("batch", "card", "--clip", "--dry-run").stdout
        self.assertEqual((plan.count("a photo's film of"), plan.count("a video of")), (2, 1))


class Children(PhoneTest):
    def with_ffprobe(self, script):
        Path("ffprobe").write_text(f"#!/bin/sh\n{script}\n")
        Path("ffprobe").chmod(0o755)
        return machine(PATH=os.getcwd())

    def test_one_that_is_missing_or_fails_is_named(self):
        words = [files / "a.mov", "-o", "a.png"]
        self.refused(*words, says=["a.mov", "apt install ffmpeg"], env=machine(PATH="/nonexistent"))
        failing = self.with_ffprobe("echo '[mov @ 0x1] no luck' >&2; exit 1")
        self.refused(*words, says=["a.mov", "ffprobe failed on it: no luck"], env=failing)
        self.assertIn(
            "FFmpeg", self.json_of("doctor", "--backend", "cpu", env=failing)["ffmpeg"]["problem"]
        )

    def test_none_outlives_the_program(self):
        os.mkfifo("alive")
        hanging = self.with_ffprobe("exec >alive; /bin/sleep 0.2; echo; /bin/sleep 60")
        program = subprocess.Popen([PROGRAM, "info", files / "a.mov"], env=hanging)
        with open("alive", "rb", buffering=0) as alive:
            alive.read(1)
            program.kill()
            program.wait()
            self.assertTrue(select.select([alive], [], [], 30)[0])
            self.assertEqual(alive.read(), b"")


if __name__ == "__main__":
    unittest.main()
