"""Sprites through the keel command: packing, scene keys, the trace, and the shipped meadow."""
import json
import shutil
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from driver import ROOT, KeelTest, parse  # noqa: E402

FROG = ROOT / "assets/images/npc/frog/frog.atlas"
ART = str(ROOT / "assets/images/meadow/meadow.atlas")
TYPES = str(ROOT / "assets/configs/npcs.json")
MEADOW = ROOT / "assets/scenes/meadow.json"


class Commands(KeelTest):
    def test_frames_survive_unpack_pack_and_unpack(self):
        self.keel("unpack", FROG, "frames")
        self.keel("pack", "frames", "new/frog.atlas", "--mirror")
        self.keel("unpack", "new/frog.atlas", "again")
        animations = parse(self.keel("inspect", "new/frog.atlas", "--json").stdout)["animations"]
        walks = sorted((self.folder / "frames").glob("walk_*.png"))
        self.assertEqual([frame["index"] for frame in animations["walk_left"]], list(range(1, len(walks) + 1)))
        self.assertEqual(animations["default"][0]["index"], -1)
        for frame in walks:
            self.assertEqual(frame.read_bytes(),
                             (self.folder / "again" / frame.name.replace("walk", "walk_right")).read_bytes())

    def test_an_npc_finds_animations_that_have_capitals(self):
        self.keel("unpack", FROG, "frames")
        for frame in (self.folder / "frames").glob("*_*.png"):
            frame.rename(frame.with_name(frame.name.capitalize()))
        self.keel("pack", "frames", "images/npc/dog/dog.atlas", "--mirror")
        (self.folder / "npcs.json").write_text('{"dog": {"tasks": {"straightWander": {}}}}')
        scene = self.scene(dimensions=2, gravity=[0, 0], npc_types="npcs.json", npcs=[{"type": "dog", "name": "dog"}])
        self.assertRegex(self.trace(scene, 10)[-1]["npcs"]["dog"]["animation"], "^Walk_(left|right)$")

    def test_types_can_share_an_atlas_by_folder(self):
        self.keel("unpack", FROG, "frames/toad")
        self.keel("unpack", FROG, "frames")
        self.keel("pack", "frames", "all.atlas")
        (self.folder / "npcs.json").write_text('{"toad": {"atlas": "all.atlas"}, "newt": {"atlas": "all.atlas"}}')
        toad, newt = self.keel("inspect", "npcs.json").stdout.split("newt:")
        self.assertRegex(toad, "walk +toad/walk")
        self.assertRegex(newt, "walk +walk")

    def test_a_file_of_skeletal_types_is_known_as_one(self):
        (self.folder / "npcs.json").write_text('{"guard": {"character": "hero"}}')
        self.assertEqual(parse(self.keel("inspect", "npcs.json", "--json").stdout)["kind"], "npcs")

    def test_bad_scenes_name_the_key_and_the_cause(self):
        tiles = {"legend": {"#": "crate"}, "rows": ["#"]}
        crate = {"shape": {"box": [1, 1]}, "sprite": "crate"}
        shutil.copy(FROG, self.folder)
        for keys, *words in [
            ({"atlases": ["frog.atlas"]}, "atlases[0]", "frog.atlas:2", "frog.png"),
            ({"atlases": [], "sprites": ["tree"]}, "sprites[0]", "needs an atlas"),
            ({"sprites": ["tre"]}, "sprites[0]", 'the nearest name is "tree"'),
            ({"sprites": [{"animation": "tree", "layer": 0.5}]}, "sprites[0].layer", "whole number"),
            ({"sprites": [{"animation": "tree", "scale": 0}]}, "sprites[0].scale", "must be from"),
            ({"sprites": [{"animation": "tree", "tint": "red"}]}, "sprites[0].tint", "#rrggbbaa"),
            ({"sprites": [{"animation": "tree", "atlas": "x"}]}, "sprites[0].atlas", "no atlas is named"),
            ({"bodies": [{**crate, "add_at": 1}]}, "bodies[0].sprite", "add_at"),
            ({"tile_maps": [{**tiles, "rows": ["#?"]}]}, "tile_maps[0].rows", "row 1 and column 2"),
            ({"tile_maps": [{**tiles, "legend": {"#": {"animation": "crate", "pick": "edges"}}}]}, "16 frames"),
            ({"dimensions": 3, "tile_maps": [tiles]}, "tile_maps[0]", '"dimensions": 2'),
            ({"pixel_camera": {"low": [5, 0]}}, "pixel_camera", "left of low"),
            ({"npcs": [{"type": "fox"}]}, "npcs[0].type", "npc_types"),
            ({"npc_types": TYPES, "npcs": [{"type": "fax"}]}, "npcs[0].type", 'the nearest is "fox"'),
        ]:
            with self.subTest(keys):
                scene = self.scene(**{"dimensions": 2, "atlases": [ART], **keys})
                self.refused(["inspect", scene], "scene.json:1", *words)

    def test_a_missing_animation_is_warned_of_once(self):
        (self.folder / "npcs.json").write_text(json.dumps({"a": {"atlas": str(FROG), "animations": [{"name": "fly"}]}}))
        scene = self.scene(npc_types="npcs.json", atlases=[{"file": ART, "animations": [{"name": "dig"}]}])
        warnings = self.keel("sim", scene, "--ticks", 1).stderr
        self.assertEqual([warnings.count('"fly"'), warnings.count('"dig"')], [1, 1])

    def test_the_hero_crosses_the_meadow(self):
        text = MEADOW.read_text().replace('"../', f'"{ROOT}/assets/')
        jumps = [{"at": at + 0.5 * part, "jump": not part} for at in range(2, 40) for part in (0, 1)]
        script = json.dumps([{"at": 0, "move": 1, "action": "punch"}, *jumps])
        (self.folder / "level.json").write_text(text.replace('"player": true,', f'"player": true, "input": {script},'))
        lines = self.trace("level.json", 2400, "--every", 10)
        heroes = [line["characters"]["hero"] for line in lines]
        self.assertGreater(max(hero["position"][0] for hero in heroes), 75)
        self.assertLessEqual({"jog", "rise"}, {hero["layers"]["locomotion"] for hero in heroes})
        self.assertLessEqual({"wander", "chase"}, {line["npcs"].get("fox1", {}).get("task") for line in lines})
        self.assertLessEqual({"walk", "run", "hurt"}, {event["name"] for line in lines for event in line["npc_events"]})
        self.assertGreater(min(npc["position"][1] for line in lines for npc in line["npcs"].values()), -3.1)

    def test_the_meadow_loads_without_a_warning_and_reads_once_a_tick(self):
        result = self.keel("sim", "meadow", "--ticks", 60)
        self.assertNotIn("warning", result.stderr)
        self.assertEqual(parse(result.stdout)["blocking_reads_per_tick"], 1)


if __name__ == "__main__":
    unittest.main()
