"""The manual's sprite game, linked to the shared library and named by $SPRITE_GAME."""
import os
import subprocess
import unittest


class Example(unittest.TestCase):
    def test_a_player_who_does_nothing_is_bitten_until_it_ends(self):
        output = subprocess.check_output([os.environ["SPRITE_GAME"]], text=True, timeout=600)
        self.assertEqual(output, "Foxes: 0   Bites: 10\n")


if __name__ == "__main__":
    unittest.main()
