"""What a photographer sets or removes in sidecars is set or removed in the result."""

import shutil
import subprocess
import unittest
from pathlib import Path

from PIL import Image
from support import CommandTest, shoot

SPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
}
ARTIST, COPYRIGHT, GPS = 315, 33432, 34853


def packet(attributes="", elements=""):
    spaces = " ".join(f"xmlns:{name}='{address}'" for name, address in SPACES.items())
    description = f"<rdf:Description {attributes}>{elements}</rdf:Description>"
    return f"<rdf:RDF {spaces}>\r\n{description}</rdf:RDF>"


def listed(name, kind, *items):
    lines = "".join(f"\n  <rdf:li>{item}</rdf:li>" for item in items)
    return f"<{name}>\n <rdf:{kind}>{lines}\n </rdf:{kind}>\n</{name}>"


class Sidecars(CommandTest):
    def merge(self, *sidecars):
        """The first frame is the reference. Gives the result's bytes."""
        for number, sidecar in enumerate(sidecars, 1):
            content = sidecar if isinstance(sidecar, bytes) else sidecar.encode()
            path = Path(f"burst/000{number}.xmp")
            path.unlink(missing_ok=True)
            if sidecar != "":
                path.write_bytes(content)
        words = "burst", "--reference", "burst/0001.dng", "--scale", "1", "-o", "out.jpg"
        self.told = self.superres(*words).stderr
        with Image.open("out.jpg") as image:
            self.exif = image.getexif()
            self.place = {tag: value for tag, value in self.exif.get_ifd(GPS).items() if tag}
        return Path("out.jpg").read_bytes()

    def setUp(self):
        super().setUp()
        shoot("burst/", frames=2, width=32, height=32)

    def test_all_notes_of_any_frame_arrive_in_any_encoding(self):
        place = "exif:GPSLatitude='33,51.5S' exif:GPSLongitude='151,12,30E'"
        sidecar = packet(
            f"xmp:Label='Red' {place} exif:GPSAltitude='35/10' exif:GPSAltitudeRef='1'",
            listed("dc:creator", "Seq", "Ann", "Bo")
            + listed("dc:rights", "Alt", "Mine")
            + listed("dc:title", "Alt", "Café")
            + listed("lr:hierarchicalSubject", "Bag", "Birds|heron"),
        )
        for encoding in "utf-8-sig", "utf-16":
            result = self.merge("", sidecar.encode(encoding))
            for text in ">Red<", ">Bo<", ">Mine<", ">Café<", ">Birds|heron<":
                self.assertIn(text.encode(), result)
            self.assertEqual((self.exif[ARTIST], self.exif[COPYRIGHT]), ("Ann; Bo", "Mine"))
            expected = {1: "S", 2: (33, 51, 30), 3: "E", 4: (151, 12, 30), 5: b"\1", 6: 3.5}
            self.assertEqual(self.place, expected)

    def test_the_best_rating_counts(self):
        for first, second, best in (-1, 5, b"5"), (-1, -1, b"-1"), (2, 4, b"4"), (-1, 0, None):
            result = self.merge(packet(f"xmp:Rating='{first}'"), packet(f"xmp:Rating='{second}'"))
            rating = result.partition(b"<xmp:Rating>")[2].partition(b"<")[0]
            self.assertEqual(rating or None, best)

    @unittest.skipUnless(shutil.which("exiftool"), "needs ExifTool")
    def test_what_one_sidecar_removes_comes_from_no_frame(self):
        texts = "Subject", "HierarchicalSubject", "Description", "ImageDescription", "Artist"
        tags = [f"-{name}=SECRET" for name in texts] + ["-GPSLatitude*=48", "-GPSLongitude*=16"]
        subprocess.run(["exiftool", "-q", "-overwrite_original", *tags, "burst"], check=True)
        self.assertIn(b"SECRET", self.merge(packet("xmp:Rating='3'"), ""))
        self.assertTrue(self.place)

        emptied = packet(
            "exif:GPSLatitude='' exif:GPSLongitude=''",
            listed("dc:subject", "Bag") + listed("dc:description", "Alt", "") + "<dc:creator/>",
        )
        copied_by_an_editor = packet("tiff:Make='Any'")
        for sidecars in (emptied, ""), ("", emptied), ("", copied_by_an_editor):
            self.assertNotIn(b"SECRET", self.merge(*sidecars))
            self.assertFalse(self.place)

        self.assertNotIn(b">SECRET</rdf:li></rdf:Bag>", self.merge("\n<?xml?>" + emptied, ""))
        self.assertFalse(self.place)

    @unittest.skipUnless(shutil.which("exiftool"), "needs ExifTool")
    def test_one_editors_stale_copy_does_not_undo_anothers_removal(self):
        tags = "-Description=SECRET", "-GPSLatitude*=48", "-GPSLongitude*=16"
        subprocess.run(["exiftool", "-q", "-overwrite_original", *tags, "burst"], check=True)
        stale = packet(
            "tiff:Make='Any' xmp:Rating='1' exif:GPSLatitude='48,0N' exif:GPSLongitude='16,0E'",
            listed("dc:description", "Alt", "SECRET"),
        )
        cleared = packet("tiff:Make='Any' xmp:Rating='5'")
        for lightroom, darktable in (cleared, stale), (stale, cleared):
            Path("burst/0001.dng.xmp").write_text(darktable)
            result = self.merge(lightroom)
            self.assertNotIn(b"SECRET", result)
            self.assertIn(b"Rating>5<", result)
            self.assertFalse(self.place)

    def test_a_credit_under_exifs_names_counts_unless_it_is_emptied(self):
        copied = "tiff:Make='Any' tiff:Artist='Ann'", listed("tiff:Copyright", "Alt", "Mine")
        self.merge(packet(*copied))
        self.assertEqual((self.exif[ARTIST], self.exif[COPYRIGHT]), ("Ann", "Mine"))
        self.assertNotIn(b"Ann", self.merge(packet(copied[0], "<dc:creator/>")))

    def test_one_that_cannot_be_read_is_named_with_the_cause(self):
        result = self.merge(packet("xmp:Label='Red'", listed("dc:title", "Alt", "Tom & Ann")))
        self.assertRegex(self.told, r"warning: .*0001\.xmp .*line 4, column \d+: not well-formed")
        self.assertNotIn(b">Red<", result)
        self.merge(b"")
        self.assertRegex(self.told, r"warning: .*0001\.xmp .*no element found")
        self.merge(packet("exif:GPSLatitude='north' exif:GPSLongitude='16,0E'"))
        self.assertRegex(self.told, r"warning: .*position.*0001\.xmp")


if __name__ == "__main__":
    unittest.main()
