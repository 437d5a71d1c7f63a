"""The models under $KEEL_SAMPLES as characters, with no editing."""
import os
import statistics
import sys
import unittest
from pathlib import Path

from driver import EXIT_SKIPPED, FLOOR
from test_authoring import AuthoringTest

MODELS = Path(os.environ.get("KEEL_SAMPLES", "")).resolve() / "models"
PLAYERS = ["kaykit_knight/Knight.glb", "quaternius_robot/robot.glb", "quaternius_man/Male_Casual.fbx", "fox/Fox.glb",
           "kenney_character/character.glb"]


class Samples(AuthoringTest):
    def perform(self, model, script, ticks, *bodies):
        scene = self.scene(bodies=[FLOOR, *bodies], characters=[{"name": "me", "character": model, "input": script}])
        return self.trace(scene, ticks, "--joints")

    def test_every_import_reads_back_as_the_guess(self):
        for poses in sorted(MODELS.glob("*/*.poses.json")):
            with self.subTest(poses.name):
                self.assert_import_reads_back(str(poses).removesuffix(".poses.json"))

    def test_damaged_fbx_and_collada_are_read_or_refused(self):
        for model in ["maya_kenney/maya_anim_pivot_rotate_7700_ascii.fbx", "ozz_biped/walk.fbx",
                      "thinmatrix_cowboy/model.dae"]:
            with self.subTest(model):
                self.assert_damage_is_survived(MODELS / model, 16)

    def test_a_clip_from_another_file_moves_the_mesh_as_it_moves_its_own_bones(self):
        file = self.character(model=str(MODELS / "ozz_biped/arnaud.fbx"),
                              clip_files=[str(MODELS / "ozz_biped/walk.fbx")])
        walk, own = (self.inspect(each) for each in [file, MODELS / "ozz_biped/walk.fbx"])
        self.assertEqual(walk["states"]["walk"]["clip"], "walk")
        self.assertAlmostEqual(*(each["states"]["walk"]["speed"] / each["scale"] for each in [walk, own]), delta=3)
        lines = self.perform(file, [{"at": 0, "move": [0, 1], "gait": "walk"}], 150)[60:]
        left, right = (leg[2] for leg in walk["ik"]["legs"])
        poses = [line["characters"]["me"]["joints"] for line in lines]
        leads = [joints[left][2] - joints[right][2] for joints in poses]
        self.assertGreater(min(max(leads), -min(leads)), 0.4)

    def test_each_one_s_punch_moves_a_crate(self):
        crate = {"name": "crate", "shape": {"box": [2, 1.8, 0.7]}, "density": 10}
        for model in PLAYERS:
            with self.subTest(model):
                near = 2.1 if "fox" in model else 0.72  # the fox is as tall as a man, and so is long
                lines = self.perform(str(MODELS / model), [{"at": 0.5, "action": "punch"}], 100,
                                     {**crate, "position": [0, 0.9, near]})
                self.assertAlmostEqual(lines[29]["bodies"]["crate"]["position"][2], near, delta=0.01)
                self.assertGreater(lines[-1]["bodies"]["crate"]["position"][2], near + 0.2)

    def test_a_planted_foot_does_not_drift_at_a_walk(self):
        """These clips push their feet back unevenly, so only the mean over the stance can be held to nothing."""
        for model, foot in zip(PLAYERS, ["toes.l", "Foot.L", "Foot.L", "b_LeftFoot02_018"]):
            with self.subTest(model):
                lines = self.perform(str(MODELS / model), [{"at": 0, "move": [0, 1], "gait": "walk"}], 300)[60:]
                path = [line["characters"]["me"]["joints"][foot] for line in lines]
                planted = min(at[1] for at in path) + 0.015
                drift = statistics.mean(60 * (b[2] - a[2]) for a, b in zip(path, path[1:]) if max(a[1], b[1]) < planted)
                self.assertLess(abs(drift), 0.15 * 1.5)


if __name__ == "__main__":
    if not os.environ.get("KEEL_SAMPLES"):
        sys.exit(EXIT_SKIPPED)
    unittest.main()
