"""No command replaces an input or someone's work, or leaves half of its files."""
import os
import resource
import shutil
import signal
import struct
import subprocess
import time
import unittest
import zlib

from driver import FLOOR, HERO, KEEL, NO_DISPLAY, ROOT, KeelTest, environment, parse

FROG = ROOT / "assets/images/npc/frog/frog.atlas"
FOX = ROOT / "assets/images/npc/fox/fox.atlas"


def chunks(png):
    at = 8
    while at < len(png):
        size, = struct.unpack_from(">I", png, at)
        body = png[at + 4:at + 8 + size]
        assert png[at + 8 + size:at + 12 + size] == struct.pack(">I", zlib.crc32(body)), body[:4]
        yield body[:4], body[4:]
        at += size + 12


def write_chunks(path, parts):
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in parts))


def paint(path):
    """Changes the last pixel, as an editor that keeps text chunks would."""
    def painted(data):
        rows = zlib.decompress(data)
        return zlib.compress(rows[:-1] + bytes([rows[-1] ^ 128]))
    write_chunks(path, [(kind, painted(data) if kind == b"IDAT" else data) for kind, data in chunks(path.read_bytes())])


def unseal(path):
    write_chunks(path, [chunk for chunk in chunks(path.read_bytes()) if not chunk[1].startswith(b"Keel\0")])


class Outputs(KeelTest):
    def files(self):
        return {path: (path.is_symlink(), path.is_file() and path.read_bytes()) for path in self.folder.rglob("*")}

    def changes_nothing(self, words, *phrases):
        with self.subTest(words):
            before = self.files()
            self.refused(words, *phrases, env=NO_DISPLAY)
            self.assertEqual(self.files(), before)

    def test_no_option_replaces_an_input_by_any_name(self):
        for source in [FROG, FROG.with_suffix(".png"), HERO]:
            shutil.copy(source, self.folder)
        (self.folder / "hero.json").write_text('{"model": "hero.glb"}')
        (self.folder / "keys.json").write_text("{}")
        scene = self.scene(atlases=["frog.atlas"], characters=[{"character": "hero.json"}])
        (self.folder / "link").symlink_to(scene)
        os.link(self.folder / "hero.glb", self.folder / "hard")
        names = [scene, "link", "hard", "hero.json", "frog.atlas", f"../{self.folder.name}/frog.png"]
        options = [("sim", "--trace"), ("sim", "--save"), ("sim", "--screenshot"), ("play", "--record"),
                   ("play", "--screenshot")]
        for i, (command, option) in enumerate(options):
            for name in (names[i], names[i + 1]):
                self.changes_nothing([command, scene, "--ticks", 1, option, name, "--force"], name, "is an input")
        for words in [["play", scene, "--controls", "keys.json", "--record", "keys.json"],
                      ["view", "hero.json", "--strip", "hard"], ["view", "frog.atlas", "--screenshot", "frog.png"],
                      ["import", "hero.glb", "--out", "hard"]]:
            self.changes_nothing([*words, "--force"], "is an input")

    def test_saves_and_recordings_as_inputs(self):
        scene = self.scene(bodies=[FLOOR])
        self.summary(scene, 1, "--save", "slot")
        self.changes_nothing(["sim", scene, "--ticks", 1, "--restore", "slot", "--trace", "./slot"], "is an input")
        self.summary(scene, 1, "--restore", "slot", "--save", "slot")
        self.assertEqual(self.trace(scene, 1, "--restore", "slot")[0]["tick"], 3)
        shutil.copy(next((ROOT / "tests/release").rglob("*.keelplay")), self.folder / "run")
        self.changes_nothing(["play", "run", "--record", "./run"], "being replayed")

    def test_outputs_do_not_share_a_file(self):
        (self.folder / "link").symlink_to("out")
        self.changes_nothing(["sim", self.scene(), "--ticks", 1, "--trace", "out", "--save", "link"], "two outputs")

    def test_other_work_is_replaced_only_by_force(self):
        scene = self.scene()
        (self.folder / "other.json").write_text('{"bodies": []}', encoding="utf-16")
        self.changes_nothing(["sim", scene, "--ticks", 1, "--trace", "other.json"], "is not a trace", "--force")
        self.summary(scene, 1, "--trace", "other.json", "--force")
        self.summary(scene, 2, "--trace", "other.json")
        self.assertEqual(len((self.folder / "other.json").read_text().splitlines()), 2)
        view = ["view", FROG, "--clip", "default", "--strip", "strip.png"]
        self.keel(*view)
        self.keel(*view)
        for change in (paint, unseal):
            change(self.folder / "strip.png")
            self.changes_nothing(view, "strip.png", "edited")
            self.keel(*view, "--force")

    def test_no_file_of_another_kind_is_replaced(self):
        scene = self.scene()
        own = {"--save": b"KEELSAVE", "--record": b"KEELPLAY", "--trace": b'{"tick":1}', "--screenshot": None}
        foreign = [b"\xff\xd8\xff\xe1\0\x10Exif", b"BM6\0", b"RIFF\0\0\0\0WEBP", b"#!/bin/sh\n", b"[1]", b"\n",
                   b"\0" * 300]
        for option, start in own.items():
            for content in foreign + [other for other in own.values() if other and other != start]:
                (self.folder / "work").write_bytes(content)
                words = ["play" if option == "--record" else "sim", scene, "--ticks", 1, option, "work"]
                self.changes_nothing(words, "work: it is not a", "--force")
        (self.folder / "work").write_bytes(b"")
        self.summary(scene, 1, "--save", "work")

    def test_a_trace_can_go_to_standard_output_when_that_is_a_file(self):
        (self.folder / "out").write_text('{"run": 1}\n')
        with open(self.folder / "out", "a") as out:
            self.keel("sim", self.scene(), "--ticks", 2, "--trace", "/dev/stdout", stdout=out)
        lines = [parse(line) for line in (self.folder / "out").read_text().splitlines()]
        self.assertEqual([line.get("tick") for line in lines], [None, 1, 2, None])

    def test_unpack_keeps_edited_frames(self):
        self.keel("unpack", FROG, "frames")
        original = self.files()
        self.keel("unpack", FROG, "frames")
        frames = sorted((self.folder / "frames").iterdir())
        frames[0].unlink()
        paint(frames[-1])
        self.changes_nothing(["unpack", FROG, "frames"], frames[-1].name, "--force")
        self.keel("unpack", FROG, "frames", "--force")
        self.assertEqual(self.files(), original)

    def test_pack_replaces_only_its_own_output(self):
        self.keel("unpack", FROG, "frog")
        self.keel("unpack", FOX, "fox")
        atlas, page = self.folder / "a.atlas", self.folder / "a.png"

        def edit(old, new):
            atlas.write_bytes(atlas.read_bytes().replace(old, new))

        for change, is_work in [(lambda: None, False), (lambda: edit(b"\n", b"\r\n"), False),
                                (lambda: unseal(page), True),
                                (lambda: edit(b"index: 1", b"index: 91"), True), (lambda: paint(page), True),
                                (lambda: (unseal(page), edit(b"Nearest", b"Linear")), True),
                                (lambda: (unseal(page), paint(page)), True), (lambda: shutil.copy(FROG, atlas), True)]:
            self.keel("pack", "frog", atlas, "--force")
            change()
            if is_work:
                self.changes_nothing(["pack", "fox", atlas], "not as keel pack left it", "--force")
            else:
                self.keel("pack", "fox", atlas)
        for change in (lambda: edit(b"offset: ", b"offset: 1"), lambda: paint(page)):
            self.keel("pack", "frog", atlas, "--force")
            sealed = self.files()
            unseal(page)
            self.keel("pack", "frog", atlas)
            self.assertEqual(self.files(), sealed)
            unseal(page)
            change()
            self.changes_nothing(["pack", "frog", atlas], "not as keel pack left it", "--force")

    def test_a_write_that_fails_leaves_every_old_file(self):
        self.keel("unpack", FROG, "frog")
        self.keel("unpack", FOX, "fox")
        self.keel("pack", "frog", "a.atlas")
        scene = self.scene(bodies=[FLOOR])
        (self.folder / "link").symlink_to("slot")
        self.summary(scene, 1, "--save", "link", "--trace", "trace")
        self.assertTrue((self.folder / "link").is_symlink())
        before = self.files()
        largest_frame = max(path.stat().st_size for path in (self.folder / "fox").iterdir())
        for words, limit in [(["pack", "fox", "a.atlas"], 1000), (["unpack", FOX, "new/fox"], largest_frame - 1),
                             (["unpack", FOX, "frog", "--force"], largest_frame - 1)]:
            result = subprocess.run([KEEL, *words], cwd=self.folder, capture_output=True, text=True,
                                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
            self.assertEqual(result.returncode, 1)
            self.assertIn("File too large", result.stderr)
            self.assertEqual(self.files(), before)
        self.changes_nothing(["sim", scene, "--ticks", 2, "--trace", "trace", "--save", "/dev/full"], "No space")

    def test_a_disk_with_each_amount_of_room(self):
        (self.folder / "disk").mkdir()
        private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
        mount = "mount -t tmpfs -o size=1m none disk"
        if not shutil.which("unshare") or subprocess.run([*private, mount], cwd=self.folder).returncode:
            self.skipTest("a small disk cannot be mounted here")
        self.keel("unpack", FROG, "frog")
        self.keel("unpack", FOX, "fox")
        (self.folder / "link").symlink_to("disk/slot")
        scene = self.scene(bodies=[FLOOR])
        script = f"""{mount}
            "$0" pack frog disk/a.atlas; "$0" sim {scene} --ticks 1 --save link; cp -r disk old
            cat /dev/zero >disk/filler || true
            if "$0" sim {scene} --ticks 2 --save link; then exit 1; fi
            until "$0" pack fox disk/a.atlas; do diff -r -x filler disk old; truncate -s -4096 disk/filler; done
            "$0" pack fox old/a.atlas; diff -r -x filler disk old"""
        result = subprocess.run([*private, script, KEEL], cwd=self.folder, env=environment({}), capture_output=True,
                                text=True, timeout=600)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        for name in ["link", "disk/a.png", "disk/a.atlas"]:
            self.assertIn(f"{name}: cannot write it: No space", result.stderr)

    def test_an_interrupted_sim_keeps_its_trace_and_the_old_save(self):
        scene = self.scene(bodies=[FLOOR])
        self.summary(scene, 1, "--save", "slot")
        old = (self.folder / "slot").read_bytes()
        with subprocess.Popen([KEEL, "sim", scene, "--ticks", str(10**9), "--trace", "trace", "--save", "slot"],
                              cwd=self.folder, env=environment({}), stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not any(self.sizes(".keel-*")):
                time.sleep(0.01)
            process.terminate()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        ticks = [parse(line)["tick"] for line in (self.folder / "trace").read_text().splitlines()]
        self.assertEqual(ticks, list(range(1, max(ticks) + 1)))
        self.assertEqual((self.folder / "slot").read_bytes(), old)
        self.assertEqual(list(self.sizes(".keel-*")), [])

    def sizes(self, pattern):
        for path in self.folder.glob(pattern):
            try:
                yield path.stat().st_size
            except FileNotFoundError:
                pass

    def test_a_name_that_could_not_be_read_back_is_refused(self):
        self.keel("unpack", FROG, "frog")
        latin1 = os.fsdecode(b"caf\xe9")
        for name, cause in [("a\\b", b"backslash"), (latin1, b"UTF-8")]:
            (self.folder / name).mkdir()
            shutil.copy(HERO, self.folder / f"{name}.glb")
            shutil.copy(HERO, self.folder / name / "hero.glb")
            before = self.files()
            for words in [["import", f"{name}.glb"], ["import", f"{name}/hero.glb", "--out", "hero.json"],
                          ["pack", "frog", f"{name}.atlas"]]:
                result = subprocess.run([KEEL, *words], cwd=self.folder, capture_output=True)
                self.assertEqual(result.returncode, 1)
                self.assertIn(cause, result.stderr)
            self.assertEqual(self.files(), before)
            for words in [["import", f"{name}/hero.glb"], ["inspect", f"{name}/hero.json"]]:
                subprocess.run([KEEL, *words], cwd=self.folder, capture_output=True, check=True)


if __name__ == "__main__":
    unittest.main()
