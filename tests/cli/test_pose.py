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


def lit_sail():
    """A triangle whose morph "gust" moves its top 4 along z, and whose clip takes that weight from 0 to 1 in 2 s."""
    data = struct.pack("22f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 2, 0, 1)
    primitive = {"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}], "material": 0}
    return {"asset": {"version": "2.0"},
            "nodes": [{"name": "sail", "mesh": 0},
                      {"name": "lamp", "extensions": {"KHR_lights_punctual": {"light": 0}}}],
            "meshes": [{"primitives": [primitive], "weights": [0.5], "extras": {"targetNames": ["gust"]}}],
            "materials": [{"name": "canvas", "alphaMode": "BLEND"}],
            "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 30}]}},
            "animations": [{"samplers": [{"input": 2, "output": 3}],
                            "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}],
            "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": count, "type": kind, "byteOffset": offset}
                          for kind, count, offset in [("VEC3", 3, 0), ("VEC3", 3, 36), ("SCALAR", 2, 72),
                                                      ("SCALAR", 2, 80)]]}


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

    def test_bounds_follow_morph_targets(self):
        (self.folder / "sail.gltf").write_text(json.dumps(lit_sail()))
        for words, depth in [([], 2), (["--time", 0.5], 1), (["--time", 9], 4)]:
            self.assert_near(self.pose("sail.gltf", *words)["bounds"][1], [1, 1, depth], 1e-5)

    def test_inspect_lists_what_a_model_holds(self):
        (self.folder / "sail.gltf").write_text(json.dumps(lit_sail()))
        listed = parse(self.keel("inspect", "sail.gltf", "--json").stdout)
        self.assertEqual(listed["parts"], ["sail"])
        self.assertEqual(listed["morphs"], [{"name": "gust", "part": "sail", "weight": 0.5}])
        self.assertEqual([(each["name"], each["alpha"]) for each in listed["materials"]], [("canvas", "blend")])
        self.assertEqual([(each["node"], each["intensity"]) for each in listed["lights"]], [("lamp", 30)])
        text = self.keel("inspect", "sail.gltf").stdout
        for line in ["gust, of sail: 0.5", "canvas: colour 1 1 1 1", "lamp: point, 30 candela"]:
            self.assertIn(line, text)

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
