"""The API cannot read back colours, flips or drawn tiles, so a restored save's picture is compared with the release's.

The release drew data/world2d.png with the command below. Only points well inside flat areas are compared.
"""

import itertools
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import picture

DATA = Path(__file__).resolve().parent / "data"
COMMAND = "sim scene2d.json --restore world2d.keelsave --ticks 1 --screenshot".split()
POINTS = {
    "the background": [(400, 300)],
    "coloured bodies": [(400, 420), (153, 119), (274, 119), (346, 118)],
    "a body's sprite": [(220, 122), (212, 104)],
    "a tinted, scaled sprite": [(560, 300), (517, 253)],
    "a flipped sprite": [(640, 270), (624, 290)],
    "a rotated sprite": [(690, 255), (670, 272)],
    "an NPC": [(795, 395), (779, 378)],
    "tiles": [(804 + 16 * column, 288 + 16 * row) for row in range(3) for column in range(8)],
}


class Picture(unittest.TestCase):
    def test_a_restored_save_looks_as_it_did(self):
        with tempfile.TemporaryDirectory() as folder:
            drawn = Path(folder, "world2d.png")
            subprocess.run([os.environ["KEEL"], *COMMAND, drawn], cwd=DATA, check=True)
            now, then = (list(itertools.islice(picture.rows(path), 440)) for path in (drawn, DATA / "world2d.png"))
        for name, points in POINTS.items():
            for x, y in points:
                a, b = (tuple(rows[y][3 * x:3 * x + 3]) for rows in (now, then))
                self.assertLess(max(abs(p - q) for p, q in zip(a, b)), 24, f"{name} at {x}, {y}: {a}, was {b}")


if __name__ == "__main__":
    unittest.main()
