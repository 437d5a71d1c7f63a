"""keel sim --save and --restore, through separate processes."""
import unittest
from pathlib import Path

from driver import FLOOR, KeelTest

EVERY_KEY = Path(__file__).with_name("every_key.json")


class SaveAndRestore(KeelTest):
    def assert_goes_on_exactly(self, scene, before, after):
        """Returns the trace of the run that was never stopped."""
        whole = self.trace(scene, before + after, "--every", 10)
        self.summary(scene, before, "--save", "world.save")
        self.assertEqual(self.trace(scene, after, "--every", 10, "--restore", "world.save"), whole[before // 10:])
        self.assertEqual(self.summary(scene, after, "--restore", "world.save")["hash"],
                         self.summary(scene, before + after)["hash"])
        return whole

    def test_a_collapse_with_sleeping_and_removed_bodies(self):
        crate = {"shape": {"box": [1, 1, 1]}}
        tower = [{**crate, "name": f"crate{i}", "position": [0.2 * i, 0.5 + i, 0.05 * i]} for i in range(10)]
        tower[1]["remove_at"] = 0.5
        scene = self.scene(bodies=[FLOOR, {**crate, "name": "sleeper", "position": [-20, 0.5, 0]}, *tower])
        at_save = self.assert_goes_on_exactly(scene, 80, 400)[7]["bodies"]
        self.assertTrue(at_save["sleeper"]["asleep"])
        self.assertNotIn("crate1", at_save)
        self.assertLess(at_save["crate9"]["velocity"][1], -1)

    def test_scripts_joints_events_and_queries(self):
        whole = self.assert_goes_on_exactly(EVERY_KEY, 120, 60)
        later = [(event["type"], event["joint"], *event["bodies"]) for line in whole[12:] for event in line["events"]]
        self.assertIn(("break", "joints[1]", "bob"), later)
        self.assertIn(("end", None, "bodies[0]", "bodies[12]"), later)
        self.assertIn("late", whole[-1]["bodies"])

    def test_two_dimensions(self):
        self.assert_goes_on_exactly("workshop2d", 90, 60)

    def test_a_save_can_replace_the_one_that_it_came_from(self):
        self.summary(EVERY_KEY, 5, "--save", "world.save")
        self.summary(EVERY_KEY, 5, "--restore", "world.save", "--save", "world.save")
        self.assertEqual(self.summary(EVERY_KEY, 0, "--restore", "world.save")["hash"],
                         self.summary(EVERY_KEY, 10)["hash"])

    def test_bad_files_are_refused(self):
        run = ["sim", self.scene(bodies=[FLOOR]), "--ticks", 1]
        self.refused([*run, "--restore", "absent.save"], "absent.save")
        self.refused([*run, "--restore", "scene.json"], "scene.json")
        self.refused([*run, "--save", "absent/world.save"], "absent/world.save")


if __name__ == "__main__":
    unittest.main()
