"""Small copies of the benchmark's scenes run in Keel, and the quality measures notice what they are meant to."""

import json
import sys
import tempfile
import unittest
from pathlib import Path

import scenes
from runner import output_of

PROGRAM = sys.argv.pop()


def result_of(path, ticks):
    return json.loads(output_of((PROGRAM, str(path), str(ticks))))


class Scenes(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_only_a_body_that_starts_outside_is_lost(self):
        for name in scenes.SCENES:
            with self.subTest(name):
                path, dimensions = scenes.write(name, self.folder, 0.01)
                scene = json.loads(path.read_text())
                scene["bodies"].append({"shape": {"box": [1] * dimensions}, "position": [0, -200, 0][:dimensions]})
                path.write_text(json.dumps(scene))
                self.assertEqual(result_of(path, 60)["lost"], 1)

    def test_a_broken_joint_opens_as_far_as_its_body_falls(self):
        joint = {"type": "hinge", "bodies": [None, "weight"], "anchor": [0, 51], "break_force": 1e-3}
        weight = {"name": "weight", "shape": {"circle": 0.5}, "position": [0, 50], "rotation": 30}
        path = scenes.write_bodies(self.folder / "fall.json", [scenes.slab([9, 1], [0, 0]), weight], joints=[joint])
        result = result_of(path, 60)
        self.assertAlmostEqual(result["widest_gap"], 5, delta=0.3)
        self.assertAlmostEqual(result["widest_gap"], result["furthest_moved"], places=3)


if __name__ == "__main__":
    unittest.main()
