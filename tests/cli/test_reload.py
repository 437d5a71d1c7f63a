"""Files saved under a running keel play and keel view, judged by what is on a virtual screen of the test's own."""
import base64
import json
import shutil
import struct
import subprocess
import tempfile
import time
import unittest
import zlib
from pathlib import Path

from driver import FLOOR, KEEL, ROOT, KeelTest, environment

PATIENCE = 300  # seconds: a first run compiles kernels
COLORS = {"magenta": lambda r, g, b: min(r, b) > 2 * g + 30, "green": lambda r, g, b: g > 2 * max(r, b) + 30,
          "yellow": lambda r, g, b: min(r, g) > 4 * b + 100, "alarm": lambda r, g, b: r > 1.4 * max(g, b) + 8}
CARPET = {"type": "static", "shape": {"box": [40, 0.02, 12]}, "position": [-25, 0, 0], "color": "#ff00ff"}
# It is in view from the start and from the carpet, for a second.
BANNER = {"type": "static", "shape": {"box": [1, 30, 60]}, "position": [10, 15, 0], "color": "#ffff00", "remove_at": 1}
PLAYER = {"player": True, "heading": 90, "character": "figure.json",
          "input": [{"at": 1, "move": [-1, 0]}, {"at": 4.5, "move": [0, 0]}]}


def diamond(color):
    """A glTF model of an octahedron."""
    corners = [corner for x in (-0.6, 0.6) for y in (-1, 1) for z in (-0.6, 0.6)
               for corner in [(x, 0, 0), (0, y, 0), (0, 0, z)][::1 if x * y * z > 0 else -1]]
    data = struct.pack("<72f", *sum(corners, ()))
    return {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "gem", "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [*color, 1]}}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 24, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"byteLength": len(data),
                         "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}]}


class Reload(KeelTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset",
                                   "-fbdir", folder.name], stdout=subprocess.PIPE, text=True)
        cls.addClassCleanup(server.communicate)
        cls.addClassCleanup(server.terminate)
        cls.display = ":" + server.stdout.readline().strip()
        cls.screen = Path(folder.name) / "Xvfb_screen0"

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "shaders", self.folder / "shaders")
        shutil.copytree(ROOT / "assets", self.folder / "assets")
        self.save("figure.gltf", diamond([0, 1, 0]))
        self.save("figure.json", {"model": "figure.gltf"})

    def save(self, name, content):
        (self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content))

    def start(self, *words):
        self.env = environment({"DISPLAY": self.display, "WAYLAND_DISPLAY": None, "XDG_CONFIG_HOME": self.folder,
                                "KEEL_ASSETS": self.folder / "assets"})
        with open(self.folder / "log", "w") as log:
            self.program = subprocess.Popen([KEEL, *words], cwd=self.folder, env=self.env, stderr=log)
        self.addCleanup(self.program.wait)
        self.addCleanup(self.program.kill)
        self.heard = 0

    def press(self, key):
        subprocess.run(["xdotool", "search", "--onlyvisible", "--name", "^Keel", "windowfocus", "--sync"], env=self.env)
        subprocess.run(["xdotool", "key", key], env=self.env, check=True)

    def share(self, color):
        pixels = self.screen.read_bytes()[-1280 * 720 * 4:]
        step = 4 * 41
        return sum(map(COLORS[color], pixels[2::step], pixels[1::step], pixels[::step])) * step / len(pixels)

    def until(self, what, is_met):
        deadline = time.monotonic() + PATIENCE
        while not is_met():
            self.assertTrue(self.program.poll() is None and time.monotonic() < deadline,
                            f"{what}: {(self.folder / 'log').read_text()}")
            time.sleep(0.05)

    def see(self, color, least=0.002):
        self.until(f"no {color}", lambda: self.share(color) > least)

    def see_no(self, color):
        self.until(f"still {color}", lambda: self.share(color) < 0.001)

    def hear(self, phrase):
        self.until(f"no {phrase}", lambda: phrase in (self.folder / "log").read_text()[self.heard:])
        self.heard = len((self.folder / "log").read_text())

    def stays_on_the_carpet(self):
        for _ in range(10):
            self.assertGreater(self.share("magenta"), 0.1)
            self.assertLess(self.share("yellow"), 0.01)
            time.sleep(0.05)

    def play_until_on_the_carpet(self):
        self.start("play", self.scene(bodies=[FLOOR, CARPET, BANNER], characters=[PLAYER]))
        self.see("magenta", 0.25)

    def test_a_character_reloads_in_its_place_and_the_world_goes_on(self):
        self.play_until_on_the_carpet()
        self.save("figure.json", '{"model": "figure.gltf",\n"hidden": ["gme"]}')
        self.hear('figure.json:2: hidden[0]: ')
        self.see("alarm")
        self.assertGreater(self.share("green"), 0.002)
        self.save("figure.json", {"model": "figure.gltf", "hidden": ["gem"]})
        self.hear("reloaded the characters")
        self.stays_on_the_carpet()
        self.see_no("alarm")
        self.see_no("green")
        self.save("figure.json", {"model": "other.gltf"})
        self.hear("other.gltf")
        self.save("other.gltf", diamond([0, 1, 0]))
        self.see("green")
        self.save("other.gltf", diamond([1, 0, 1]))
        self.see_no("green")
        self.stays_on_the_carpet()

    def test_an_attachment_and_its_model_reload(self):
        self.play_until_on_the_carpet()
        self.see_no("yellow")
        self.save("hat.gltf", diamond([1, 1, 0]))
        hat = {"name": "hat", "model": "hat.gltf", "bone": "gem", "offset": [0, 0.6, 0], "scale": 0.8}
        self.save("figure.json", {"model": "figure.gltf", "attachments": [hat]})
        self.see("yellow")
        self.save("hat.gltf", diamond([0, 0, 1]))
        self.see_no("yellow")
        self.save("figure.json", {"model": "figure.gltf", "attachments": [{**hat, "bone": "gme"}]})
        self.hear("figure.json:1: attachments[0]: bone")
        self.stays_on_the_carpet()

    def test_an_edit_gives_the_controller_and_a_broken_one_survives_a_restart(self):
        self.save("figure.json", {"model": "figure.gltf", "controller": {"walk_speed": 0.01, "jog_speed": 0.02}})
        player = {**PLAYER, "input": [{"at": 0, "move": [-1, 0]}]}
        self.start("play", self.scene(bodies=[FLOOR, CARPET], characters=[player]))
        self.see("green")
        self.save("figure.json", {"model": "figure.gltf"})
        self.see("magenta", 0.25)
        self.save("figure.gltf", "{")
        self.hear("figure.gltf")
        self.press("r")
        self.hear("figure.gltf")
        self.see_no("magenta")
        self.press("F10")
        self.assertEqual(self.program.wait(PATIENCE), 0)

    def test_a_scene_reloads_round_the_player(self):
        self.play_until_on_the_carpet()
        self.save("scene.json", '{"bodies": [\n{"shape": 1}]}')
        self.hear("scene.json:2:")
        self.see("alarm")
        self.stays_on_the_carpet()
        self.scene(bodies=[FLOOR, {**CARPET, "color": "#ffff00"}], characters=[{**PLAYER, "input": []}])
        self.see("yellow", 0.1)
        self.see_no("alarm")
        self.scene(bodies=[FLOOR, CARPET], characters=[{**PLAYER, "input": [], "position": [20, 0, 0]}])
        self.see_no("yellow")
        self.assertEqual(self.share("magenta"), 0)

    def test_an_atlas_s_page_reloads(self):
        def paint(color):
            chunks = [b"IHDR" + struct.pack(">II5B", 1, 1, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(bytes([0, *color])),
                      b"IEND"]
            (self.folder / "dot.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(
                struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks))
        paint([255, 255, 0])
        self.save("dot.atlas", "dot.png\ndot\nbounds: 0,0,1,1\n")
        self.start("play", self.scene(
            bodies=[FLOOR], characters=[{"player": True, "character": None}],
            atlases=[{"file": "dot.atlas", "pixels_per_metre": 0.5}],
            sprites=[{"animation": "dot", "position": [0, 1, 2]}]))
        self.see("yellow")
        paint([255, 0, 255])
        self.see("magenta")

    def test_the_viewer_s_timeline_scrubs(self):
        def figure_at(x):
            subprocess.run(["xdotool", "mousemove", str(x), "472", "click", "1"], env=self.env, check=True)
            shots = [None]
            while len(shots) < 4 or len(set(shots[-3:])) > 1:
                time.sleep(0.3)
                shots.append(self.screen.read_bytes()[-1280 * 720 * 4:-1280 * 300 * 4])
            return shots[-1]
        self.start("view", "hero", "--clip", "punch", "--time", "0")
        self.see("alarm", 0.0002)  # the bones that it drives are orange
        first = figure_at(400)
        self.until("no scrubbing", lambda: figure_at(800) != first)
        self.until("no way back", lambda: figure_at(400) == figure_at(400) != figure_at(800))

    def edit_the_sky(self):
        sky = (ROOT / "shaders/sky.frag").read_text()
        self.see("green")
        self.save("shaders/sky.frag", "\n\nmistake")
        self.hear("shaders/sky.frag")
        self.see("alarm")
        self.assertGreater(self.share("green"), 0.002)
        self.save("shaders/sky.frag", "out vec4 paint;\nvoid main() { paint = vec4(1, 1, 0, 1); }")
        self.see("yellow", 0.02)
        self.see_no("alarm")
        self.save("shaders/sky.frag", sky)
        self.see_no("yellow")

    def test_shaders_reload_in_play(self):
        self.start("play", self.scene(bodies=[FLOOR], characters=[{**PLAYER, "input": []}]))
        self.edit_the_sky()

    def test_shaders_models_and_character_files_reload_in_view(self):
        self.start("view", "figure.json")
        self.edit_the_sky()
        self.save("figure.gltf", diamond([1, 0, 1]))
        self.see("magenta")
        self.save("figure.json", '{"model": ')
        self.hear("figure.json:1:")
        self.see("alarm")
        self.assertGreater(self.share("magenta"), 0.002)
        self.save("figure.json", {"model": "figure.gltf", "hidden": ["gem"]})
        self.see_no("magenta")
        self.see_no("alarm")


if __name__ == "__main__":
    unittest.main()
