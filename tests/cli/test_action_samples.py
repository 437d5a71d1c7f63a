"""Actions on the models under $KEEL_SAMPLES: the limbs that their clips swing, sword combos, and a scene's cues."""
import itertools
import math
import os
import sys
import unittest
from pathlib import Path

from driver import EXIT_SKIPPED, FLOOR, HERO, ROOT
from test_authoring import AuthoringTest

SAMPLES = Path(os.environ.get("KEEL_SAMPLES", "")).resolve()
KNIGHT = SAMPLES / "models/kaykit_knight/Knight.glb"
LIBRARY = SAMPLES / "characters/quaternius_library/AnimationLibrary_Godot_Standard.gltf"
SPARES = ["2H_Sword", "1H_Sword_Offhand", "Badge_Shield", "Rectangle_Shield", "Round_Shield", "Spike_Shield"]


def taps(action, *times):
    return [{"at": time + lag, "action": name} for time in times for lag, name in [(0, action), (0.05, None)]]


def runs(trace, layer):
    names = (line["characters"]["me"]["layers"][layer] for line in trace)
    return [name for name, _ in itertools.groupby(names)]


def strikes(trace):
    return [event["name"] for line in trace for event in line["events"] if event["type"] == "strike"]


class ActionSamples(AuthoringTest):
    def perform(self, script, ticks, *bodies, **keys):
        me = {"name": "me", "character": "me.json", "input": script, **keys}
        return self.trace(self.scene(bodies=[FLOOR, *bodies], characters=[me]), ticks, "--joints")

    def test_the_swung_limb_is_found_without_the_help_of_the_action_s_name(self):
        for model, limbs in [
            (KNIGHT, {"1H_Melee_Attack_Chop": ["hand.r"], "1H_Melee_Attack_Stab": ["hand.r"],
                      "Block_Attack": ["hand.l"], "Unarmed_Melee_Attack_Kick": ["foot.r"],
                      "2H_Melee_Attack_Chop": ["hand.l", "hand.r"], "2H_Melee_Attack_Slice": ["hand.l", "hand.r"],
                      "Dualwield_Melee_Attack_Stab": ["hand.l", "hand.r"], "Unarmed_Melee_Attack_Punch_A": ["hand.r"],
                      "Dualwield_Melee_Attack_Chop": ["hand.l", "hand.r"],
                      "Dualwield_Melee_Attack_Slice": ["hand.l", "hand.r"]}),
            (SAMPLES / "models/quaternius_man/Male_Casual.fbx", {"Man_SwordSlash": ["Palm.R"]}),
            (HERO, {"jab": ["hand_l"], "punch": ["hand_r"], "slash": ["hand_r"]}),
            (LIBRARY, {"Punch_Jab": ["DEF-hand.L"], "Punch_Cross": ["DEF-hand.R"], "Sword_Attack": ["DEF-hand.R"]}),
            (SAMPLES / "characters/triceratops/Triceratops.fbx", {"Triceratops_Attack": ["Head"]}),
        ]:
            actions = {str(number): {"clip": clip, "strikes": True} for number, clip in enumerate(limbs)}
            found = self.inspect(self.character(model=str(model), actions=actions))["strikes"]
            self.assertEqual({clip: sorted(found[str(number)]) for number, clip in enumerate(limbs)}, limbs)

    def test_a_flurry_uses_each_sword_s_boxes_for_all_of_its_blows(self):
        events = {"hit_begin": [0.1, 0.3, 0.5, 0.7], "hit_end": [0.25, 0.45, 0.65, 0.85]}
        file = self.character(model=str(KNIGHT), hidden=[name for name in SPARES if name != "1H_Sword_Offhand"],
                              actions={"flurry": {"clip": "Dualwield_Melee_Attack_Slice", "events": events}})
        self.assertEqual(sorted(self.inspect(file)["strikes"]["flurry"]),
                         ["1H_Sword", "1H_Sword_Offhand", "hand.l", "hand.r"])

    def test_a_jab_from_a_guard_strikes_only_once_it_is_on_its_way(self):
        found = self.inspect(self.character(model=str(HERO), actions={"jab": {"strikes": True}}))["actions"]["jab"]
        self.assert_near([event["time"] for event in found["events"]], [0.09, 0.19], 0.035)  # as docs/hero.md has it

    def test_a_left_jab_lands_where_only_the_left_fist_goes(self):
        jab = {"clip": "Punch_Jab", "events": {"hit_begin": 0.1, "hit_end": 0.3}}
        self.character(model=str(LIBRARY), actions={"left_jab": jab})
        free = self.perform(taps("left_jab", 0.1), 40)
        fist = max((line["characters"]["me"]["joints"]["DEF-hand.L"] for line in free), key=lambda at: at[2])
        pad = {"type": "static", "shape": {"sphere": 0.08}, "position": [fist[0], fist[1], fist[2] + 0.1]}
        for hulls in [False, True]:
            trace = self.perform(taps("left_jab", 0.1), 40, pad, controller={"hulls": hulls})
            self.assertEqual(strikes(trace), ["left_jab"])

    def test_a_tail_strikes_behind(self):
        swish = {"clip": "Triceratops_Attack", "strikes": "tail", "events": {"hit_begin": 0.3, "hit_end": 0.6}}
        self.character(model=str(SAMPLES / "characters/triceratops/Triceratops.fbx"), actions={"swish": swish})
        free = self.perform(taps("swish", 0), 40)
        tip = max((line["characters"]["me"]["joints"]["Tail5"] for line in free), key=lambda at: at[1])
        ball = {"name": "ball", "shape": {"sphere": 0.1}, "position": tip, "gravity_scale": 0}
        trace = self.perform(taps("swish", 0), 45, ball)
        self.assertEqual(strikes(trace), ["swish"])
        self.assertLess(trace[-1]["bodies"]["ball"]["velocity"][2], -5)

    def assert_combo_lands_by_the_blade(self, model, clips, hand, armed, unarmed):
        names = ["one", "two", "three"]
        actions = {name: {"clip": clip, "strikes": True, "lock": True, "whole_body": True}
                   for name, clip in zip(names, clips)}
        for name, following in zip(names, names[1:]):
            actions[name]["combo"] = following
        script = [*taps("one", 0.1, 0.3, 0.8), {"at": 0.1, "move": [1, 0]}, {"at": 1.5, "move": [0, 0]}]
        self.character(model=str(model), actions=actions, **unarmed)
        free = self.perform(script, 200)
        self.assertEqual(runs(free, "action"), [None, *names, None])
        self.assertLess(math.hypot(*free[-1]["characters"]["me"]["position"]), 0.02)
        reach = max(line["characters"]["me"]["joints"][hand][2] for line in free)
        wall = {"type": "static", "shape": {"box": [4, 4, 0.01]}, "position": [0, 2, reach + 0.3]}
        self.assertEqual(strikes(self.perform(script, 200, wall)), [])
        self.character(model=str(model), actions=actions, **armed)
        self.assertEqual(strikes(self.perform(script, 200, wall)), names)

    def test_the_knight_s_own_sword_makes_a_combo(self):
        clips = [f"1H_Melee_Attack_{name}" for name in ["Slice_Diagonal", "Slice_Horizontal", "Chop"]]
        self.assert_combo_lands_by_the_blade(KNIGHT, clips, "hand.r", {"hidden": SPARES}, {})

    def test_an_attached_sword_makes_a_combo_on_the_library(self):
        sword = {"name": "sword", "model": str(ROOT / "tests/scenery/stick.gltf"), "rotation": [90, 0, 0]}
        self.assert_combo_lands_by_the_blade(LIBRARY, ["Sword_Attack", "slash", "Sword_Attack"], "DEF-hand.R",
                                             {"attachments": [sword]}, {})

    def test_a_scene_s_cues_show_in_the_trace(self):
        self.character(model=str(KNIGHT), idle_states={"guard": "Blocking"}, locomotion_states={"climb": "climb"},
                       reactions={"blocked": "Block_Hit"})
        trace = self.perform([{"at": 0.1, "idle_state": "guard", "react": "blocked"},
                              {"at": 0.2, "locomotion_state": "climb"},
                              {"at": 0.5, "idle_state": None, "locomotion_state": None},
                              {"at": 1.5, "gait": "walk"}], 100)
        self.assertEqual(runs(trace, "idle"), ["stand", "guard", "stand"])
        self.assertEqual(runs(trace, "locomotion"), [None, "climb", None])
        reactions = (line["characters"]["me"].get("reaction") for line in trace)
        self.assertEqual([name for name, _ in itertools.groupby(reactions)], [None, "blocked", None])


if __name__ == "__main__":
    if not KNIGHT.is_file():
        sys.exit(EXIT_SKIPPED)
    unittest.main()
