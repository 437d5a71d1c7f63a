"""keel play in a real window. Run it under xvfb-run.

The player starts on grey ground with a magenta carpet far behind it, so the last frame shows whether it has gone there.
"""
import json
import subprocess
import time
import unittest

import picture
from driver import FLOOR, HERO, KEEL, KeelTest, environment, parse

# The player faces +x, so that keys which went by the world's axes instead of the camera's would miss the carpet.
PLAYER = {"player": True, "heading": 90}
CARPET = {"type": "static", "shape": {"box": [40, 0.02, 12]}, "position": [-27, 0, 0], "color": "#ff00ff"}
GO_BACK = [{"at": 0, "move": [-1, 0]}]


def xdotool(*words):
    return subprocess.run(["xdotool", *words], capture_output=True, text=True).stdout.split()


class Play(KeelTest):
    def start(self, *words, stderr=None):
        game = subprocess.Popen([KEEL, *map(str, words), "--screenshot", "last.png"], cwd=self.folder,
                                env=environment({"WAYLAND_DISPLAY": None, "XDG_CONFIG_HOME": str(self.folder)}),
                                stdout=subprocess.PIPE, stderr=stderr, text=True)
        self.addCleanup(game.communicate)
        self.addCleanup(game.kill)
        while not (windows := xdotool("search", "--onlyvisible", "--name", "^Keel")):
            self.assertIsNone(game.poll())
            time.sleep(0.05)
        xdotool("windowfocus", "--sync", windows[0])
        return game

    def carpet_share(self, game):
        self.assertEqual((game.wait(timeout=800), game.stdout.read()), (0, ""))
        return picture.magenta_share(self.folder / "last.png")

    def carpet_scene(self, **player):
        return self.scene(bodies=[FLOOR, CARPET], characters=[{**PLAYER, **player}])

    def test_with_no_key_the_player_stays(self):
        self.assertEqual(self.carpet_share(self.start("play", self.carpet_scene(), "--ticks", 120)), 0)

    def test_a_key_moves_the_player_relative_to_the_camera(self):
        game = self.start("play", self.carpet_scene(), "--ticks", 240)
        self.addCleanup(xdotool, "keyup", "s")
        xdotool("keydown", "s")
        self.assertGreater(self.carpet_share(game), 0.1)

    def test_the_users_map_rebinds_a_key_and_a_lacking_action_only_warns(self):
        (self.folder / "keel").mkdir()
        own = {"controls": {"back": "K"}, "actions": {"juggle": "J"}}
        (self.folder / "keel" / "controls.json").write_text(json.dumps(own))
        game = self.start("play", self.carpet_scene(), "--ticks", 240, stderr=subprocess.PIPE)
        self.addCleanup(xdotool, "keyup", "k")
        xdotool("keydown", "k")
        while game.poll() is None:
            xdotool("key", "j", "sleep", "0.2")
        self.assertGreater(self.carpet_share(game), 0.1)
        self.assertEqual(game.stderr.read().count('the action "juggle" is ignored'), 1)

    def test_a_bad_map_is_refused(self):
        (self.folder / "keys.json").write_text('{"controls": {"jump": "Spase"}}')
        game = subprocess.run([KEEL, "play", self.scene(), "--controls", "keys.json"], cwd=self.folder,
                              env=environment({}), capture_output=True, text=True)
        self.assertEqual(game.returncode, 1)
        self.assertRegex(game.stderr, 'keys.json:1: controls.jump: .*"Spase".*"Space"')

    def test_the_camera_comes_in_front_of_a_wall_behind_the_player(self):
        wall = {"type": "static", "shape": {"box": [0.2, 20, 20]}, "position": [-2, 0, 0], "color": "#ff00ff"}
        scene = self.scene(bodies=[FLOOR, wall], characters=[PLAYER])
        self.assertEqual(self.carpet_share(self.start("play", scene, "--ticks", 60)), 0)

    def test_scripted_input_works_while_no_key_is_touched(self):
        game = self.start("play", self.carpet_scene(input=GO_BACK), "--ticks", 180)
        self.assertGreater(self.carpet_share(game), 0.1)

    def test_r_restarts(self):
        game = self.start("play", self.carpet_scene(input=GO_BACK), "--ticks", 180)
        while game.poll() is None:
            xdotool("key", "r", "sleep", "0.2")
        self.assertEqual(self.carpet_share(game), 0)

    def test_falling_off_the_world_restarts(self):
        # The fall of 20 m takes 2 s. Soon after it the player is back beside the wall, and not far below it.
        wall = {"type": "static", "shape": {"box": [1, 100, 100]}, "position": [5, 50, 0], "color": "#ff00ff"}
        game = self.start("play", self.scene(bodies=[wall], characters=[PLAYER]), "--ticks", 150)
        self.assertGreater(self.carpet_share(game), 0.1)

    def test_the_demo_is_the_default_and_f10_quits(self):
        game = self.start("--character", HERO)
        xdotool("key", "F10")
        self.assertEqual(game.wait(timeout=800), 0)
        self.assertGreater(min(picture.size(self.folder / "last.png")), 400)

    def test_a_recording_of_the_demo_replays_to_the_same_hash(self):
        game = self.start("--ticks", 500, "--record", "run.keelplay", stderr=subprocess.PIPE)
        self.addCleanup(xdotool, "keyup", "w", "keyup", "f", "keyup", "t")
        while game.poll() is None:
            xdotool("keydown", "w", "keydown", "f", "sleep", "2", "keydown", "t", "sleep", "0.5", "keyup", "t",
                    "sleep", "1", "key", "r")
        said = game.stderr.read()
        self.assertEqual(game.returncode, 0, said)
        replay = self.keel("sim", "run.keelplay", "--trace", "trace.jsonl")
        summary = parse(replay.stdout)
        self.assertIn(f"500 ticks in run.keelplay, ending with the hash {summary['hash']}", said)
        self.assertEqual((summary["ticks"], replay.stderr), (500, ""))
        ticks = [parse(line)["tick"] for line in (self.folder / "trace.jsonl").read_text().splitlines()]
        self.assertNotEqual(ticks, sorted(ticks))
        self.assertEqual(self.keel("play", "run.keelplay").stderr, "")

    def test_no_ticks_and_no_player(self):
        self.keel("play", self.scene(), "--ticks", 0, "--screenshot", "last.png")
        self.assertGreater(min(picture.size(self.folder / "last.png")), 400)


if __name__ == "__main__":
    unittest.main()
