"""The command and the library read FBX when they have been copied without keel-importer."""
import ctypes
import os
import shutil
import subprocess
import unittest

from driver import KEEL, KeelTest, parse

TETRAHEDRON = """; FBX 7.4.0 project file
FBXHeaderExtension: {
FBXVersion: 7400
}
Objects: {
Model: 1, "Model::rock", "Mesh" {
}
Geometry: 2, "Geometry::", "Mesh" {
Vertices: *12 {
a: 0,0,0,1,0,0,0,2,0,0,0,3
}
PolygonVertexIndex: *12 {
a: 0,2,-2,0,1,-4,0,3,-3,1,2,-4
}
}
}
Connections: {
C: "OO",1,0
C: "OO",2,1
}
"""


class NoImporter(KeelTest):
    def setUp(self):
        super().setUp()
        os.environ["KEEL_CACHE"] = str(self.folder / "cache")
        (self.folder / "rock.fbx").write_text(TETRAHEDRON)

    def test_the_command(self):
        copy = shutil.copy(KEEL, self.folder)
        result = subprocess.run([copy, "inspect", "rock.fbx", "--json"], cwd=self.folder, capture_output=True)
        self.assertEqual(parse(result.stdout)["bounds"], [[0, 0, 0], [1, 2, 3]], result.stderr)

    def test_the_library(self):
        # The copy is not executable, as in a Debian package.
        library = ctypes.CDLL(str(shutil.copyfile(os.environ["KEEL_LIBRARY"], self.folder / "libkeel.so")))
        library.keel_last_error.restype = ctypes.c_char_p
        library.keel_session_start.restype = ctypes.c_void_p

        class Level(ctypes.Structure):
            _fields_ = [("size", ctypes.c_uint32), ("state_size", ctypes.c_uint32), ("name", ctypes.c_char_p),
                        ("scene", ctypes.c_char_p)]

        # The second model ends the load before any kernel is needed.
        (self.folder / "broken.fbx").write_text(TETRAHEDRON[:200])
        scene = self.scene(bodies=[{"shape": {"hull": "rock.fbx"}}, {"shape": {"hull": "broken.fbx"}}])
        level = Level(ctypes.sizeof(Level), scene=bytes(self.folder / scene))
        self.assertIsNone(library.keel_session_start(ctypes.byref(level)))
        self.assertIn(b"broken.fbx: it is damaged or unsupported", library.keel_last_error())
        self.assertEqual(len(list((self.folder / "cache/models").iterdir())), 1)


if __name__ == "__main__":
    unittest.main()
