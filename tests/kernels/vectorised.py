"""vectorised.py OBJDUMP OBJECTS: the hot loops of the AVX2 build work on whole vectors.

A vectorised loop keeps a scalar copy for its last points, so it has about one vector instruction
for each scalar one, or more. A loop that the compiler gave up on has none.
"""

import re
import subprocess
import sys

# The least ratio of vector to scalar arithmetic. `grey` does its rim site by site, and the scalar
# copies in `bayer_red_blue` and `vote` are unrolled.
HOT_LOOPS = {
    "grey": 0.25,
    "shrink": 0.8,
    "find_defects": 0.8,
    "bayer_green": 0.8,
    "bayer_red_blue": 0.4,
    "polish": 0.8,
    "match": 0.8,
    "take": 0.8,
    "choose_shifts": 0.8,
    "weigh_shifts": 0.8,
    "refine_shifts": 0.8,
    "split_patches": 0.8,
    "compare": 0.8,
    "bin": 0.8,
    "defringe": 0.8,
    "convolve": 0.8,
    "unshake": 0.8,
    "unshake_finely": 0.8,
    "start": 0.8,
    "bound": 0.8,
    "steer": 0.8,
    "sweep": 0.8,
    "adopt_roots": 0.8,
    "grain": 0.8,
    "transform_down": 0.8,
    "features": 0.5,
    "tally_light": 0.5,
    "correct": 0.5,
    "warp_frame": 0.8,
    "pile_frame": 0.8,
    "vote": 0.3,
    "add_to_plate": 0.8,
    "resample": 0.8,
    "smooth_color": 0.8,
    "develop": 0.8,
}
ARITHMETIC = r"\bv(?:add|sub|mul|div|sqrt|min|max|fn?m(?:add|sub)\d+)"


def main():
    command = [sys.argv[1], "--disassemble", "--no-show-raw-insn", *sys.argv[2].split(";")]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    bodies = dict(re.findall(r"<sr_loop_(\w+)_avx2>:\n(.*?)\n\n", listing + "\n\n", re.DOTALL))
    failed = False
    for name, least in HOT_LOOPS.items():
        vector = len(re.findall(ARITHMETIC + r"ps\s.*ymm", bodies[name]))
        scalar = len(re.findall(ARITHMETIC + r"ss\s", bodies[name]))
        sound = vector > least * scalar
        print(f"{name:14}{vector:5} vector{scalar:5} scalar", "" if sound else "NOT VECTORISED")
        failed |= not sound
    return failed


sys.exit(main())
