"""Help, the version, devices, and bad usage."""
import re
import unittest

from driver import ROOT, KeelTest

COMMANDS = ["play", "sim", "pose", "import", "inspect", "view", "pack", "unpack", "tour", "devices"]


class Usage(KeelTest):
    def test_help_lists_every_command(self):
        for flag in ["--help", "-h"]:
            result = self.keel(flag)
            self.assertEqual(re.findall(r"^  keel (\w+)", result.stdout, re.M), COMMANDS)
            self.assertEqual(result.stderr, "")

    def test_help_for_one_command_lists_only_its_options(self):
        text = self.keel("pose", "--help").stdout
        self.assertEqual(set(re.findall(r"--\w+", text)), {"--clip", "--time", "--device", "--help", "--version"})

    def test_the_manual_has_every_command_and_option(self):
        manual = (ROOT / "docs/commands.md").read_text()
        for word in re.findall(r"--\w+|keel \w+", self.keel("--help").stdout):
            self.assertIn(word, manual)

    def test_version(self):
        self.assertRegex(self.keel("--version").stdout, r"\Akeel \d+\.\d+\.\d+\n\Z")

    def test_bad_usage_exits_with_2(self):
        scene = self.scene()
        for words, phrase in [
            (["smi"], "the nearest is sim"),
            ([scene], "keel play scene.json"),
            (["sim"], "needs a SCENE"),
            (["sim", scene], "needs --ticks"),
            (["sim", scene, "--ticks"], "needs a value"),
            (["sim", scene, "--ticks", "1", "--trace", "--joints"], "--trace needs a value"),
            (["sim", scene, "--ticks", "-1"], "whole number"),
            (["sim", scene, "--ticks", "1.5"], "whole number"),
            (["sim", scene, "--ticks", "9" * 30], "whole number"),
            (["sim", scene, "--ticks", "1", "--every", "0"], "1 or more"),
            (["sim", scene, "--ticks", "1", "--profile=no"], "takes no value"),
            (["sim", scene, "--tikcs", "1"], "the nearest is --ticks"),
            (["sim", scene, "extra", "--ticks", "1"], '"extra"'),
            (["play", "--trace", "out"], "play does not take --trace"),
            (["pose"], "needs a MODEL"),
            (["pose", "model.glb", "--time", "nan"], "number of seconds"),
            (["pose", "model.glb", "--time", "0,5"], "number of seconds"),
            (["tour", ""], "empty DIR"),
            (["devices", "all"], '"all"'),
        ]:
            with self.subTest(words):
                self.refused(words, phrase, "--help", status=2)

    def test_options_go_anywhere_and_take_an_equals_sign(self):
        (self.folder / "-odd.json").write_text("{}")
        self.assertIn('"ticks": 2,', self.keel("--ticks=2", "sim", "--", "-odd.json").stdout)

    def test_devices_marks_the_one_that_sim_uses(self):
        marked = re.findall(r"^\* (\d+): (.+)$", self.keel("devices").stdout, re.M)
        self.assertEqual(len(marked), 1)
        index, name = marked[0]
        self.assertEqual(self.summary(self.scene(), 0)["device"], name)
        self.assertEqual(self.summary(self.scene(), 0, "--device", index, env={"KEEL_DEVICE": "none"})["device"], name)


if __name__ == "__main__":
    unittest.main()
