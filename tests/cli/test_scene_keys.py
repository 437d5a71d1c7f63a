"""What a scene's shapes, scripts, joints and queries do, as the trace shows it."""
import math
import unittest

from driver import FLOOR, HERO, KeelTest

FLAT_FLOOR = {"type": "static", "shape": {"box": [100, 1]}, "position": [0, -0.5]}
CUBE = [[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
WEIGHTLESS = [0, 0, 0]


def cube(name, *position, **keys):
    """Of 1000 kg."""
    return {"name": name, "shape": {"box": [1] * len(position)}, "position": position, **keys}


def events_of(lines):
    return [event for line in lines for event in line["events"]]


class Shapes(KeelTest):
    def test_bodies_rest_on_each_kind_of_scenery(self):
        square = {"vertices": [[-2, 1, -2], [2, 1, -2], [2, 1, 2], [-2, 1, 2]], "triangles": [[0, 1, 2], [0, 2, 3]]}
        stool = [{"shape": {"hull": CUBE}, "position": [x, -0.25, 0]} for x in (-0.6, 0.6)]
        scene = self.scene(bodies=[
            {"type": "static", "shape": {"mesh": square}},
            {"type": "static", "shape": {"height_field": {"heights": [[2] * 3] * 2, "spacing": [2, 4]}},
             "position": [10, 0, 0]},
            {"name": "hull", "shape": {"hull": CUBE}, "position": [0, 2, 0]},
            {"name": "compound", "shape": {"compound": stool}, "position": [10, 3, 0]}])
        bodies = self.trace(scene, 90, "--every", 90)[0]["bodies"]
        self.assert_near(bodies["hull"]["position"], [0, 1.5, 0], 0.02)
        self.assert_near(bodies["compound"]["position"], [10, 2.75, 0], 0.02)

    def test_models_are_scaled(self):
        bodies = [{"type": "static", "shape": {kind: {"model": str(HERO), "scale": scale}}, "position": [x, 0, 0]}
                  for kind, scale, x in [("hull", 1, 0), ("mesh", 2, 10)]]
        plate = {"box": [4, 0.2, 4]}
        queries = [{"cast": {"shape": plate, "from": [x, 9, 0], "to": [x, 0, 0]}} for x in (0, 10)]
        hull, mesh = self.trace(self.scene(bodies=bodies, queries=queries), 1)[0]["queries"].values()
        self.assertGreater(hull["point"][1], 1)
        self.assertAlmostEqual(mesh["point"][1], 2 * hull["point"][1], delta=0.1)

    def test_bad_geometry_is_placed_in_the_file(self):
        flat = {"shape": {"hull": [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]]}}
        self.refused(["sim", self.scene(bodies=[FLOOR, flat]), "--ticks", 1],
                     "scene.json:1: bodies[1].shape.hull: ", "flat")
        mesh = {"vertices": [[0, 0, 0], [1, 0, 0], [0, 0, 1]], "triangles": [[0, 1, 2], [0, 1, 1]]}
        result = self.keel("sim", self.scene(bodies=[{"type": "static", "shape": {"mesh": mesh}}]), "--ticks", 1)
        self.assertRegex(result.stderr, r"warning: scene.json:1: bodies\[0\].shape.mesh: .*triangle")


class Bodies(KeelTest):
    def test_stated_mass_locks_and_groups(self):
        push = [{"at": 0, "impulse": [4, 4, 0], "point": [0, 0, 0]}]
        scene = self.scene(gravity=WEIGHTLESS, bodies=[
            cube("weighted", 0, 0, 0, mass=2, centre_of_mass=[0, 0.25, 0], inertia=[4, 5, 6], locks=["y"], group=1,
                 pushes=push), cube("ghost", 0.5, 0, 0, group=1)])
        bodies = self.trace(scene, 1)[0]["bodies"]
        self.assert_near(bodies["weighted"]["velocity"], [2, 0, 0], 1e-4)
        self.assert_near(bodies["weighted"]["angular_velocity"], [0, 0, math.degrees(1 / 6)], 1e-3)
        self.assert_near(bodies["ghost"]["velocity"], [0, 0, 0], 0)

    def test_changes_in_play(self):
        scene = self.scene(bodies=[
            FLOOR, cube("lift", 9, 3, 0, type="kinematic", changes=[
                {"at": 0.5, "move_to": {"position": [9, 5, 1], "seconds": 1}}]),
            cube("ledge", 0, 3, 0, type="static", density=0, changes=[
                {"at": 0.5, "type": "dynamic", "mass": 5, "shape": {"hull": [[x / 2 for x in p] for p in CUBE]}}]),
            cube("balloon", 5, 0.5, 0, changes=[{"at": 1, "gravity_scale": -0.1}, {"at": 1.5, "locks": ["y"]}])])
        first, second = (line["bodies"] for line in self.trace(scene, 120, "--every", 60))
        self.assert_near(first["lift"]["position"], [9, 4, 0.5], 1e-4)
        self.assert_near(second["lift"]["position"], [9, 5, 1], 1e-4)
        self.assert_near(first["ledge"]["velocity"], [0, -5, 0], 0.01)
        self.assert_near(second["ledge"]["position"], [0, 0.25, 0], 0.01)
        self.assert_near(second["balloon"]["position"], [5, 0.625, 0], 0.01)
        for change, cause in [({"friction": -1}, "friction"), ({"move_to": {}}, "kinematic")]:
            scene = self.scene(bodies=[cube("bad", 0, 0, 0, changes=[{"at": 1, **change}])])
            self.refused(["sim", scene, "--ticks", 1], "bodies[0].changes[0]", cause)

    def test_damping_gravity_scale_layers_and_water(self):
        pool = {"type": "static", "shape": {"box": [4, 4, 4]}, "position": [30, 2, 0], "water": {"drag": 6}}
        scene = self.scene(bodies=[
            FLOOR, pool, cube("damped", 0, 9, 0, gravity_scale=0, velocity=[0, 0, 1], linear_damping=0.5),
            cube("ghost", 10, 1, 0, collides_with=[]), cube("float", 30, 4, 0, density=250, lock_rotation=True)])
        bodies = self.trace(scene, 240, "--every", 240)[0]["bodies"]
        self.assert_near(bodies["damped"]["velocity"], [0, 0, math.exp(-2)], 0.005)
        self.assertLess(bodies["ghost"]["position"][1], -70)
        self.assertAlmostEqual(bodies["float"]["position"][1], 4.25, delta=0.05)

    def test_pushes(self):
        scene = self.scene(gravity=WEIGHTLESS, bodies=[
            cube("struck", 0, 0, 0, pushes=[{"at": 0.1, "impulse": [2000, 0, 0]}]),
            cube("pushed", 0, 5, 0, pushes=[{"at": 0.25, "force": [0, 0, 4000], "until": 0.75}]),
            cube("turned", 0, 10, 0, pushes=[{"at": 0, "torque": [0, 1000 / 6, 0]}]),
            cube("glanced", 0, 15, 0, pushes=[{"at": 0, "impulse": [1000 / 3, 0, 0], "point": [0, 14.5, 0]}])])
        lines = [line["bodies"] for line in self.trace(scene, 60)]
        self.assertEqual([round(line["struck"]["velocity"][0], 3) for line in lines], [0] * 6 + [2] * 54)
        self.assert_near(lines[-1]["pushed"]["velocity"], [0, 0, 2], 1e-3)
        self.assert_near(lines[-1]["turned"]["angular_velocity"], [0, math.degrees(1), 0], 0.1)
        self.assert_near(lines[-1]["glanced"]["angular_velocity"], [0, 0, math.degrees(1)], 0.1)

    def test_a_late_body_brings_its_joint_and_leaves(self):
        scene = self.scene(bodies=[cube("guest", 0, 5, 0, add_at=0.1, remove_at=0.5)],
                           joints=[{"type": "weld", "bodies": ["guest", None]}])
        lines = [line for line in self.trace(scene, 40) if line["bodies"]]
        self.assertEqual([line["tick"] for line in lines], list(range(7, 31)))
        self.assert_near(lines[-1]["bodies"]["guest"]["position"], [0, 5, 0], 0.01)


class Joints(KeelTest):
    def test_motors_move_the_named_body_forwards(self):
        scene = self.scene(bodies=[cube("wheel", 0, 0, 0), cube("lift", 5, 0, 0)], joints=[
            {"type": "hinge", "bodies": ["wheel", None], "motor": {"speed": 90, "force": 1e5}},
            {"type": "slider", "bodies": ["lift", None], "axis": [0, 1, 0], "limits": [0, 0.5],
             "motor": {"speed": 1, "force": 1e5}}])
        bodies = self.trace(scene, 60, "--every", 60)[0]["bodies"]
        self.assert_near(bodies["wheel"]["angular_velocity"], [0, 0, 90], 0.5)
        self.assert_near(bodies["lift"]["position"], [5, 0.5, 0], 0.02)

    def test_frames_targets_and_changes_show_in_the_trace(self):
        for flat in (False, True):
            n = 2 if flat else 3
            door = {"name": "door", "type": "hinge", "bodies": ["a", None], "limits": [-10, 80],
                    "frames": [{"position": [-1, 0, 0][:n]}, {"rotation": -30 if flat else [0, 0, -30]}],
                    "motor": {"force": 1e5, "speed": 60, "servo": True}, "target": 30,
                    "changes": [{"at": 1, "target": 120}, {"at": 2, "limits": None, "motor": {"speed": 90}}]}
            ball = {"name": "ball", "type": "ball", "bodies": [None, "b"], "spring": {"hertz": 4, "damping": 1},
                    "changes": [{"at": 0, "target_rotation": 40 if flat else [0, 0, 40]}]}
            scene = self.scene(dimensions=n, gravity=[0, -10, 0][:n],
                               bodies=[cube("a", *[1, 0, 0][:n]), cube("b", *[5, 0, 0][:n])],
                               joints=[door, ball, {"type": "ball", "bodies": [None, "b"]}])
            lines = [line["joints"] for line in self.trace(scene, 180, "--every", 60)]
            self.assert_near([line["door"]["angle"] for line in lines], [30, 80, 120], 0.3)
            self.assertEqual(list(lines[0]), ["door", "ball"])
            self.assert_near(lines[2]["door"]["force"], [0, 1e4, 0][:n], 50)
            self.assertAlmostEqual(lines[0]["door"]["torque"] if flat else lines[0]["door"]["torque"][2], 1e4, delta=50)
            self.assertAlmostEqual(lines[0]["ball"]["angle" if flat else "swing"], 40, delta=0.1)

    def test_a_bad_change_is_placed_in_the_file(self):
        for change, cause in [({"at": 0.5}, "at: must not be before"), ({"at": 2, "brake": -1}, "brake: must be from"),
                              ({"at": 2, "steering": {"force": -1}}, "steering: its force must be from")]:
            joint = {"type": "wheel", "bodies": [None, "a"], "changes": [{"at": 1}, change]}
            self.refused(["sim", self.scene(bodies=[cube("a", 0, 0, 0)], joints=[joint]), "--ticks", 1],
                         "joints[0].changes[1]." + cause)

    def test_only_an_overloaded_joint_breaks(self):
        scene = self.scene(bodies=[cube("a", 0, 0, 0), cube("b", 5, 0, 0)], joints=[
            {"type": "weld", "bodies": [name, None], "break_force": force} for name, force in [("a", 2e4), ("b", 5e3)]])
        events = events_of(self.trace(scene, 30))
        self.assertEqual([(event["type"], event["joint"], event["bodies"]) for event in events],
                         [("break", "joints[1]", ["b"])])


class Events(KeelTest):
    def test_no_event_is_lost_between_lines(self):
        crate = cube("crate", 0, 1.75, 0, events=True, add_at=0.1, remove_at=1.2)
        scene = self.scene(bodies=[cube("far", 20, 0.5, 0), FLOOR, crate])
        events = events_of(self.trace(scene, 90))
        self.assertEqual(events_of(self.trace(scene, 90, "--every", 45)), events)
        self.assertEqual([event["type"] for event in events], ["begin", "hit", "end"])
        for event in events:
            self.assertCountEqual(event["bodies"], ["bodies[1]", "crate"])
        hit = events[1]
        self.assertAlmostEqual(hit["tick"], 36, delta=2)
        self.assertAlmostEqual(hit["speed"], 5, delta=0.3)
        self.assertAlmostEqual(hit["point"][1], 0, delta=0.1)
        self.assert_near(hit["normal"], [0, -1 if hit["bodies"][0] == "crate" else 1, 0], 1e-3)
        self.assertEqual((events[2]["tick"], events[2]["point"]), (73, None))

    def test_a_sensor_names_the_character(self):
        gate = cube("gate", 2, 1, 0, type="static", sensor=True)
        scene = self.scene(bodies=[FLOOR, gate], characters=[{"name": "ann", "input": [{"at": 0, "move": [1, 0]}]}])
        self.assertEqual([(event["type"], event["bodies"], event["character"])
                          for event in events_of(self.trace(scene, 90)) if event["type"] != "clip"],
                         [("begin", ["gate"], "ann"), ("end", ["gate"], "ann")])


class Queries(KeelTest):
    def test_answers_ride_in_the_one_read(self):
        down = {"from": [0, 5, 0], "to": [0, -5, 0]}
        scene = self.scene(bodies=[FLOOR, cube("crate", 0, 0.5, 0, type="static", layers="props")], queries=[
            {"name": "top", "ray": down}, {"name": "past", "ray": down, "ignore": "crate"},
            {"name": "layer", "ray": down, "layers": "default"},
            {"name": "ball", "cast": {"shape": {"sphere": 1}, **down}},
            {"name": "miss", "ray": {"from": [0, 5, 0], "to": [0, 6, 0]}}, {"overlap": {"shape": {"hull": CUBE}}}])
        answers = self.trace(scene, 2)[-1]["queries"]
        for name, body, fraction in [("top", "crate", 0.4), ("past", "bodies[0]", 0.5), ("layer", "bodies[0]", 0.5),
                                     ("ball", "crate", 0.3)]:
            self.assertEqual(answers[name]["body"], body)
            self.assert_near([answers[name]["fraction"], *answers[name]["normal"]], [fraction, 0, 1, 0], 2e-3, name)
        self.assertEqual((answers["miss"], answers["queries[5]"]), (None, ["bodies[0]", "crate"]))
        self.assertEqual(self.summary(scene, 5)["blocking_reads_per_tick"], 1)

    def test_a_ray_names_the_character_that_it_may_see(self):
        ray = {"from": [-5, 1, 0], "to": [5, 1, 0]}
        scene = self.scene(bodies=[FLOOR], characters=[{"name": "ann"}], queries=[
            {"name": "blind", "ray": ray}, {"name": "shot", "ray": ray, "characters": True}])
        answers = self.trace(scene, 1)[0]["queries"]
        self.assertEqual((answers["blind"], answers["shot"]["character"]), (None, "ann"))
        self.assert_near(answers["shot"]["point"], [-0.3, 1, 0], 1e-3)


class TwoDimensions(KeelTest):
    def test_vectors_have_two_numbers_and_a_rotation_one(self):
        wedge = {"name": "wedge", "shape": {"polygon": [[-1, 0], [1, 0], [0, 1]]}, "position": [-10, 2], "events": True}
        scene = self.scene(dimensions=2, characters=[{"name": "ann", "input": [{"at": 0, "move": 1}]}], bodies=[
            FLAT_FLOOR, {"type": "static", "shape": {"chain": [[-15, 1], [-5, 1]]}}, wedge,
            cube("top", 0, 9, gravity_scale=0, rotation=120, angular_velocity=90)])
        line = self.trace(scene, 60, "--every", 60)[0]
        top = line["bodies"]["top"]
        self.assert_near([top["rotation"], top["angular_velocity"], *top["position"]], [-150, 90, 0, 9], 0.05)
        self.assert_near(line["bodies"]["wedge"]["position"], [-10, 1], 0.02)
        self.assert_near(line["characters"]["ann"]["velocity"], [4.5, 0], 0.01)
        meeting = next(event for event in line["events"] if event["type"] != "clip")
        self.assert_near([abs(x) for x in meeting["normal"]], [0, 1], 1e-3)


class Workshops(KeelTest):
    def test_each_is_found_by_name_and_only_its_weak_link_breaks(self):
        for name in ["workshop", "workshop2d"]:
            self.assertNotIn("warning", self.keel("sim", name, "--ticks", 0).stderr)
            lines = self.trace(name, 390, "--every", 30)
            mishaps = [event for event in events_of(lines) if event["type"] in ("break", "lost")]
            self.assertEqual([(event["joint"], event["tick"] > 360) for event in mishaps], [("weak link", True)])
            self.assertGreater(max(line["bodies"]["lift"]["position"][1] for line in lines), 2.3)
            self.assertGreater(lines[-1]["bodies"]["plank6"]["position"][1], 1.7)
            # Each car is past its kerb: one has turned to its ramp, and the other has reached its crates.
            axis, least = (0, 19) if name == "workshop2d" else (2, 4)
            self.assertGreater(max(line["bodies"]["car"]["position"][axis] for line in lines), least)


if __name__ == "__main__":
    unittest.main()
