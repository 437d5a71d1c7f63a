"""Bad files and a machine that lacks something: each exits with 1 and says what is wrong."""
import unittest

from driver import HERO, NO_DISPLAY, KeelTest


class BadInput(KeelTest):
    def without_opencl(self):
        (self.folder / "vendors").mkdir(exist_ok=True)
        return {"OCL_ICD_VENDORS": self.folder / "vendors", "OCL_ICD_FILENAMES": None}

    def refused_early(self, words, *phrases):
        """The fault must be found first, even with no display and no OpenCL."""
        return self.refused(words, *phrases, env={**NO_DISPLAY, **self.without_opencl()})

    def test_bad_scenes(self):
        (self.folder / "syntax.json").write_text('{\n"bodies": [}')
        (self.folder / "value.json").write_text('{"bodies": [\n\n{"shape": {"sphere": -1}}]}')
        for command in ["sim", "play"]:
            self.refused_early([command, "missing.json", "--ticks", 1], "missing.json", "No such file")
            self.refused_early([command, "syntax.json", "--ticks", 1], "syntax.json:2:")
            self.refused_early([command, "value.json", "--ticks", 1], "value.json:3:", "bodies[0].shape")

    def test_bad_models_are_named_and_the_scene_is_not(self):
        (self.folder / "cut.glb").write_bytes(HERO.read_bytes()[:5000])
        (self.folder / "text.fbx").write_text("not a model")
        for model in ["missing.glb", "cut.glb", "text.fbx", "nobody"]:
            self.refused_early(["pose", model], model)
            for words in [["play"], ["tour", "out"], ["sim", self.scene(), "--ticks", 1]]:
                self.assertNotIn(".json", self.refused_early([*words, "--character", model], model))

    def test_a_bad_model_in_a_scene_names_both(self):
        (self.folder / "cut.glb").write_bytes(HERO.read_bytes()[:5000])
        scene = self.scene(characters=[{}, {"character": "cut.glb"}])
        self.refused_early(["play", scene], "scene.json", "characters[1]", "cut.glb")

    def test_unknown_clips(self):
        self.refused_early(["pose", HERO, "--clip", "pnuch"], "hero.glb", 'the nearest is "punch"')
        self.refused_early(["pose", HERO, "--clip", "99"], "hero.glb", "from 0 to")

    def test_outputs_are_checked_before_the_run(self):
        for words in [["sim", self.scene(), "--trace"], ["sim", self.scene(), "--screenshot"], ["--screenshot"]]:
            self.refused_early([*words, "nowhere/out", "--ticks", 1], "nowhere/out", "No such file")
            self.refused_early([*words, self.folder, "--ticks", 1], str(self.folder), "Is a directory")
        self.refused_early(["tour", "scene.json/pictures"], "scene.json/pictures")

    def test_a_failed_run_leaves_old_outputs_alone(self):
        old = self.folder / "old"
        old.write_text("precious")
        self.refused_early(["sim", "missing.json", "--ticks", 1, "--trace", old], "missing.json")
        self.refused(["play", "--screenshot", old, "--force"], "display", env=NO_DISPLAY)
        self.assertEqual(old.read_text(), "precious")

    def test_a_full_disk(self):
        self.refused(["sim", self.scene(), "--ticks", 10**9, "--trace", "/dev/full"], "/dev/full", "No space")
        self.refused(["sim", self.scene(), "--ticks", 1, "--screenshot", "/dev/full"], "/dev/full", "No space")
        with open("/dev/full", "w") as full:
            self.assertIn("standard output", self.keel("devices", stdout=full, status=1).stderr)

    def test_no_display(self):
        self.refused([], "no display", "keel sim", env=NO_DISPLAY)

    def test_no_opencl(self):
        for words in [["devices"], ["play"], ["sim", self.scene(), "--ticks", 1], ["pose", HERO], ["tour", "out"]]:
            self.refused(words, "no OpenCL device", "pocl-opencl-icd", env=self.without_opencl())

    def test_unknown_device(self):
        self.refused(["devices", "--device", "abacus"], '"abacus"', "0: ")
        self.refused(["sim", self.scene(), "--ticks", 1], '"abacus"', env={"KEEL_DEVICE": "abacus"})

    def test_an_unknown_action_gets_a_warning(self):
        scene = self.scene(characters=[{"input": [{"at": 0, "action": "pnuch"}]}])
        warning = self.keel("sim", scene, "--ticks", 1).stderr
        self.assertRegex(warning, r'characters\[0\].input\[0\].action: .*"pnuch".*"punch"')

    def test_missing_assets(self):
        self.refused([], "demo.json", env={"KEEL_ASSETS": self.folder})
        self.refused(["play", self.scene(characters=[{}])], "KEEL_ASSETS", env={"KEEL_ASSETS": self.folder})


if __name__ == "__main__":
    unittest.main()
