"""What a scene's paths, surfaces, filters, roles and scales do to characters, as the trace shows it."""
import unittest

from driver import FLOOR, KeelTest

EAST = [{"at": 0, "move": [1, 0]}]
RADIUS, SKIN = 0.3, 0.01


def mover(name, *position, **keys):
    return {"name": name, "character": None, "position": position, **keys}


def block(size, *position, **keys):
    return {"type": "static", "shape": {"box": size}, "position": position, **keys}


def lift(name, x, **path):
    return block([2, 0.2, 2], x, 1, 0, name=name, type="kinematic", path=path)


def track(lines, kind, name, axis):
    return [line[kind][name]["position"][axis] for line in lines]


class Paths(KeelTest):
    def test_a_lift_goes_waits_and_returns_with_its_rider(self):
        scene = self.scene(bodies=[lift("lift", 0, points=[[0, 3, 0]], speed=2, wait=0.5)],
                           characters=[mover("ann", 0, 1.1, 0)])
        lines = self.trace(scene, 180, "--every", 15)
        heights = track(lines, "bodies", "lift", 1)
        self.assert_near(heights, [1, 1, 1.5, 2, 2.5, 3, 3, 3, 2.5, 2, 1.5, 1], 0.01)
        self.assert_near(track(lines, "characters", "ann", 1), [y + 0.1 for y in heights], 0.02)

    def test_a_loop_goes_round_and_easing_starts_gently(self):
        scene = self.scene(bodies=[lift("round", 0, points=[[3, 1, 0], [3, 1, 4]], speed=4, loop=True),
                                   lift("eased", 20, points=[[24, 1, 0]], speed=4, ease=True)])
        lines = self.trace(scene, 180)
        for tick, place in [(45, [3, 1, 0]), (105, [3, 1, 4]), (150, [1.2, 1, 1.6]), (180, [0, 1, 0])]:
            self.assert_near(lines[tick - 1]["bodies"]["round"]["position"], place, 0.01)
        eased = track(lines, "bodies", "eased", 0)
        self.assertLess(eased[0] - 20, 0.1 * 4 / 60)
        self.assertAlmostEqual(max(eased), 24, delta=0.01)


class Surfaces(KeelTest):
    def test_a_pad_launches_to_the_height_of_its_speed(self):
        scene = self.scene(bodies=[block([2, 1, 2], 0, -0.5, 0, surface={"launch": [0, 10, 0]})],
                           characters=[mover("ann", 0, 0, 0)])
        self.assertAlmostEqual(max(track(self.trace(scene, 90), "characters", "ann", 1)), 5, delta=0.15)

    def test_a_jump_passes_a_one_way_shelf_and_lands_on_it(self):
        jump = {"controller": {"jump_height": 2.6}, "input": [{"at": 0.1, "jump": True}, {"at": 0.15, "jump": False}]}
        scene = self.scene(bodies=[FLOOR, block([2, 0.2, 2], 0, 2.1, 0, surface={"one_way": True}),
                                   block([2, 0.2, 2], 5, 2.1, 0)],
                           characters=[mover("ann", 0, 0, 0, **jump), mover("bob", 5, 0, 0, **jump)])
        last = self.trace(scene, 120, "--every", 120)[0]["characters"]
        self.assert_near([last["ann"]["position"][1], last["bob"]["position"][1]], [2.2, 0], 0.02)


class Walls(KeelTest):
    def assert_only_ann_passes(self, ann=None, wall=None, **keys):
        scene = self.scene(bodies=[FLOOR, block([1, 3, 20], 2.5, 1.5, 0, name="wall", **(wall or {}))],
                           characters=[mover("ann", 0, 0, 0, input=EAST, **(ann or {})),
                                       mover("bob", 0, 0, 3, input=EAST)], **keys)
        last = self.trace(scene, 90, "--every", 90)[0]["characters"]
        self.assertGreater(last["ann"]["position"][0], 5)
        self.assertAlmostEqual(last["bob"]["position"][0], 2 - RADIUS - SKIN, delta=0.01)

    def test_a_filter_on_a_body(self):
        self.assert_only_ann_passes(filters=[{"body": "wall", "character": "ann", "no_collision": True}])

    def test_a_filter_on_a_layer(self):
        self.assert_only_ann_passes(wall={"layers": "glass"},
                                    filters=[{"layers": "glass", "character": "ann", "no_collision": True}])

    def test_roles_that_leave_its_layer_out(self):
        roles = {role: ["default"] for role in ["ground", "platform", "body"]}
        self.assert_only_ann_passes(wall={"layers": "glass"}, ann={"roles": roles})

    def test_a_scale_widens_the_shape_and_raises_the_step(self):
        scene = self.scene(bodies=[FLOOR, block([4, 0.6, 20], 4, 0.3, 0), block([1, 9, 20], 5.5, 4.5, 0)],
                           characters=[mover("giant", 0, 0, 0, input=EAST, scale=2), mover("bob", 0, 0, 3, input=EAST)])
        last = self.trace(scene, 120, "--every", 120)[0]["characters"]
        self.assert_near(last["giant"]["position"], [5 - 2 * RADIUS - SKIN, 0.6, 0], 0.02)
        self.assertLess(last["bob"]["position"][0], 2)


if __name__ == "__main__":
    unittest.main()
