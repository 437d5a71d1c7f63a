"""Retargeting as a user meets it: VRM and BVH files, the "humanoid" key, the hero's clips, the cache and the errors."""
import json
import math
import os
import struct
import unittest
from pathlib import Path

import picture
from driver import FLOOR, HERO, NO_DISPLAY, KeelTest, parse

SAMPLES = os.environ.get("KEEL_SAMPLES")
VRM_NAMES = {"hips": "hips", "spine": "spine", "chest": "chest", "neck": "neck", "head": "head"}
for vrm_name, own in [("Shoulder", "shoulder"), ("UpperArm", "upper_arm"), ("LowerArm", "forearm"), ("Hand", "hand"),
                      ("UpperLeg", "thigh"), ("LowerLeg", "shin"), ("Foot", "foot")]:
    VRM_NAMES.update({f"left{vrm_name}": f"{own}_l", f"right{vrm_name}": f"{own}_r"})


def bvh(heading, with_arms=True):
    """A T-posed figure in inches that heads away from (50, 20), raising its left thigh and lowering its left arm."""
    def joint(name, offset, *children):
        end = "".join(children) or "End Site\n{\nOFFSET 0 0 0\n}\n"
        return f"JOINT {name}\n{{\nOFFSET {offset}\nCHANNELS 3 Zrotation Xrotation Yrotation\n{end}}}\n"

    def leg(side, x):
        foot = joint(f"{side}Ankle", "0 -17 0", joint(f"{side}Toe", "0 -3 5"))
        return joint(f"{side}Hip", f"{x} 0 0", joint(f"{side}Knee", "0 -17 0", foot))

    def arm(side, x):
        hand = joint(f"{side}Wrist", f"{10 * x} 0 0")
        return joint(f"{side}Shoulder", f"{7 * x} 12 0", joint(f"{side}Elbow", f"{11 * x} 0 0", hand))

    arms = [arm("Left", 1), arm("Right", -1)] if with_arms else []
    body = leg("Left", 4) + leg("Right", -4) + joint("Chest", "0 8 0", *arms, joint("Head", "0 16 0"))
    rows = []
    for frame in range(31):
        angles = [0.0] * (3 * body.count("JOINT"))
        angles[1] = -2 * frame
        angles[27] = -2 * frame if with_arms else 0
        way = math.radians(heading)
        place = [50 + 2 * frame * math.sin(way), 37.7, 20 + 2 * frame * math.cos(way)]
        rows.append(" ".join(map(str, [*place, 0, 0, heading, *angles])))
    return ("HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
            "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
            f"{body}}}\nMOTION\nFrames: 31\nFrame Time: 0.0333333\n" + "\n".join(rows) + "\n")


class RetargetingTest(KeelTest):
    def inspect(self, file, env=None):
        return parse(self.keel("inspect", file, "--json", env=env).stdout)

    def character(self, **keys):
        (self.folder / "me.json").write_text(json.dumps(keys))
        return "me.json"

    def edited_hero(self, name, edit=None):
        """The hero with no clips, after `edit` has changed its document."""
        whole = HERO.read_bytes()
        size = struct.unpack_from("<I", whole, 12)[0]
        document = json.loads(whole[20:20 + size])
        clips = document.pop("animations")
        if edit:
            edit(document, clips)
        text = json.dumps(document).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I", len(text)) + b"JSON" + text + whole[20 + size:]
        (self.folder / name).write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(chunks)) + chunks)
        return name

    def follow(self, file, line, ticks):
        scene = self.scene(bodies=[FLOOR], characters=[{"name": "a", "character": file, "input": [line]}])
        return [row["characters"]["a"] for row in self.trace(scene, ticks, "--joints")]

    def joints(self, file, clip, time):
        return self.follow(file, {"at": 0, "action": clip}, round(60 * time))[-1]["joints"]

    def test_a_humanoid_with_no_clips_or_a_still_one_plays_the_heros(self):
        def add_still_clips(document, clips):
            keys = next(clip for clip in clips if clip["name"] == "idle")
            still = [channel for channel in keys["channels"]
                     if document["accessors"][keys["samplers"][channel["sampler"]]["input"]]["count"] <= 2]
            document["animations"] = [{**keys, "name": name, "channels": still} for name in ["Idle", "mixamo.com"]]

        for file in [self.edited_hero("bare.glb"), self.edited_hero("still.glb", add_still_clips)]:
            states = self.inspect(file, env={"KEEL_ASSETS": self.folder})["states"]  # the clips are built in
            for name, expected in self.inspect(HERO)["states"].items():
                if expected and expected["origin"] == "chosen":
                    self.assertEqual((states[name]["origin"], states[name]["clip"]), ("hero", f"hero:{name}"))
                    self.assertAlmostEqual(states[name]["speed"], expected["speed"], delta=0.02 * expected["speed"])
        actions = self.inspect(self.character(model="bare.glb", actions={"wave": {}}))["actions"]
        self.assertEqual(actions["wave"]["clip"], "hero:wave")

    def test_a_lone_clip_is_the_walk_only_if_it_walks_forwards(self):
        for name, origin in [("walk", "chosen"), ("walk_left", "hero"), ("walk_back", "hero"), ("wave", "hero")]:
            def keep_one(document, clips):
                document["animations"] = [{**clip, "name": "Take 001"} for clip in clips if clip["name"] == name]

            found = self.inspect(self.edited_hero("lone.glb", keep_one))
            self.assertEqual((found["states"]["walk"]["origin"], found["facing"]), (origin, "+z"), name)

    def test_a_vrm_is_mapped_as_it_says(self):
        for version in range(2):
            def make_vrm(document, _):
                index = {node["name"]: i for i, node in enumerate(document["nodes"])}
                bones = {name: {"node": index[own]} for name, own in VRM_NAMES.items()}
                bones = bones if version else [{"bone": name, **bone} for name, bone in bones.items()]
                extension = ["VRM", "VRMC_vrm"][version]
                document.update(extensions={extension: {"humanoid": {"humanBones": bones}}}, extensionsUsed=[extension])
                for node in document["nodes"]:
                    node["name"] = "骨" + node["name"][::-1]

            result = self.keel("inspect", self.edited_hero("me.vrm", make_vrm), "--json")
            self.assertEqual(result.stderr, "")
            found = {bone: node for bone, node in parse(result.stdout)["humanoid"].items() if node}
            self.assertEqual(found, {own: "骨" + own[::-1] for own in VRM_NAMES.values()})  # a guess would add the toes
            self.assertIn("by the file's own map", self.keel("inspect", "me.vrm").stdout)

    def test_a_capture_moves_the_model_as_it_moves_whichever_way_it_heads(self):
        for heading, text in [(0, bvh(0)), (130, "\ufeff" + bvh(130).replace("\n", "\r\n"))]:
            (self.folder / "take.bvh").write_text(text, encoding="utf-8")
            held = {"clip": "take", "start": 1, "end": 1, "duration": 2, "whole_body": True}
            file = self.character(model=str(HERO), clip_files=["take.bvh"], states={"walk": "take"}, ik={"feet": False},
                                  actions={"pose": held})
            travel = 0.85 * (60 / 34 + math.sin(math.pi / 3) / 2)  # of the mean foot, on the hero's legs
            self.assertAlmostEqual(self.inspect(file)["states"]["walk"]["speed"], travel, delta=0.05, msg=heading)
            at = self.joints(file, "pose", 0.6)
            for start, end, expected in [("thigh_l", "shin_l", [0, -0.5, 0.866]), ("thigh_r", "shin_r", [0, -1, 0]),
                                         ("upper_arm_l", "hand_l", [0.5, -0.866, 0]),
                                         ("upper_arm_r", "hand_r", [-1, 0, 0])]:
                length = math.dist(at[start], at[end])
                self.assert_near([(b - a) / length for a, b in zip(at[start], at[end])], expected, 0.04, end)
            self.assertAlmostEqual(at["foot_r"][1], 0.09, delta=0.02)

    def test_a_capture_may_have_spaces_in_its_names_but_its_frames_must_fit_its_header(self):
        take, text = self.folder / "take.bvh", bvh(0)
        take.write_text(text.replace("JOINT Left", "JOINT Bip01 Left ").replace("End Site", "End site"))
        self.assertEqual(self.inspect("take.bvh")["humanoid"]["shin_l"], "Bip01_Left_Knee")
        lines = text.splitlines()
        for wrong, cause in [(text.replace("Frames: 31", "Frames: 0"), '"Frames:" is 0'),
                             (text.replace(lines[-32], "Frame Time: 0"), '"Frame Time:" must be more than 0'),
                             (text.replace(lines[-32], "Frame Time: -0.03"), '"Frame Time:" must be more than 0'),
                             ("\n".join(lines[:-31] + [row + " 0 0 0" for row in lines[-31:]]),
                              "57 values, but its joints have 54 channels")]:
            take.write_text(wrong)
            self.refused(["inspect", "take.bvh"], "take.bvh", cause)
        take.write_text(text.replace("Frames: 31", "Frames: 20"))
        self.assertIn('it has 31 frames, but "Frames:" is 20', self.keel("inspect", "take.bvh").stderr)

    def test_arms_may_be_named_as_legs_but_not_as_front_legs(self):
        for prefix, is_humanoid in [("", True), ("front_", False)]:
            def rename_arms(document, _):
                for node in document["nodes"]:
                    for arm, leg in [("upper_arm", "thigh"), ("forearm", "shin"), ("hand", "foot")]:
                        if node["name"].startswith(arm):
                            node["name"] = f"{prefix}{node['name'].replace(arm, leg)}.001"

            found = self.inspect(self.edited_hero("odd.glb", rename_arms))["humanoid"]
            self.assertEqual(found and [found["hand_r"], found["foot_r"]],
                             ["foot_r.001", "foot_r"] if is_humanoid else None)

    def test_a_weapon_at_the_root_goes_with_the_hand_that_it_is_in(self):
        def add_props(document, _):
            nodes = document["nodes"]
            mesh = {"attributes": {"POSITION": document["meshes"][0]["primitives"][0]["attributes"]["POSITION"]}}
            document["meshes"].append({"primitives": [{**document["meshes"][0]["primitives"][0], **mesh}]})
            for name, place in [("club", [-0.45, 0.9, 0.05]), ("stool", [0, 0.2, -1])]:
                document["scenes"][0]["nodes"].append(len(nodes))
                document["skins"].append({"joints": [len(nodes)]})
                nodes.append({"name": name, "translation": place, "children": [len(nodes) + 1]})
                nodes.append({"name": f"{name}_part", "mesh": len(document["meshes"]) - 1, "scale": [0.1] * 3})

        rows = self.follow(self.edited_hero("armed.glb", add_props), {"at": 0, "action": "punch"}, 15)
        for name, moves in [("club", True), ("stool", False)]:
            gaps = [math.dist(row["joints"][name], row["joints"]["hand_r"]) for row in rows]
            self.assertEqual(max(gaps) - min(gaps) < 0.002, moves, name)

    def test_a_strip_shows_a_hero_clip_and_follows_a_wandering_one(self):
        rows = bvh(0).splitlines()
        for frame in range(31):  # it goes 8 m to one side, and comes back
            values = rows[frame - 31].split()
            rows[frame - 31] = " ".join([str(50 + 20 * min(frame, 30 - frame)), *values[1:]])
        (self.folder / "take.bvh").write_text("\n".join(rows) + "\n")
        file = self.character(model=self.edited_hero("bare.glb"), clip_files=["take.bvh"])
        for clip in ["take", "hero:slash"]:
            self.keel("view", file, "--clip", clip, "--strip", "strip.png", env=NO_DISPLAY)
            width = picture.size(self.folder / "strip.png")[0]
            with_bones = {8 * x // width for row in list(picture.rows(self.folder / "strip.png"))[100:300:4]
                          for x in range(width) if row[3 * x:3 * x + 3] == b"\x35\xd0\xff"}
            self.assertEqual(with_bones, set(range(8)), clip)

    def test_a_character_file_corrects_the_map(self):
        bare = self.edited_hero("bare.glb")
        found = self.inspect(self.character(model=bare, humanoid={"head": "neck", "toe.L": None}))["humanoid"]
        self.assertEqual([found[bone] for bone in ["head", "neck", "toe_l", "toe_r"]], ["neck", None, None, "toe_r"])
        crossed = self.character(model=bare, humanoid={"hand_l": "hand_r", "hand_r": "hand_l"})
        self.assertIn('the left arm, "upper_arm_r", is on the other side', self.keel("inspect", crossed).stderr)
        for bones, words in [({"hnad_l": "hand_l"}, ["humanoid.hnad_l", '"hand_l"']),
                             ({"hand_l": "hnad_l"}, ["humanoid.hand_l", '"hand_l"']),
                             ({"head": "neck", "neck": "neck"}, ["already the head"]),
                             ({"thigh_r": None}, ["no bones were found for thigh_r"])]:
            self.refused(["inspect", self.character(model=bare, humanoid=bones)], "me.json:1", *words)

    def test_what_cannot_be_retargeted_or_animated_is_said(self):
        (self.folder / "legs.bvh").write_text(bvh(0, with_arms=False))
        self.refused(["inspect", self.character(model=str(HERO), clip_files=["legs.bvh"])], "me.json:1: clip_files[0]",
                     "legs.bvh", "no bones were found for upper_arm_l, upper_arm_r", '"LeftKnee"')
        (self.folder / "cut.bvh").write_text(bvh(0)[:-900])
        self.refused(["inspect", self.character(model=str(HERO), clip_files=["cut.bvh"])], "cut.bvh", ": line ")
        creature = self.character(model=self.edited_hero("bare.glb"), humanoid=False)
        scene = self.scene(bodies=[FLOOR], characters=[{"character": creature, "position": [x, 0, 0]} for x in [0, 2]])
        self.assertEqual(self.keel("sim", scene, "--ticks", 1).stderr.count("me.json will glide"), 1)

    def test_the_result_is_cached_and_a_damaged_entry_is_replaced(self):
        env, bare = {"KEEL_CACHE": self.folder / "cache"}, self.edited_hero("bare.glb")
        first = self.inspect(bare, env)
        entry = max((self.folder / "cache/clips").iterdir(), key=lambda path: path.stat().st_size)
        whole, written = entry.read_bytes(), entry.stat().st_ino
        self.assertEqual((self.inspect(bare, env), entry.stat().st_ino), (first, written))
        entry.write_bytes(whole[:5000] + bytes(8) + whole[5100:])
        self.assertEqual((self.inspect(bare, env), entry.read_bytes()), (first, whole))

    @unittest.skipUnless(SAMPLES, "KEEL_SAMPLES is not set")
    def test_a_jump_clip_adds_no_lift_of_its_own(self):
        model = str(Path(SAMPLES or "") / "characters/triceratops/Triceratops.fbx")
        rows, root = self.follow(model, {"at": 0.5, "jump": True}, 90), self.inspect(model)["bones"]["root"]
        above = [row["joints"][root][1] - row["position"][1] for row in rows]
        self.assertGreater(max(row["position"][1] for row in rows), 0.9)
        self.assertLess(max(above) - above[20], 0.15)


if __name__ == "__main__":
    unittest.main()
