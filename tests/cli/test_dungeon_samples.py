"""A torch-lit room from the dungeon kit under $KEEL_SAMPLES, in a scene file alone."""
import os
import shutil
import sys
import unittest
from pathlib import Path

import picture
from driver import EXIT_SKIPPED, NO_DISPLAY, KeelTest

DOORWAY, DOOR = "kit/wall_doorway.glb", "wall_doorway_door"


def fixed(model, shape, *position):
    return {"type": "static", "model": model, "shape": shape, "position": position}


def room(has_door):
    """The floor's top is at 0.05, and the wall's face at z = -1.5. The doorway is at x = 0."""
    return {
        "camera": {"position": [0, 2, 7], "look_at": [0, 2, 0], "fov": 40},
        "sky": {"sun": None, "ambient": "#101018", "color": "#0000ff"},
        "lights": [{"position": [-4, 2.8, -0.8], "color": "#ffb060", "intensity": 30, "range": 4}],
        "props": [{"model": "kit/torch_mounted.glb", "position": [-4, 2, -1.5]},
                  {"model": "kit/pillar.glb", "position": [4, 0, 0]}],
        "bodies": [
            *(fixed("kit/floor_tile_large.glb", "box", x, 0, z) for x in (-4, 0, 4) for z in (0, -4)),
            *(fixed("kit/wall.glb", "mesh", x, 0, -2) for x in (-4, 4)),
            fixed({"model": DOORWAY, "parts": {DOOR: False}}, "mesh", 0, 0, -2),
            *[fixed({"model": DOORWAY, "part": DOOR}, "box", -0.82, 0, -2)] * has_door,
            {"name": "barrel", "model": "kit/barrel_small.glb", "shape": "hull", "position": [4, 0.3, 0]},
            {"name": "ball", "shape": {"sphere": 0.1}, "position": [0, 1.5, 0], "velocity": [0, 0, -4],
             "gravity_scale": 0},
        ],
    }


class Dungeon(KeelTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(Path(os.environ["KEEL_SAMPLES"]) / "levels/kaykit_dungeon", self.folder / "kit")

    def play(self, has_door):
        """Returns the bodies after a second, and a function that gives the mean colour round a point of the wall."""
        bodies = self.trace(self.scene(**room(has_door)), 60, "--screenshot", "room.png", env=NO_DISPLAY)[-1]["bodies"]
        rows = list(picture.rows(self.folder / "room.png"))
        pixels_per_metre = len(rows) / (2 * 8.5 * 0.364)

        def color_at(x, y):
            column = round(len(rows[0]) / 6 + x * pixels_per_metre)
            row = round(len(rows) / 2 - (y - 2) * pixels_per_metre)
            patch = [line[3 * column - 30:3 * column + 30] for line in rows[row - 10:row + 10]]
            return [sum(sum(line[channel::3]) for line in patch) / 400 for channel in range(3)]
        return bodies, color_at

    def test_the_room_is_lit_by_its_torch_and_its_door_is_a_part(self):
        bodies, color_at = self.play(has_door=False)
        self.assert_near(bodies["barrel"]["position"], [4, 0.05, 0], 0.02, "it stands on the floor, inside a prop")
        self.assertLess(bodies["ball"]["position"][2], -3.9)
        self.assert_near(color_at(0.4, 2.2), [0, 0, 255], 8, "the sky shows through the doorway")
        lit, dark = color_at(-3, 2.8), color_at(2.5, 2.8)
        self.assertGreater(lit[0], 3 * dark[0] + 40)
        self.assertGreater(lit[0], 1.2 * lit[2])
        bodies, color_at = self.play(has_door=True)
        self.assertGreater(bodies["ball"]["position"][2], -1.6)
        self.assertLess(color_at(0.4, 2.2)[2], 60)


if __name__ == "__main__":
    if not os.environ.get("KEEL_SAMPLES"):
        sys.exit(EXIT_SKIPPED)
    unittest.main()
