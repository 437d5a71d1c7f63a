"""Drawing with no display: sim's screenshot, and the tour."""
import unittest

import picture
from driver import DEMO, FLOOR, NO_DISPLAY, KeelTest, parse


class Pictures(KeelTest):
    def test_the_screenshot_is_of_the_last_tick(self):
        ball = {"shape": {"sphere": 1}, "position": [0, 21, 3], "color": "#ff00ff"}
        scene = self.scene(bodies=[FLOOR, ball], characters=[{"player": True}])
        self.summary(scene, 0, "--screenshot", "first.png", env=NO_DISPLAY)
        self.summary(scene, 150, "--screenshot", "last.png", env=NO_DISPLAY)
        self.assertEqual(picture.magenta_share(self.folder / "first.png"), 0)
        self.assertGreater(picture.magenta_share(self.folder / "last.png"), 0.005)

    def test_a_screenshot_leaves_the_summary_alone(self):
        for ticks in [0, 5]:
            plain, drawn = self.summary(DEMO, ticks), self.summary(DEMO, ticks, "--screenshot", "out.png")
            self.assertEqual({**plain, "ms_per_tick": 0}, {**drawn, "ms_per_tick": 0})

    def test_the_debug_view_changes_the_picture_and_nothing_else(self):
        plain = self.summary(DEMO, 5, "--screenshot", "plain.png")
        debug = self.summary(DEMO, 5, "--screenshot", "debug.png", "--debug")
        self.assertEqual({**plain, "ms_per_tick": 0}, {**debug, "ms_per_tick": 0})
        self.assertNotEqual((self.folder / "plain.png").read_bytes(), (self.folder / "debug.png").read_bytes())

    def test_the_tour_reaches_the_goal_unaided_and_prints_its_pictures(self):
        tour = self.keel("tour", "new/folder/", "--record", "tour.keelplay", env=NO_DISPLAY)
        self.assertNotIn("warning", tour.stderr)
        paths = [self.folder / line for line in tour.stdout.splitlines()]
        self.assertIn(len(paths), range(6, 9))
        self.assertEqual(paths, sorted((self.folder / "new/folder").iterdir()))
        self.assertEqual({picture.size(path) for path in paths}, {(1280, 720)})
        self.assertEqual(len({path.read_bytes() for path in paths}), len(paths))
        self.assertIn(f"hash {parse(self.keel('sim', 'tour.keelplay').stdout)['hash']}", tour.stderr)


if __name__ == "__main__":
    unittest.main()
