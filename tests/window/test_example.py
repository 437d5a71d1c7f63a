"""The manual's playable character, linked to the shared library and named by $PLAYABLE_CHARACTER."""
import os
import re
import tempfile
import unittest
from pathlib import Path

from xdotool_driver import start, xdotool

SOURCE = Path(__file__).resolve().parents[2] / "docs/examples/playable_character.c"


class Example(unittest.TestCase):
    def score_after(self, seconds):
        """Runs at the crates, punching, and then quits from the pause menu."""
        with tempfile.TemporaryDirectory() as folder:
            game = start(self, [os.environ["PLAYABLE_CHARACTER"]], folder)
            xdotool("keydown", "w", "keydown", "f", "sleep", seconds, "keyup", "w", "keyup", "f", "key", "Escape")
            while game.poll() is None:
                xdotool("sleep", 1, "key", "Up", "sleep", 1, "key", "Return", "sleep", 1)
                xdotool("key", "Escape")
        self.assertEqual(game.returncode, 0)
        return int(re.fullmatch(r"Crates struck: (\d+)\n", game.stdout.read())[1])

    def test_punching_crates_scores(self):
        # How long the level takes to load is not known.
        self.assertTrue(any(self.score_after(seconds) > 0 for seconds in (4, 15, 60)))

    def test_it_is_under_60_lines(self):
        self.assertLess(len(SOURCE.read_text().splitlines()), 60)


if __name__ == "__main__":
    unittest.main()
