"""Saves after a move, in another install, and after a patch to their scene."""
import base64
import copy
import json
import os
import random
import shutil
import struct
import unittest

from driver import FLOOR, HERO, ROOT, KeelTest

RELEASE = ROOT / "tests/release/data"


def crate(x, **keys):
    return {"shape": {"box": [1, 1, 1]}, "position": [x, 0.5, 0], **keys}


def level():
    """Its script has yet to act on each kind of thing at tick 30."""
    return {
        "bodies": [{**FLOOR, "name": "floor"}, crate(-4, name="doomed", remove_at=0.75), crate(-8, remove_at=0.9),
                   crate(-12, name="slider", velocity=[0, 0, 3], friction=0), crate(-16, add_at=0.2, remove_at=0.8),
                   crate(-20, name="late", add_at=0.7), crate(20, type="static"),
                   {**crate(8, name="bob"), "position": [8, 5, 0]}, {**crate(12, name="arm"), "position": [12, 5, 0]}],
        "joints": [{"type": "hinge", "bodies": [None, "bob"], "anchor": [7, 5, 0]},
                   {"type": "hinge", "bodies": [None, "arm"], "anchor": [11, 5, 0]}],
        "characters": [{"name": "runner", "character": None, "player": True, "position": [0, 0, 4],
                        "input": [{"at": 0.6, "move": [1, 0]}]},
                       {"name": "idler", "character": None, "position": [0, 0, -4]}]}


class Moves(KeelTest):
    def setUp(self):
        super().setUp()
        self.top = self.folder
        shutil.copytree(RELEASE, self.top / "old/data")

    def move(self, working_folder):
        (self.top / "old").rename(self.top / "new name")
        self.folder = self.top / working_folder

    def test_a_save_follows_its_scene(self):
        self.summary("old/data/scene2d.json", 30, "--save", "world.save")
        expected = self.summary("old/data/scene2d.json", 50)["hash"]
        self.move("new name")
        self.assertEqual(self.summary("data/scene2d.json", 20, "--restore", "../world.save")["hash"], expected)
        (self.folder / "data/dummy.json").unlink()
        self.refused(["sim", "data/scene2d.json", "--ticks", 1, "--restore", "../world.save"], "dummy.json")

    def test_a_save_follows_the_asset_folder(self):
        shutil.copytree(ROOT / "assets", self.top / "old/assets")
        first = {"KEEL_ASSETS": self.top / "old/assets"}
        model = self.top / "old/assets/characters/hero.json"
        self.summary("meadow", 10, "--character", model, "--save", "world.save", env=first)
        expected = self.summary("meadow", 10, "--restore", "world.save", env=first)["hash"]
        shutil.rmtree(self.top / "old")
        self.assertEqual(self.summary("meadow", 10, "--restore", "world.save")["hash"], expected)

    def test_the_releases_save_finds_the_files_that_the_scene_names(self):
        self.folder = self.top / "old/data"
        expected = self.summary("scene2d.json", 5, "--restore", "world2d.keelsave")["hash"]
        self.move(".")
        shutil.move(self.top / "new name/data/world2d.keelsave", self.top)
        self.assertEqual(self.summary("new name/data/scene2d.json", 5, "--restore", "world2d.keelsave")["hash"],
                         expected)


class Patches(KeelTest):
    def save(self, scene):
        self.summary(self.scene(**scene), 30, "--save", "world.save")

    def restored(self, scene, ticks=40):
        return self.trace(self.scene(**scene), ticks, "--restore", "world.save")

    def assert_refused(self, scene, *phrases, save="world.save"):
        self.refused(["sim", scene, "--ticks", 1, "--restore", save], *phrases)

    def test_any_order_of_a_scenes_things_plays_on_exactly(self):
        self.save(level())
        expected = self.restored(level())[-1]
        self.assertEqual(set(expected["bodies"]), {"floor", "slider", "late", "bob", "arm"})
        self.assertGreater(expected["characters"]["runner"]["position"][0], 0.5)
        for seed in range(4):
            scene = level()
            for things in scene.values():
                random.Random(seed).shuffle(things)
            actual = self.restored(scene)[-1]
            self.assertEqual((actual["bodies"], actual["characters"]), (expected["bodies"], expected["characters"]))

    def test_added_things_appear_and_removed_ones_go(self):
        self.save(level())
        expected = self.restored(level())[-1]
        scene = level()
        del scene["bodies"][7], scene["joints"][0], scene["characters"][1]
        scene["bodies"][:0] = [{**crate(30, name="new"), "position": [30, 5, 0]},
                               crate(34, name="overdue", add_at=0.1), crate(38, name="expired", remove_at=0.1),
                               crate(42, name="lift", type="kinematic", path={"points": [[42, 10.5, 0]], "speed": 3})]
        scene["joints"].append({"type": "weld", "bodies": [None, "new"], "anchor": [30, 5, 0]})
        scene["characters"].insert(0, {"name": "newcomer", "character": None, "position": [0, 0, 9],
                                       "input": [{"at": 0, "move": [-1, 0]}]})
        trace = self.restored(scene)
        bodies, characters = trace[-1]["bodies"], trace[-1]["characters"]
        self.assertEqual(set(bodies), {"floor", "slider", "late", "arm", "new", "overdue", "lift"})
        self.assertEqual(set(characters), {"runner", "newcomer"})
        self.assert_near(bodies["new"]["position"], [30, 5, 0], 0.01)
        self.assert_near(bodies["lift"]["position"], [42, 0.5 + 3 * 70 / 60, 0], 0.01)
        self.assertLess(characters["newcomer"]["position"][0], -0.5)
        for name in "slider", "arm":
            self.assert_near(bodies[name]["position"], expected["bodies"][name]["position"], 1e-3)
        # A save of the patched world is one of the patched scene.
        self.summary("scene.json", 10, "--restore", "world.save", "--save", "second.save")
        result = self.keel("sim", "scene.json", "--ticks", 30, "--restore", "second.save")
        self.assertEqual(result.stderr, "")
        self.assertEqual(json.loads(result.stdout)["hash"],
                         self.summary("scene.json", 40, "--restore", "world.save")["hash"])

    def test_static_things_follow_the_scene_and_moving_ones_the_save(self):
        scene = level()
        scene["bodies"] += [crate(30, type="static"), {**crate(30, name="perched"), "position": [30, 1.5, 0]}]
        self.save(scene)
        scene["bodies"][0]["position"] = [0, -1.5, 0]
        scene["bodies"][3]["position"][0] = -40
        scene["bodies"][-2]["position"][0] = 35
        bodies = self.restored(scene, 90)[-1]["bodies"]
        self.assert_near(bodies["perched"]["position"], [30, -0.5, 0], 0.02)
        self.assertAlmostEqual(bodies["slider"]["position"][0], -12, delta=0.01)

    def test_a_tile_map_and_npcs_are_patched_in_two_dimensions(self):
        shutil.copytree(RELEASE, self.folder, dirs_exist_ok=True)
        scene = json.loads((RELEASE / "scene2d.json").read_text())
        scene["bodies"].append({"name": "perched", "shape": {"box": [0.4, 0.4]}, "position": [6.75, 3.2]})
        self.save(scene)
        self.assertGreater(self.restored(scene, 60)[-1]["bodies"]["perched"]["position"][1], 3)
        scene["tile_maps"][0]["rows"][-1] = "       #"
        scene["npcs"][0] = {"name": "recruit", "type": "blob", "position": [36, 0]}
        last = self.restored(scene, 60)[-1]
        self.assertLess(last["bodies"]["perched"]["position"][1], 2)
        self.assertEqual(set(last["npcs"]), {"recruit", "walker", "corpse", "sentry"})

    def test_what_cannot_be_matched_is_refused_by_name(self):
        self.save(level())
        scene = level()
        scene["characters"][0]["name"] = "sprinter"
        self.assert_refused(self.scene(**scene), '"runner" cannot be matched')
        scene = level()
        scene["joints"].append({"name": "tether", "type": "weld", "bodies": [None, "slider"]})
        self.assert_refused(self.scene(**scene), '"tether" cannot be matched')

    def test_a_save_of_another_scene_is_refused(self):
        self.save(level())
        shutil.copy(self.folder / "scene.json", self.folder / "renamed.json")
        self.summary("renamed.json", 1, "--restore", "world.save")
        second = copy.deepcopy(level())
        second["bodies"][1]["position"][0] = 3
        (self.folder / "level2.json").write_text(json.dumps(second))
        for other in "level2.json", "workshop", self.scene(bodies=[{**FLOOR, "name": "floor"}, crate(0, name="other")]):
            self.assert_refused(other, "another scene")

    def test_the_releases_save_is_matched_by_name_or_refused(self):
        shutil.copytree(RELEASE, self.folder, dirs_exist_ok=True)
        scene = json.loads((RELEASE / "scene2d.json").read_text())
        bodies = scene["bodies"]
        bodies[0], bodies[1] = {**bodies[1], "remove_at": 2}, bodies[0]
        last = self.trace(self.scene(**scene), 100, "--restore", "world2d.keelsave")[-1]["bodies"]
        self.assertEqual(("floor" in last, "box" in last), (True, False))
        bodies[0]["name"] = "carton"
        self.assert_refused(self.scene(**scene), '"carton" cannot be matched', save="world2d.keelsave")
        self.assert_refused("workshop2d", "another scene", save="world2d.keelsave")


def yard(rise=0.0):
    """At rest, so a patched save should come to what the patched scene does."""
    bodies = [{**FLOOR, "name": "floor"}, crate(0, name="a"), crate(3, name="b"), crate(10, name="wall", type="static")]
    return {"bodies": [raised(body, rise) for body in bodies]}


def raised(thing, rise):
    x, y, z = thing["position"]
    return {**thing, "position": [x, y + rise, z]}


class Edits(KeelTest):
    def assert_as_if_new(self, before, after, tolerance=0.03):
        self.summary(self.scene(**before), 30, "--save", "world.save")
        actual = self.trace(self.scene(**after), 60, "--restore", "world.save")[-1]
        expected = self.trace("scene.json", 90)[-1]
        for kind in "bodies", "characters":
            self.assertEqual(set(actual.get(kind, ())), set(expected.get(kind, ())))
            for name, thing in expected.get(kind, {}).items():
                self.assert_near(actual[kind][name]["position"], thing["position"], tolerance, name)
        return actual

    def test_layers_are_matched_by_name(self):
        before = yard()
        before["bodies"][0]["layers"], before["bodies"][3]["layers"] = "ground", "walls"
        before["bodies"] += [crate(-4, name="late", add_at=0.7, collides_with=["ground"]),
                             raised(crate(10, name="ghost", layers="ghosts", collides_with=["ground"]), 0.1)]
        before["characters"] = [{"name": "walker", "character": None, "position": [7, 0, 0],
                                 "roles": {"ground": ["ground"]}, "input": [{"at": 0.6, "move": [1, 0]}]}]
        before["filters"] = [{"layers": ["walls", "ghosts"], "no_collision": True}]
        for seed in range(3):
            after = copy.deepcopy(before)
            after["bodies"] += [crate(-8, name="new", layers="debris", collides_with=["ground"])]
            random.Random(seed).shuffle(after["bodies"])
            self.assertGreater(self.assert_as_if_new(before, after)["bodies"]["late"]["position"][1], 0.45)
        after = yard()
        after["bodies"][0]["layers"] = "ground"
        after["bodies"].append(crate(-4, name="new", collides_with=["ground"]))
        self.assert_as_if_new(yard(), after)

    def test_a_body_takes_a_new_type_or_path(self):
        rise = {"type": "kinematic", "path": {"points": [[10, 5, 0]]}}
        kinds = [{}, rise, {"type": "kinematic"},
                 {"type": "kinematic", "changes": [{"at": 1, "move_to": {"position": [10, 4, 0]}}]},
                 {"changes": [{"at": 0.1, "type": "kinematic"}, {"at": 1, "move_to": {"position": [10, 3, 0]}}]},
                 {**rise, "position": [12, 0.5, 0]}, {"type": "dynamic", "position": [10, 2, 0]}]
        for pair in (0, 1), (1, 2), (0, 3), (0, 4), (1, 5), (1, 0), (1, 6):
            scenes = yard(), yard()
            for scene, kind in zip(scenes, pair):
                scene["bodies"][3].update(kinds[kind])
            with self.subTest(pair):
                self.assert_as_if_new(*scenes)

    def test_an_edited_joint_is_made_again(self):
        before, after = yard(), yard()
        for scene in before, after:
            scene["bodies"][1]["position"] = [0, 5, 0]
            scene["joints"] = [{"name": "j", "type": "weld", "bodies": ["a", "wall"], "anchor": [0, 5, 0]}]
        after["bodies"][3]["position"][1] = 3
        self.assert_as_if_new(before, after)
        after["joints"][0].update(type="hinge", changes=[{"at": 1, "motor": {"speed": 90, "force": 1e5}}])
        self.assertGreater(max(map(abs, self.assert_as_if_new(before, after)["bodies"]["a"]["angular_velocity"])), 1)

    def test_things_follow_a_level_that_is_raised(self):
        for is_named in True, False:
            scenes = yard(), yard(2)
            for scene, rise in zip(scenes, (0, 2)):
                scene["bodies"][2].update(velocity=[0, 0, 3], friction=0)
                scene["characters"] = [{"name": "walker", "character": None, "position": [-5, rise, 0],
                                        "input": [{"at": 0, "move": [-1, 0]}, {"at": 0.2, "move": [0, 0]}]}]
                if not is_named:
                    del scene["bodies"][0]["name"], scene["bodies"][3]["name"]
            self.assert_as_if_new(*scenes)
        after = yard()
        after["bodies"][1]["position"] = [-6, 0.5, 2]
        self.assert_as_if_new(yard(), after)

    def test_an_edited_model_changes_the_collision(self):
        def write_ground(y):
            data = base64.b64encode(struct.pack("<9f", -20, y, -20, 0, y, 20, 20, y, -20)).decode()
            (self.folder / "ground.gltf").write_text(json.dumps({
                "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                               "min": [-20, y, -20], "max": [20, y, 20]}],
                "bufferViews": [{"buffer": 0, "byteLength": 36}],
                "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64," + data}]}))
        scene = self.scene(bodies=[{"type": "static", "shape": {"mesh": "ground.gltf"}}, crate(3, name="a")])
        write_ground(0)
        self.summary(scene, 30, "--save", "world.save")
        write_ground(-1)
        last = self.trace(scene, 60, "--restore", "world.save")[-1]
        self.assertAlmostEqual(last["bodies"]["a"]["position"][1], -0.5, delta=0.03)

    def test_nudged_scenery_and_a_renamed_file_are_the_same_scene(self):
        def field(rise):
            scenery = [crate(2 * i + 4, type="static") for i in range(10)] + [FLOOR]
            return {"bodies": [crate(0, name="a")] + [raised(body, rise) for body in scenery]}
        self.assert_as_if_new(field(0), field(0.01))
        restore = ["--ticks", 1, "--restore", "world.save"]
        other = field(0)
        for i, body in enumerate(other["bodies"][1:-1]):
            body["position"] = [-i * i, 0.5, 7]
        self.refused(["sim", self.scene(**other), *restore], "changed too much", "2 of the save's 12")
        grown, edited = field(0), field(0)
        grown["bodies"].append(crate(-4))
        del edited["bodies"][1]
        (self.folder / "grown.json").write_text(json.dumps(grown))
        (self.folder / "edited.json").write_text(json.dumps(edited))
        self.keel("sim", "grown.json", *restore)
        self.refused(["sim", "edited.json", *restore], "another scene")
        (self.folder / "scene.json").unlink()
        self.keel("sim", "edited.json", *restore)

    def test_the_releases_save_opens_in_a_scene_that_has_grown(self):
        shutil.copytree(RELEASE, self.folder, dirs_exist_ok=True)
        scene = json.loads((RELEASE / "scene2d.json").read_text())
        scene["bodies"] += [{"name": f"new{i}", "shape": {"box": [1, 1]}, "position": [2 * i, 30]} for i in range(40)]
        restore = ["sim", "scene.json", "--ticks", 1, "--restore", "world2d.keelsave"]
        self.scene(**scene)
        self.assertIn("this save lacks", self.keel(*restore).stderr)
        scene["bodies"][0].update(type="kinematic", changes=[{"at": 9, "move_to": {"position": [0, 1]}}])
        self.scene(**scene)
        self.refused(restore, '"floor" cannot be matched')

    def test_a_renamed_model_is_found_and_a_pipe_is_refused(self):
        def cast(model):
            return self.scene(**yard(), characters=[{"name": "p", "character": model, "position": [-4, 0, 0]}])
        shutil.copy(HERO, self.folder / "old.glb")
        self.summary(cast("old.glb"), 5, "--save", "world.save")
        expected = self.summary("scene.json", 10)["hash"]
        (self.folder / "old.glb").rename(self.folder / "new.glb")
        self.assertEqual(self.summary(cast("new.glb"), 5, "--restore", "world.save")["hash"], expected)
        self.summary("scene.json", 1, "--save", "world.save")
        (self.folder / "new.glb").unlink()
        os.mkfifo(self.folder / "new.glb")
        self.refused(["sim", cast(None), "--ticks", 1, "--restore", "world.save"], "new.glb", "not a regular file")


if __name__ == "__main__":
    unittest.main()
