"""The tuner: test_tune.py SUPERRES. Searches run on a stand-in whose best numbers are known."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1)).resolve()
TUNER = Path(__file__).resolve().parents[2] / "scripts/tune.py"
TABLE = """/* A table */
#define SR_ONE    1.0f     /* best at 2 */
#define SR_OTHER  3e-4f    /* best at 2e-4 */
#define SR_IDLE   7.0f     /* does nothing */
"""

# Scores one burst a call. A photograph's text is its best SR_ONE.
STAND_IN = r"""#!/bin/sh
[ "$1" = sample ] && exec cp "${4#*:}" "$2/best"
awk -v a="${SR_ONE:-1}" -v b="${SR_OTHER:-3e-4}" '{
    printf "{\"results\": [{\"psnr\": %f}]}", 40 - log(a / $1) ^ 2 - log(b / 2e-4) ^ 2 }' "$2/best"
"""


class Tuner(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.table = self.folder / "tuning.h"
        self.table.write_text(TABLE)

    def tune(self, *words, status=0):
        done = subprocess.run(
            [sys.executable, TUNER, *words], capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def search(self, bests, *words, status=0):
        program = self.folder / "stand-in"
        program.write_text(STAND_IN)
        program.chmod(0o755)
        for index, best in enumerate(bests):
            (self.folder / f"{index}.png").write_text(f"{best}\n")
        setting = "--program", program, "--table", self.table, "--situations", "day", "--each", "1"
        return self.tune("search", self.folder, *words, *setting, status=status)

    def test_finds_the_best_numbers_and_rewrites_only_those(self):
        self.search((2, 2, 2), "SR_O*", "--write", "--generations", "25")
        lines = self.table.read_text().splitlines()
        self.assertAlmostEqual(float(lines[1].split()[2][:-1]), 2, delta=0.1)
        self.assertAlmostEqual(float(lines[2].split()[2][:-1]), 2e-4, delta=1e-5)
        self.assertEqual(lines[::3], TABLE.splitlines()[::3])
        self.assertEqual(lines[1].index("/*"), lines[3].index("/*"))

    def test_keeps_the_table_unless_asked_and_held_out_photographs_gain(self):
        self.assertIn("held out", self.search((2, 2, 2), "SR_ONE", "--generations", "4"))
        said = self.search((2, 2, 0.5), "SR_ONE", "--write", "--generations", "4", status=1)
        self.assertIn("gain nothing", said)
        self.assertEqual(self.table.read_text(), TABLE)

    def test_says_what_cannot_be_tuned(self):
        self.assertIn("holds 2 photographs", self.search((2, 2), "SR_ONE", status=1))
        self.assertIn("no number called SR_NONE", self.search((2, 2, 2), "SR_NONE", status=1))
        self.assertIn("built for tuning", self.search((2, 2, 2), "SR_IDLE", status=1))

    def test_scores_the_program_in_each_situation(self):
        sample = [PROGRAM, "sample", self.folder / "burst", "--size", "96x96", "--frames", "1"]
        subprocess.run(sample, check=True, capture_output=True)  # its truth is the photograph
        setting = "--program", PROGRAM, "--size", "96x96", "--situations", "few", "night"
        rows = self.tune("score", self.folder, *setting).splitlines()[2:]
        self.assertEqual([row.split("|")[2] for row in rows], [" 4, 2x ", " 14, 1x "])
        for row in rows:
            one_frame, _, merge = map(float, row.split("|")[3:6])
            self.assertGreater(merge, one_frame + 2)


unittest.main()
