"""keel pose against poses that other programs computed, for the models under $KEEL_SAMPLES."""
import json
import os
import sys
import unittest
from pathlib import Path

from driver import EXIT_SKIPPED, KeelTest, parse

SUFFIX = ".poses.json"
TOLERANCE = 2e-4  # of the model's largest extent


class Samples(KeelTest):
    def test_one_pose_of_each_model(self):
        files = sorted(Path(os.environ["KEEL_SAMPLES"]).resolve().glob(f"**/*{SUFFIX}"))
        self.assertTrue(files)
        for file in files:
            with self.subTest(file.name):
                self.check(str(file).removesuffix(SUFFIX), json.loads(file.read_text()))

    def check(self, model, poses):
        samples = [sample for sample in poses["samples"] if sample.get("on_frame", True)]
        sample = samples[len(samples) // 2]
        corners = poses.get("rest_bounds") or sample["joints"].values()
        tolerance = TOLERANCE * max(max(axis) - min(axis) for axis in zip(*corners))
        tolerance *= 25 if "SamplerType_01" in model else 1  # its rotations are bytes
        pose = parse(self.keel("pose", model, "--clip", sample["clip_index"], "--time", sample["time"]).stdout)
        for name, expected in sample["joints"].items():
            self.assert_near(pose["joints"][name], expected, tolerance, name)
        self.assert_near(sum(pose["bounds"] or [], []), sum(sample["bounds"] or [], []), tolerance, "bounds")


if __name__ == "__main__":
    if not os.environ.get("KEEL_SAMPLES"):
        sys.exit(EXIT_SKIPPED)
    unittest.main()
