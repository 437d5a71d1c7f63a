"""Scripted characters, seen through the trace."""
import math
import unittest

from driver import DEMO, FLOOR, HERO, KeelTest, parse


class Character(KeelTest):
    def perform(self, script, ticks, *words, bodies=()):
        scene = self.scene(bodies=[FLOOR, *bodies], characters=[{"name": "hero", "player": True, "input": script}])
        self.lines = self.trace(scene, ticks, *words)
        return [line["characters"]["hero"] for line in self.lines]

    def test_jog(self):
        hero = self.perform([{"at": 0.5, "move": [1, 0]}], 120)
        self.assertEqual(hero[29]["layers"], {"idle": "stand", "locomotion": None, "action": None, "look": None})
        self.assert_near(hero[29]["velocity"], [0, 0, 0], 1e-4)
        self.assertGreater(hero[30]["velocity"][0], 0)
        self.assert_near(hero[-1]["velocity"], [4.5, 0, 0], 1e-3)
        self.assertAlmostEqual(hero[119]["position"][0] - hero[59]["position"][0], 4.5, delta=1e-2)
        self.assertEqual(hero[-1]["layers"]["locomotion"], "jog")
        self.assertTrue(all(state["grounded"] for state in hero))
        self.assertNotIn("joints", hero[-1])

    def test_events_and_a_ragdoll_are_in_the_trace(self):
        ann = {"name": "ann", "heading": 90, "controller": {"hulls": True},
               "input": [{"at": 0, "action": "punch"}, {"at": 0.1, "action": None}, {"at": 0.8, "move": [0, 1]}]}
        bob = {"name": "bob", "position": [0.8, 0, 0],
               "input": [{"at": 1, "ragdoll": True}, {"at": 2, "jump": False}, {"at": 3, "ragdoll": False}]}
        lines = self.trace(self.scene(bodies=[FLOOR], characters=[ann, bob]), 190)
        events = [(event["type"], event["name"], event["victim"], event["foot"])
                  for line in lines for event in line["events"] if event["character"] == "ann"]
        self.assertEqual(events[:5], [("clip", "hit_begin", None, None), ("strike", "punch", "bob", None),
                                      ("clip", "hit_end", None, None), ("clip", "footstep", None, "right"),
                                      ("clip", "footstep", None, "left")])
        states = [line["characters"]["bob"] for line in lines]
        self.assertEqual([state["ragdoll"] for state in states], [False] * 60 + [True] * 120 + [False] * 10)
        self.assertEqual(states[-1]["layers"]["locomotion"], "get_up")

    def test_a_tap_jumps_one_metre_and_falls_freely(self):
        hero = self.perform([{"at": 0.5, "jump": True}, {"at": 0.501, "jump": False}], 120)
        heights = [state["position"][1] - hero[29]["position"][1] for state in hero]
        self.assertAlmostEqual(max(heights), 1, delta=0.02)
        apex = heights.index(max(heights))
        falling = [state for state in hero[apex:] if not state["grounded"]]
        self.assertAlmostEqual(len(falling) / 60, math.sqrt(2 / 10), delta=2 / 60)
        self.assertEqual([state["layers"]["locomotion"] for state in (hero[34], hero[35], falling[-1])],
                         ["wind_up", "rise", "fall"])
        self.assertAlmostEqual(heights[-1], 0, delta=0.005)

    def test_a_punch_while_jogging_leaves_the_legs_alone(self):
        jog = [{"at": 0, "move": [0, 1]}]
        plain = self.perform(jog, 80, "--joints")[-1]
        punching = self.perform(jog + [{"at": 1, "action": "punch"}], 80, "--joints")[-1]
        self.assertEqual((punching["layers"]["locomotion"], punching["layers"]["action"]), ("jog", "punch"))
        moved = {name: math.dist(at, plain["joints"][name]) for name, at in punching["joints"].items()}
        self.assertLess(max(distance for name, distance in moved.items() if "foot" in name), 1e-5)
        self.assertGreater(max(distance for name, distance in moved.items() if "hand" in name), 0.1)
        self.assert_near(plain["joints"]["head"], [0, 1.5, plain["position"][2]], 0.3)

    def test_a_punch_knocks_a_crate_away(self):
        crate = {"name": "crate", "shape": {"box": [0.7, 1.8, 0.7]}, "position": [0, 0.9, 0.9], "density": 35}
        self.perform([{"at": 1, "action": "punch"}, {"at": 1.1, "action": None}], 180, bodies=[crate])
        self.assertAlmostEqual(self.lines[59]["bodies"]["crate"]["position"][2], 0.9, delta=0.01)
        self.assertGreater(self.lines[-1]["bodies"]["crate"]["position"][2], 1.9)

    def test_jogging_and_punching_straight_ahead_fells_the_demos_pyramid(self):
        script = '"input": [{"at": 0, "move": [0, 1], "action": "punch"}], "player"'
        text = DEMO.read_text().replace('"player"', script).replace('"../', f'"{DEMO.parent}/../')
        (self.folder / "demo.json").write_text(text)
        lines = self.trace("demo.json", 420, "--every", 60)
        first, last = (line["bodies"]["crate9"]["position"][1] for line in (lines[0], lines[-1]))
        self.assertGreater(first - last, 1)

    def test_unnamed_characters_and_their_joints(self):
        scene = self.scene(bodies=[FLOOR], characters=[{"name": "first"}, {"position": [5, 0, 0]}])
        characters = self.trace(scene, 1, "--joints")[0]["characters"]
        self.assertEqual(list(characters), ["first", "characters[1]"])
        joints = characters["characters[1]"]["joints"]
        self.assertEqual(list(joints), list(parse(self.keel("pose", HERO).stdout)["joints"]))
        self.assertAlmostEqual(joints["head"][0], 5, delta=0.2)

    def test_character_replaces_the_players_model_or_adds_a_player(self):
        (self.folder / "other.glb").write_bytes(HERO.read_bytes().replace(b'"head"', b'"HEAD"'))
        for characters, names in [([{"name": "npc"}, {"name": "me", "player": True}], ["npc", "me"]),
                                  ([{"name": "npc"}], ["npc", "characters[1]"])]:
            scene = self.scene(bodies=[FLOOR], characters=characters)
            traced = self.trace(scene, 1, "--joints", "--character", "other.glb")[0]["characters"]
            self.assertEqual(list(traced), names)
            self.assertEqual(["HEAD" in traced[name]["joints"] for name in names], [False, True])


if __name__ == "__main__":
    unittest.main()
