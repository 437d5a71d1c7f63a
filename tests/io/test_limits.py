"""Files past the stated limits are refused quickly and in little memory, and a million bodies are within them."""
import json
import os
import resource
import struct
import subprocess
import unittest
import zlib

from driver import KEEL, ROOT, KeelTest, environment, parse

MEMORY_CAP = 256 << 20
CPU_SECONDS_CAP = 10


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_CAP, CPU_SECONDS_CAP))


def png_header(width, height):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
            + chunk(b"IDAT" + zlib.compress(b"")) + chunk(b"IEND"))


class PastTheLimits(KeelTest):
    def says(self, name, content, *phrases, status=1):
        if content is not None:
            (self.folder / name).write_text(content)
        result = subprocess.run([KEEL, "inspect", name], cwd=self.folder, env=environment({}), preexec_fn=cap,
                                capture_output=True, encoding="utf-8", timeout=300)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertLess(len(result.stderr), 20000)
        for phrase in [name, *phrases]:
            self.assertIn(phrase, result.stderr)

    def test_file_size(self):
        for name in ["big.json", "big.atlas", "big.glb"]:
            with open(self.folder / name, "wb") as sparse:
                sparse.truncate((1 << 30) + 1)
            self.says(name, None, "limit of 1 GiB")

    def test_nesting(self):
        self.says("deep.json", '{"bodies":' + "[" * 10**6, "more than 64 deep")
        self.says("deep.gltf", '{"asset":' + "[" * 10**6, "deep")

    def test_bodies_and_joints(self):
        for key in ["bodies", "joints"]:
            self.says("many.json", f'{{"{key}": [{"{}," * (10**7 + 1)}]}}', key, "the limit is 10000000")

    def test_image_size(self):
        (self.folder / "fox.png").write_bytes(png_header(16385, 16384))
        self.says("wide.atlas", "fox.png\nsize: 1, 1\nwalk\nbounds: 0, 0, 1, 1\n", "fox.png", "16385x16384", "to 16384")
        self.says("figure.gltf", (ROOT / "tests/fuzz/inputs/gltf/figure.gltf").read_text(), "16384 a side", status=0)

    def test_a_page_that_would_never_end(self):
        os.mkfifo(self.folder / "pipe.png")
        self.says("pipe.atlas", "pipe.png\nsize: 1, 1\nwalk\nbounds: 0, 0, 1, 1\n", "not a file")

    def test_floods_of_keys_cost_no_more_than_their_length(self):
        count = 200000
        self.says("keys.json", json.dumps({"bodies": [], **{f"key{i}": 0 for i in range(count)}}), "more warnings",
                  status=0)
        self.says("same.json", '{"dog": {"health": 1},' + '"cat": 1,' * count + "}", "duplicate key")
        self.says("keys.atlas", "none.png\n" + "".join(f"key{i}: 0\n" for i in range(count)), "none.png")


class WithinTheLimits(KeelTest):
    def test_a_million_bodies_fall(self):
        bodies = [{"shape": {"sphere": 0.4}, "position": [i % 100 * 2, i // 10000 * 2, i // 100 % 100 * 2]}
                  for i in range(10**6)]
        bodies[-1]["name"] = "last"
        scene = self.scene(bodies=bodies)
        self.assertEqual(parse(self.keel("inspect", scene, "--json").stdout)["bodies"], 10**6)
        self.assert_near(self.trace(scene, 3)[-1]["bodies"]["last"]["velocity"], [0, -0.5, 0], 1e-4)


if __name__ == "__main__":
    unittest.main()
