"""Attachments in character files and scripts, as the trace and `keel inspect` show them."""
import json
import math
import unittest
from pathlib import Path

from driver import FLOOR, HERO, KeelTest, parse

STICK = str(Path(__file__).parents[1] / "scenery" / "stick.gltf")
SWORD = {"name": "sword", "model": STICK, "bone": "hand.r"}


class Attachments(KeelTest):
    def character(self, *attachments):
        path = self.folder / "armed.json"
        path.write_text(json.dumps({"model": str(HERO), "attachments": attachments}), encoding="utf-8")
        return str(path)

    def test_a_script_drops_takes_and_moves_what_the_trace_lists(self):
        script = [{"at": 0, "move": [1, 0]},
                  {"at": 0.2, "drop": "sword", "move": [0, 0]},
                  {"at": 0.4, "take": "sword", "detach": "hat"},
                  {"at": 0.7, "attach": {"name": "sword", "bone": "head", "offset": [0, 0.3, 0.4]}}]
        scene = self.scene(bodies=[FLOOR], characters=[
            {"name": "knight", "character": self.character(SWORD), "scale": 2, "input": script,
             "attachments": [{"name": "hat", "bone": "head", "light": {"intensity": 3}}]}])
        lines = self.trace(scene, 60, "--joints")
        joints = [line["characters"]["knight"]["joints"] for line in lines]
        for tick in [*range(12), *range(37, 42)]:
            self.assert_near(joints[tick]["sword"], joints[tick]["hand_r"], 1e-5)
        self.assert_near(joints[23]["hat"], joints[23]["head"], 1e-5)
        self.assertNotIn("sword", joints[12])
        self.assertNotIn("hat", joints[24])
        self.assertNotIn("sword", lines[11]["bodies"])
        self.assert_near(lines[12]["bodies"]["sword"]["position"], joints[11]["sword"], 0.15)
        self.assert_near(lines[40]["bodies"]["sword"]["position"], joints[40]["hand_r"], 1e-4)
        self.assertAlmostEqual(math.dist(joints[59]["sword"], joints[59]["head"]), 2 * 0.5, 4)

    def test_inspect_describes_and_checks_them(self):
        described = parse(self.keel("inspect", self.character({**SWORD, "scale": 2}), "--json").stdout)
        self.assertEqual(described["attachments"]["sword"]["bone"], "hand_r")
        self.assert_near(described["attachments"]["sword"]["size"], [0.08, 2, 0.08], 1e-5)
        for entries, words in [([{**SWORD, "bone": "hnd_r"}], 'attachments[0]: bone: there is no bone "hnd_r"'),
                               ([{**SWORD, "model": "lost.glb"}], "lost.glb"),
                               ([SWORD, SWORD], 'two attachments named "sword"'),
                               ([{"model": STICK}], "an attachment needs one"),
                               ([{**SWORD, "light": {"range": -1}}], "attachments[0].light.range")]:
            self.refused(["inspect", self.character(*entries)], "armed.json:1:", words)
        scene = self.scene(characters=[{"input": [{"at": 1, "attach": {**SWORD, "bone": "paw"}}]}])
        self.refused(["inspect", scene], 'input[0].attach: bone: there is no bone "paw"')

    def test_each_character_takes_back_its_own_even_after_a_save(self):
        script = [{"at": 0.05, "drop": "sword"}, {"at": 0.2, "take": "sword"}]
        scene = self.scene(bodies=[FLOOR], characters=[
            {"name": name, "character": self.character(SWORD), "position": [x, 0, 0], "input": script}
            for name, x in [("a", 0), ("b", 5)]])
        self.summary(scene, 6, "--save", "fallen.keel")
        last = self.trace(scene, 24, "--restore", "fallen.keel", "--joints")[-1]
        for name, body in [("a", "sword"), ("b", "sword 2")]:
            self.assert_near(last["bodies"][body]["position"], last["characters"][name]["joints"]["hand_r"], 1e-4)

    def test_a_size_or_a_grip_in_the_wrong_units_is_warned_of_once(self):
        for keys, words in [({"scale": 100}, "the model is 100 m long"), ({"grip": [0, 30, 0]}, "out of reach, 30 m"),
                            ({"scale": 3, "grip": [0, 0.5, 0]}, None)]:
            character = self.character({**SWORD, **keys})
            scene = self.scene(characters=[{"character": character, "position": [x, 0, 0]} for x in (0, 2)])
            for command in [["inspect", character], ["sim", scene, "--ticks", 1]]:
                warnings = [line for line in self.keel(*command).stderr.splitlines() if "attachments[0]" in line]
                self.assertEqual([words in line for line in warnings], [True] if words else [])


if __name__ == "__main__":
    unittest.main()
