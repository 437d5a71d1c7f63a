"""keel pose, on the hero and on a model small enough to work out by hand."""
import base64
import json
import math
import struct
import unittest

from driver import HERO, KeelTest, parse


def sliding_arm():
    """A glTF file with no mesh. Clip "slide" takes the arm from x = 0 to x = 4 in 2 s; clip "0" takes it along z."""
    data = struct.pack("14f", 0, 2, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 4)
    clips = [{"name": name, "samplers": [{"input": 0, "output": output}],
              "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}
             for name, output in [("slide", 1), ("0", 2)]]
    return {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
            "nodes": [{"name": 'the "arm"', "translation": [0, 7, 0]}], "animations": clips,
            "buffers": [{"byteLength": len(data),
                         "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": kind, "byteOffset": offset}
                          for kind, offset in [("SCALAR", 0), ("VEC3", 8), ("VEC3", 32)]]}


class Pose(KeelTest):
    def pose(self, *words):
        return parse(self.keel("pose", *words).stdout)

    def test_clips_and_times(self):
        (self.folder / "arm.gltf").write_text(json.dumps(sliding_arm()))
        for words, expected in [
            ([], [0, 7, 0]),
            (["--clip", "-1", "--time", 1], [0, 7, 0]),
            (["--clip", "slide"], [0, 0, 0]),
            (["--time", 0.5], [1, 0, 0]),
            (["--clip", "slide", "--time", 1.25], [2.5, 0, 0]),
            (["--clip", "slide", "--time", -3], [0, 0, 0]),
            (["--clip", "slide", "--time", 1e30], [4, 0, 0]),
            (["--clip", 1, "--time", 1], [0, 0, 2]),
            (["--clip", 0, "--time", 1], [0, 0, 2]),
        ]:
            with self.subTest(words):
                pose = self.pose("arm.gltf", *words)
                self.assert_near(pose["joints"]['the "arm"'], expected, 1e-4)
                self.assertIsNone(pose["bounds"])

    def test_the_hero_stands_on_the_ground(self):
        pose = self.pose(HERO)
        low, high = pose["bounds"]
        self.assert_near([low[1], high[1]], [0, 1.8], 0.05)
        for name, at in pose["joints"].items():
            self.assertTrue(all(a - 0.01 <= x <= b + 0.01 for a, x, b in zip(low, at, high)), name)

    def test_the_heros_bones_move_but_keep_their_length(self):
        rest, punch = self.pose(HERO)["joints"], self.pose(HERO, "--clip", "punch", "--time", 0.25)["joints"]
        self.assertGreater(max(math.dist(rest[name], punch[name]) for name in rest), 0.3)
        self.assertAlmostEqual(math.dist(rest["neck"], rest["head"]), math.dist(punch["neck"], punch["head"]), 4)


if __name__ == "__main__":
    unittest.main()
