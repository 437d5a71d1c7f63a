"""keel import, inspect and view, and character files at work in a scene."""
import itertools
import json
import math
import random
import subprocess
import unittest

import picture
from driver import FLOOR, HERO, KEEL, NO_DISPLAY, ROOT, KeelTest, environment, parse


def flattened(value, place=""):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else None
    if members is None:
        return {place: value}
    return {inner: leaf for key, member in members for inner, leaf in flattened(member, f"{place}/{key}").items()}


class AuthoringTest(KeelTest):
    def inspect(self, file):
        return parse(self.keel("inspect", file, "--json").stdout)

    def character(self, **keys):
        (self.folder / "me.json").write_text(json.dumps({"model": str(HERO), **keys}))
        return "me.json"

    def assert_import_reads_back(self, model):
        self.keel("import", model, "--out", "imported.json")
        guessed, read = (flattened({**self.inspect(file), "kind": ""}) for file in [model, "imported.json"])
        self.assertEqual(list(read), list(guessed))
        for place, value in guessed.items():
            self.assertAlmostEqual(read[place], value, delta=0.003, msg=place)  # times are written to a millisecond
        self.assertLess(len((self.folder / "imported.json").read_text().splitlines()), 70)

    def assert_damage_is_survived(self, model, rounds):
        whole, chance, damaged = model.read_bytes(), random.Random(5), self.folder / f"damaged{model.suffix}"
        digits = [at for at, byte in enumerate(whole[:200000]) if 48 <= byte <= 57]
        for turn in range(rounds):
            data = bytearray(whole[:chance.randrange(len(whole))] if turn % 4 == 0 else whole)
            for _ in range(3 if turn % 4 else 0):
                if turn % 4 == 1:
                    data[chance.randrange(len(data))] = chance.randrange(256)
                else:
                    data[chance.choice(digits)] = chance.choice(b"0123456789-")
            damaged.write_bytes(data)
            result = subprocess.run([KEEL, "inspect", damaged, "--json"], capture_output=True,
                                    env=environment({"KEEL_CACHE": self.folder}))
            self.assertIn(result.returncode, [0, 1], f"turn {turn}: {result.stderr}")
            self.assertIn(damaged.name.encode() if result.returncode else b'"states"', result.stderr + result.stdout)


class Authoring(AuthoringTest):
    def test_an_import_reads_back_as_the_guess(self):
        self.assert_import_reads_back(HERO)

    def test_slips_in_an_action_get_warnings(self):
        for keys, words in [({"speed": 2}, '"pace"'),
                            ({"events": {"hit_start": 0.1, "hit_end": 0.5}}, 'no "hit_begin"'),
                            ({"events": {"hit_begin": 0.5, "hit_end": 0.1}}, 'no "hit_begin"'),
                            ({"events": {"hit_begin": [0.1, 0.6], "hit_end": [0.5, 0.9]}}, None)]:
            said = self.keel("inspect", self.character(actions={"slap": {"clip": "wave", **keys}})).stderr
            self.assertEqual("actions.slap" in said and words in said, words is not None, said)

    def test_import_writes_beside_the_model_and_spares_edits(self):
        (self.folder / "art").mkdir()
        (self.folder / "art/my hero.glb").write_bytes(HERO.read_bytes())
        for _ in range(2):
            self.assertIn("hand_r", self.keel("import", "art/my hero.glb").stdout)
        file = self.folder / "art/my hero.json"
        edited = file.read_text().replace('"height": 1.8', '"height": 2.5')
        self.assertIn('"model": "my hero.glb"', edited)
        file.write_text(edited)
        self.refused(["import", "art/my hero.glb"], "my hero.json", "--out")
        self.assertEqual(self.inspect(file)["height"], 2.5)
        self.refused(["import", file], "import takes a glTF")

    def test_the_hero_has_its_own_clip_for_every_state(self):
        hero = self.inspect("hero")
        self.assertEqual({state: clip["clip"] for state, clip in hero["states"].items()},
                         {state: state for state in hero["states"]})
        self.assertEqual(list(hero["actions"]), ["wave", "jab", "kick", "slash"])

    def test_inspect_lists_the_chains_of_spring_bones(self):
        self.assertEqual(self.inspect("hero")["springs"], {})
        self.assertNotIn("Spring", self.keel("inspect", "hero").stdout)
        file = self.character(springs=[{"bones": "forearm_l"}, {"bones": "hand_r", "colliders": []}],
                              spring_colliders=[{"bone": "hips", "radius": 0.2}])
        self.assertEqual(self.inspect(file)["springs"],
                         {"forearm_l": {"bones": 2, "colliders": 1}, "hand_r": {"bones": 1, "colliders": 0}})
        self.assertIn("Spring bones\n  forearm_l: 2 bones, 1 collider\n", self.keel("inspect", file).stdout)

    def test_inspect_checks_what_a_scene_names(self):
        scene = self.scene(bodies=[FLOOR], characters=[{"character": self.character()}])
        self.assertEqual([self.inspect(scene)[key] for key in ["kind", "bodies", "characters"]], ["scene", 1, 1])
        self.character(states={"walk": "wlak"})
        self.refused(["inspect", scene], "scene.json", "me.json:1: states.walk", '"walk"')

    def test_inspect_checks_the_parts_bones_and_pictures_of_a_scene(self):
        (self.folder / "cut.hdr").write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9 +X 9\n")
        (self.folder / "cut.png").write_bytes(b"\x89PNG\r\n\x1a\n")
        hero, hand, paw = str(HERO), {"character": 0, "bone": "hand_r"}, {"character": 0, "bone": "paw"}
        self.inspect(self.scene(characters=[{}], props=[{"model": hero, "part": "head", **hand}], lights=[hand]))
        for keys, *words in [
            ({"props": [{"model": hero}, {"model": hero, "part": "haed"}]}, "props[1]", '"head"'),
            ({"props": [{"model": hero, **paw}]}, "props[0]", '"paw"'),
            ({"lights": [{"positions": [[0, 0, 0]] * 3}, paw]}, "lights[1]", '"paw"'),
            ({"camera": {"position": [0, 0, 1], **paw}}, "camera", '"paw"'),
            ({"emitters": [hand, {"picture": "cut.png"}]}, "emitters[1]", "cut.png"),
            ({"sky": {"picture": "cut.hdr"}}, "sky", "cut.hdr"),
        ]:
            with self.subTest(keys):
                self.refused(["inspect", self.scene(characters=[{}], **keys)], "scene.json", *words)

    def test_a_clip_file_gives_its_clips_to_a_model_with_none(self):
        (self.folder / "bare.glb").write_bytes(HERO.read_bytes().replace(b'"animations"', b'"discarded_"'))
        self.assertEqual(self.inspect("bare.glb")["clips"], [])
        borrowed = flattened(self.inspect(self.character(model="bare.glb", clip_files=[str(HERO)]))["states"])
        for place, value in flattened(self.inspect(HERO)["states"]).items():
            self.assertAlmostEqual(borrowed[place], value, delta=0.003, msg=place)

    def test_wrong_names_get_the_nearest(self):
        for keys, place, nearest in [({"actions": {"greet": "wvae"}}, "actions.greet", "wave"),
                                     ({"affinity": {"spien": "action"}}, "affinity.spien", "spine"),
                                     ({"bones": {"fist": "hnad_l"}}, "bones.fist", "hand_l"),
                                     ({"blends": [{"to": "jgo", "seconds": 1}]}, "blends[0].to", "jog")]:
            self.refused(["inspect", self.character(**keys)], f"me.json:1: {place}", f'"{nearest}"')
        self.refused(["view", "hero", "--clip", "pnuch"], '"punch"')

    def test_a_damaged_model_is_read_or_refused(self):
        self.assert_damage_is_survived(HERO, 16)

    def test_an_action_is_added_by_editing_alone(self):
        script = [{"at": 0.1, "action": "greet"}]
        scene = self.scene(bodies=[FLOOR], characters=[
            {"name": "me", "character": self.character(actions={"greet": "wave"}), "input": script}])
        lines = [line["characters"]["me"] for line in self.trace(scene, 45, "--joints")]
        self.assertEqual(lines[-1]["layers"]["action"], "greet")
        self.assertGreater(lines[-1]["joints"]["hand_r"][1] - lines[0]["joints"]["hand_r"][1], 0.4)

    def test_a_scene_overrides_the_controller_of_a_file_key_by_key(self):
        file = self.character(height=0.9, controller={"jog_speed": 3, "walk_speed": 0.5})
        for gait, speed in [("jog", 3), ("walk", 1)]:
            player = {"name": "me", "player": True, "controller": {"walk_speed": 1},
                      "input": [{"at": 0, "move": [1, 0], "gait": gait}]}
            for own, words in [({"character": file}, []), ({}, ["--character", file])]:
                scene = self.scene(bodies=[FLOOR], characters=[{**player, **own}])
                me = self.trace(scene, 60, "--joints", *words)[-1]["characters"]["me"]
                self.assertAlmostEqual(me["velocity"][0], speed, delta=1e-3)
                self.assertAlmostEqual(me["joints"]["head"][1], 0.75, delta=0.1)

    def test_a_save_outlives_the_action_that_was_playing(self):
        script = [{"at": 0, "move": [1, 0], "action": "greet"}]
        scene = self.scene(bodies=[FLOOR], characters=[
            {"name": "me", "character": self.character(actions={"greet": "wave"}), "input": script}])
        before = self.trace(scene, 30, "--save", "save")[-1]["characters"]["me"]
        self.character()
        after = self.trace(scene, 1, "--restore", "save")[-1]["characters"]["me"]
        self.assertEqual((before["layers"]["action"], after["layers"]["action"]), ("greet", None))
        self.assertAlmostEqual(math.dist(before["position"], after["position"]), 4.5 / 60, delta=0.005)

    def test_a_strip_colours_the_bones_that_an_action_drives(self):
        def frames_with_orange(*words):
            self.keel("view", "hero", "--clip", "walk", *words, "--strip", "strip.png", env=NO_DISPLAY)
            width = picture.size(self.folder / "strip.png")[0]
            return {8 * x // width for row in picture.rows(self.folder / "strip.png") for x in range(width)
                    if row[3 * x:3 * x + 3] == b"\xff\x8a\x2b"}
        self.assertEqual(frames_with_orange(), set())
        self.assertEqual(frames_with_orange("--action", "punch"), set(range(8)))

    def test_the_viewer_plays_each_kind_of_action(self):
        def body(clip, **kind):
            file = self.character(actions={"hop": {"clip": "jump", **kind}})
            self.keel("view", file, "--clip", clip, "--action", "hop", "--time", 0.2, "--screenshot", "view.png",
                      env=NO_DISPLAY)
            width, height = picture.size(self.folder / "view.png")
            rows = itertools.islice(picture.rows(self.folder / "view.png"), height // 5, 2 * height // 5)
            return hash(b"".join(row[3 * (width // 3):] for row in rows))
        # Only an action that drives every bone looks the same over any gait.
        self.assertEqual(body("walk", whole_body=True), body("run", whole_body=True))
        self.assertEqual(len({body("run"), body("run", additive=True), body("run", model_space=True)}), 3)

    def test_the_viewer_shows_an_attachment_in_the_palm_that_it_names(self):
        def middle_of_stick(bone):
            model = {"model": str(ROOT / "tests/scenery/stick.gltf"), "tint": "#ff00ff"}
            file = self.character(attachments=[{"name": "stick", "bone": bone, "model": model, "scale": [3, 0.5, 3]}])
            self.keel("view", file, "--clip", "wave", "--time", 0.7, "--screenshot", "view.png", env=NO_DISPLAY)
            heights = [y for y, row in enumerate(picture.rows(self.folder / "view.png"))
                       for x in range(0, len(row), 12) if min(row[x], row[x + 2]) > 2 * row[x + 1] + 40]
            self.assertGreater(len(heights), 50)
            return sum(heights) / len(heights) / picture.size(self.folder / "view.png")[1]
        # The right hand waves.
        self.assertLess(middle_of_stick("palm_r"), middle_of_stick("palm_l") - 0.15)

    def test_the_manual_s_example_is_good(self):
        example = (ROOT / "docs/authoring.md").read_text().split("```jsonc\n")[1].split("```")[0]
        (self.folder / "example.json").write_text(example)
        (self.folder / "hero.glb").write_bytes(HERO.read_bytes())
        self.assertEqual(self.keel("inspect", "example.json").stderr, "")

    def test_debug_without_a_screenshot_warns(self):
        self.assertIn("--screenshot", self.keel("sim", self.scene(), "--ticks", 0, "--debug").stderr)


if __name__ == "__main__":
    unittest.main()
