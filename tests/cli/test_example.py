"""The manual's example, linked to the shared library and named by $FALLING_BOX."""
import os
import re
import subprocess
import unittest


class Example(unittest.TestCase):
    def test_the_box_falls_and_rests(self):
        output = subprocess.check_output([os.environ["FALLING_BOX"]], text=True)
        heights = {float(time): float(height) for time, height in re.findall(r"(\S+) s: (\S+) m", output)}
        self.assertEqual(len(heights), 8)
        for time, height in heights.items():
            self.assertAlmostEqual(height, max(4 - 5 * time * time, 0.5), delta=0.03)


if __name__ == "__main__":
    unittest.main()
