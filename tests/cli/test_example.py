"""The manual's example, linked to the shared library and named by $FALLING_BOX."""
import os
import re
import subprocess
import unittest


class Example(unittest.TestCase):
    def test_the_boxes_fall_and_rest_in_a_stack(self):
        output = subprocess.check_output([os.environ["FALLING_BOX"]], text=True)
        rows = [list(map(float, row)) for row in re.findall(r"(\S+) s: (\S+) m, (\S+) m, (\S+) m", output)]
        self.assertEqual(len(rows), 8)
        for time, *heights in rows:
            for box, height in enumerate(heights):
                self.assertAlmostEqual(height, max(4 + 2 * box - 5 * time * time, 0.5 + box), delta=0.03)


if __name__ == "__main__":
    unittest.main()
