"""keel view on models that are no characters."""
import base64
import json
import struct
import unittest

import picture
from driver import NO_DISPLAY, KeelTest

NO_OPENCL = {**NO_DISPLAY, "OCL_ICD_VENDORS": "none", "KEEL_QUALITY": "low"}
FRAME_WIDTH = 280  # of a strip


class Objects(KeelTest):
    def write_triangle(self, node, is_animated):
        """A magenta triangle, 2 m wide and high. Its clip morphs its tip down to a quarter of that height."""
        arrays = [[-1, 0, 0, 1, 0, 0, 0, 2, 0], [0, 0, 0, 0, 0, 0, 0, -1.5, 0], [0, 1]]
        data = struct.pack("<20f", *sum(arrays, []))
        model = {
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "accessors": [{"bufferView": 0, "byteOffset": 36 * i, "componentType": 5126, "count": 2 if i == 2 else 3,
                           "type": "SCALAR" if i == 2 else "VEC3"} for i in range(3)],
            "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 1, 1], "metallicFactor": 0}}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}], "material": 0}]}],
            "nodes": [{"mesh": 0, **node}],
            "scenes": [{"nodes": [0]}],
        }
        if is_animated:
            model["animations"] = [{"samplers": [{"input": 2, "output": 2}],
                                    "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}]
        (self.folder / "thing.gltf").write_text(json.dumps(model))

    def magenta_pixels(self, name):
        return [(x, y) for y, row in enumerate(picture.rows(self.folder / name))
                for x, (r, g, b) in enumerate(zip(row[::3], row[1::3], row[2::3])) if min(r, b) > 2 * g + 30]

    def test_a_tiny_model_far_from_its_origin_fills_the_picture(self):
        self.write_triangle({"scale": [0.001] * 3, "translation": [3, -2, 1]}, False)
        self.keel("view", "thing.gltf", "--screenshot", "view.png", env=NO_OPENCL)
        width, height = picture.size(self.folder / "view.png")
        xs, ys = zip(*self.magenta_pixels("view.png"))
        self.assertTrue(0 < min(xs) < width / 2 < max(xs) < width - 1)
        self.assertTrue(0 < min(ys) < 0.3 * height and 0.7 * height < max(ys) < height - 1)

    def test_a_clip_plays_its_morph(self):
        self.write_triangle({"scale": [500] * 3}, True)
        self.keel("view", "thing.gltf", "--strip", "strip.png", env=NO_OPENCL)
        frames = [x // FRAME_WIDTH for x, _ in self.magenta_pixels("strip.png")]
        self.assertAlmostEqual(frames.count(7) / frames.count(0), 0.25, delta=0.03)


if __name__ == "__main__":
    unittest.main()
