"""A game that is ended by a signal writes its recording and its screenshot first. It needs a display."""
import re
import signal
import subprocess
import time
import unittest

from driver import FLOOR, KEEL, KeelTest, environment, parse


class Interrupts(KeelTest):
    def interrupt(self, words, number, seconds):
        with subprocess.Popen([KEEL, *words], cwd=self.folder, env=environment({}), stderr=subprocess.PIPE,
                              text=True) as process:
            time.sleep(seconds)
            # As `timeout` does.
            process.send_signal(number)
            process.send_signal(number)
            log = process.communicate(timeout=600)[1]
        self.assertEqual(process.returncode, -number, log)
        return log

    def test_play(self):
        scene = self.scene(bodies=[FLOOR, {"shape": {"sphere": 0.5}, "position": [0, 3, 0]}])
        start = time.monotonic()
        self.keel("play", scene, "--ticks", 1, "--screenshot", "first.png")
        loading = time.monotonic() - start
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            run, shot = f"{number}.keelplay", f"{number}.png"
            log = self.interrupt(["play", scene, "--record", run, "--screenshot", shot], number, min(loading, 8) + 3)
            self.assertTrue((self.folder / shot).read_bytes().startswith(b"\x89PNG"))
            ticks, final_hash = re.findall(r"recorded (\d+) ticks .* hash (\w+)", log)[0]
            summary = parse(self.keel("sim", run).stdout)
            self.assertEqual((summary["ticks"], summary["hash"]), (int(ticks), final_hash))


if __name__ == "__main__":
    unittest.main()
