"""The summary and the trace, with bodies."""
import math
import struct
import unittest

from driver import DEMO, FLOOR, KeelTest, parse


def ball(name, **keys):
    return {"name": name, "shape": {"sphere": 0.5}, **keys}


def single(number):
    return struct.unpack("f", struct.pack("f", number))[0]


class Summary(KeelTest):
    def test_fields(self):
        summary = self.summary(DEMO, 20)
        self.assertEqual(list(summary), ["ticks", "ms_per_tick", "device", "lanes", "blocking_reads_per_tick", "hash"])
        self.assertEqual(summary["ticks"], 20)
        self.assertGreater(summary["ms_per_tick"], 0)
        self.assertIn(summary["lanes"], [1, 8])
        self.assertEqual(summary["blocking_reads_per_tick"], 1)
        self.assertRegex(summary["hash"], r"\A[0-9a-f]{16}\Z")

    def test_watching_changes_nothing(self):
        plain = self.summary(DEMO, 20)
        traced = self.summary(DEMO, 20, "--trace", "out", "--joints")
        profiled = self.summary(DEMO, 20, "--profile")
        for summary in [traced, profiled]:
            self.assertEqual(summary["hash"], plain["hash"])
            self.assertEqual(summary["blocking_reads_per_tick"], 1)
        self.assertGreater(len(profiled["stage_ms"]), 3)
        self.assertLessEqual(sum(profiled["stage_ms"].values()), profiled["ms_per_tick"] + 0.01)

    def test_the_hash_follows_the_state(self):
        hashes = {self.summary(self.scene(bodies=[ball("a", position=[x, 0, 0])]), 2)["hash"] for x in [0, 1e-6]}
        self.assertEqual(len(hashes), 2)

    def test_no_ticks(self):
        summary = self.summary(DEMO, 0, "--profile")
        self.assertEqual((summary["ticks"], summary["ms_per_tick"], summary["stage_ms"]), (0, 0, {}))
        self.assertEqual(self.trace(DEMO, 0), [])

    def test_warnings_stay_off_standard_output(self):
        result = self.keel("sim", self.scene(gravty=[0, 0, 0]), "--ticks", 1)
        self.assertEqual(parse(result.stdout)["ticks"], 1)
        self.assertRegex(result.stderr, "warning: scene.json.*gravity")


class Trace(KeelTest):
    def test_free_fall(self):
        scene = self.scene(bodies=[ball("ball", position=[0, 50, 0], velocity=[2, 0, 0])], tick_rate=100)
        lines = self.trace(scene, 105, "--every", 10)
        self.assertEqual([line["tick"] for line in lines], list(range(10, 101, 10)))
        for line in lines:
            t, body = line["tick"] / 100, line["bodies"]["ball"]
            self.assertEqual((line["time"], line["characters"], line["events"], body["asleep"]), (t, {}, [], False))
            self.assert_near(body["velocity"], [2, -10 * t, 0], 1e-3)
            # A first-order step falls further than the parabola, by g t dt / 2 at most.
            self.assert_near(body["position"], [2 * t, 50 - 5 * t * t, 0], 10 * t * 0.01 / 2)

    def test_spin_is_in_degrees_a_second(self):
        body = self.trace(self.scene(bodies=[ball("top", angular_velocity=[0, 90, 0])]), 60)[-1]["bodies"]["top"]
        self.assert_near(body["angular_velocity"], [0, 90, 0], 1e-2)
        self.assert_near(body["rotation"], [0, math.sqrt(0.5), 0, math.sqrt(0.5)], 1e-3)

    def test_a_crate_lands_and_only_named_bodies_appear(self):
        crate = {"name": "crate", "shape": {"box": [1, 1, 1]}, "position": [0, 2, 0]}
        bodies = self.trace(self.scene(bodies=[FLOOR, crate]), 120, "--every", 120)[0]["bodies"]
        self.assertEqual(list(bodies), ["crate"])
        self.assert_near(bodies["crate"]["position"], [0, 0.5, 0], 0.01)

    def test_names_and_numbers_survive_in_any_locale(self):
        name, position = 'a "b"\\\n\t\x01/é\U0001f4e6', [single(x) for x in [1 / 3, 123456.789, -1e-20]]
        scene = self.scene(bodies=[ball(name, type="static", position=position)])
        body = self.trace(scene, 1, env={"LC_ALL": "de_DE.UTF-8"})[0]["bodies"][name]
        self.assertEqual([single(x) for x in body["position"]], position)

    def test_the_demo_stands_until_it_is_touched(self):
        lines = self.trace(DEMO, 300)
        stacked = {name: body for name, body in lines[0]["bodies"].items() if name.startswith(("crate", "coping"))}
        self.assertGreater(len(stacked), 40)
        # The top brick rests on twenty soft contacts.
        for name, body in stacked.items():
            self.assertTrue(lines[-1]["bodies"][name]["asleep"], name)
            tolerance = 0.05 if name == "coping" else 0.02
            self.assert_near(lines[-1]["bodies"][name]["position"], body["position"], tolerance, name)


if __name__ == "__main__":
    unittest.main()
