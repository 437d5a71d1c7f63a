"""Runs the real executable, named by $KEEL, in a temporary folder."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KEEL = Path(os.environ.get("KEEL", ROOT / "build/keel")).resolve()
HERO = ROOT / "assets/characters/hero.glb"
DEMO = ROOT / "assets/scenes/demo.json"
FLOOR = {"type": "static", "shape": {"box": [100, 1, 100]}, "position": [0, -0.5, 0]}
NO_DISPLAY = {"DISPLAY": None, "WAYLAND_DISPLAY": None}
EXIT_SKIPPED = 77


def parse(text):
    """Reads strict JSON: Python alone would let NaN through."""
    def refuse(word):
        raise ValueError(f"{word} is not JSON")
    return json.loads(text, parse_constant=refuse)


def environment(changes):
    """None unsets a variable. KEEL_ASSETS is unset, so that keel has to find its assets."""
    merged = {**os.environ, "KEEL_ASSETS": None, **(changes or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


class KeelTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def keel(self, *words, status=0, env=None, stdout=subprocess.PIPE):
        result = subprocess.run([KEEL, *map(str, words)], cwd=self.folder, env=environment(env), stdout=stdout,
                                stderr=subprocess.PIPE, encoding="utf-8", timeout=800)
        self.assertEqual(result.returncode, status, f"keel {words}: {result.stderr}")
        return result

    def refused(self, words, *phrases, status=1, env=None):
        """Checks that keel fails, prints no result, and says each phrase. Returns the message."""
        result = self.keel(*words, status=status, env=env)
        self.assertEqual(result.stdout, "")
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)
        return result.stderr

    def scene(self, **keys):
        (self.folder / "scene.json").write_text(json.dumps(keys))
        return "scene.json"

    def summary(self, scene, ticks, *words, env=None):
        return parse(self.keel("sim", scene, "--ticks", ticks, *words, env=env).stdout)

    def trace(self, scene, ticks, *words, env=None):
        self.summary(scene, ticks, "--trace", "trace.jsonl", *words, env=env)
        return [parse(line) for line in (self.folder / "trace.jsonl").read_bytes().decode().split("\n")[:-1]]

    def assert_near(self, actual, expected, tolerance, note=""):
        self.assertEqual(len(actual), len(expected))
        for a, b in zip(actual, expected):
            self.assertAlmostEqual(a, b, delta=tolerance, msg=f"{note} {actual} is not near {expected}")
