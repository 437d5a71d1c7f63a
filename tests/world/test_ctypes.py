"""Python binds the shared library with ctypes alone, and retypes no macro."""

import os
import re
import unittest
from ctypes import (CDLL, CFUNCTYPE, POINTER, Structure, byref, c_bool, c_char_p, c_float, c_uint32, c_uint64, c_void_p,
                    create_string_buffer, sizeof)
from pathlib import Path

HEADERS = "".join(path.read_text("utf-8") for path in (Path(__file__).resolve().parents[2] / "src/keel").glob("*.h"))
KEEL = CDLL(os.environ["KEEL_LIBRARY"])
Vec3 = c_float * 3


# A binding may stop at the last field that it needs.
class WorldDef(Structure):
    _fields_ = [("size", c_uint32), ("gravity", Vec3)]


class Shape(Structure):
    _fields_ = [("kind", c_uint32), ("size", Vec3), ("geometry", c_uint64), ("reserved", c_uint64)]


class BodyDef(Structure):
    _fields_ = [("size", c_uint32), ("type", c_uint32), ("name", c_char_p), ("shape", Shape), ("position", Vec3),
                ("rotation", c_float * 4), ("velocity", Vec3)]


DrawLine = CFUNCTYPE(None, POINTER(Vec3), POINTER(Vec3), c_uint32, c_uint32, c_void_p)


def call(name, result, *arguments):
    function = getattr(KEEL, "keel_" + name)
    function.restype = result
    return function(*arguments)


class Binding(unittest.TestCase):
    def test_every_struct_macro_has_its_function(self):
        types = re.findall(r"#define KEEL_\w+[ \\\n]+\(\((keel_\w+)\)", HEADERS)
        self.assertGreater(len(types), 30)
        for name in types:
            with self.subTest(name):
                function = name.removeprefix("keel_").removesuffix("_def") + "_defaults"
                memory = create_string_buffer(b"\xee" * 16, 4096)
                self.assertFalse(call(function, c_bool, memory, 4096))
                self.assertIn(name.encode(), call("last_error", c_char_p))
                self.assertTrue(call(function, c_bool, memory, 8))
                self.assertEqual(c_uint32.from_buffer(memory).value, 8)
                self.assertEqual(memory.raw[8:16], b"\xee" * 8)

    def test_a_box_falls(self):
        settings, box = WorldDef(), BodyDef()
        self.assertTrue(call("world_defaults", c_bool, byref(settings), sizeof(settings)))
        self.assertTrue(call("body_defaults", c_bool, byref(box), sizeof(box)))
        self.assertEqual((list(settings.gravity), list(box.rotation)), ([0, -10, 0], [0, 0, 0, 1]))
        world = c_void_p(call("world_create", c_void_p, byref(settings)))
        self.addCleanup(call, "world_destroy", None, world)
        box.name, box.shape = b"crate", call("box", Shape, c_float(1), c_float(1), c_float(1))
        self.assertTrue(call("body_add", c_uint64, world, byref(box)))
        for _ in range(60):
            self.assertTrue(call("world_step", c_bool, world))

        ids, positions, lines = (c_uint64 * 1)(), (Vec3 * 1)(), []
        self.assertEqual(call("body_list", c_uint32, world, ids, 1), 1)
        self.assertEqual(call("body_name", c_char_p, world, c_uint64(ids[0])), b"crate")
        self.assertTrue(call("body_get_many", c_bool, world, 1, ids, positions, None, None, None))
        self.assertAlmostEqual(positions[0][1], -5, delta=0.05)
        draw = DrawLine(lambda start, end, *_: lines.append(start.contents[1] + end.contents[1]))
        self.assertTrue(call("debug_lines", c_bool, world, 255, draw, None))
        self.assertEqual(len(lines), 12)
        self.assertAlmostEqual(sum(lines) / 24, positions[0][1], places=4)


if __name__ == "__main__":
    unittest.main()
