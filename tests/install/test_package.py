"""Makes the .deb from the build in $KEEL_BUILD, unpacks it into a temporary folder, and uses it from there."""
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KEEL_BUILD", ROOT / "build"))
OUTSIDE = ROOT / "tests/install/outside"
STRICT = ["-Wall", "-Wextra", "-Werror"]


class Package(unittest.TestCase):
    @classmethod
    def call(cls, *words, text=None, **variables):
        env = {name: value for name, value in os.environ.items() if name not in ["KEEL_ASSETS", "LD_LIBRARY_PATH"]}
        result = subprocess.run(list(map(str, words)), cwd=cls.folder, env={**env, **variables}, input=text,
                                capture_output=True, encoding="utf-8")
        if result.returncode != 0:
            raise AssertionError(f"{words} failed:\n{result.stdout}{result.stderr}")
        return result.stdout

    @classmethod
    def setUpClass(cls):
        if not shutil.which("dpkg-shlibdeps"):
            raise unittest.SkipTest("this system cannot make a .deb")
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "packed")
        [cls.deb] = cls.folder.glob("packed/keel_*.deb")
        cls.call("dpkg-deb", "--extract", cls.deb, "unpacked")
        cls.prefix = (cls.folder / "unpacked/usr").rename(cls.folder / "moved here")
        [cls.library] = cls.prefix.rglob("libkeel.so")
        cls.headers = sorted((cls.prefix / "include/keel").iterdir())
        cls.flags = shlex.split(cls.call("pkg-config", "--cflags", "--libs", "keel",
                                         PKG_CONFIG_LIBDIR=str(cls.library.parent / "pkgconfig")))

    def test_the_dependencies_cover_what_is_linked_and_what_is_opened(self):
        depends = self.call("dpkg-deb", "--field", self.deb, "Depends")
        for name in ["libassimp", "libexpat", "libglfw", "libicu", "libjson-c", "libopenal", "libqhull", "libstb",
                     "libdraco", "libmeshoptimizer", "libwebp", "opencl-icd", "libgl1", "fonts-dejavu-core"]:
            self.assertIn(name, depends)
        self.assertNotIn("-dev", depends)

    def test_the_library_exports_the_public_api_and_nothing_else(self):
        declared = {name for header in self.headers
                    for name in re.findall(r"^KEEL_API [^(]*?(\w+)\(", header.read_text(), re.MULTILINE)}
        exported = self.call("nm", "--dynamic", "--defined-only", "--format=just-symbols", self.library).split()
        self.assertIn("keel_world_step", declared)
        self.assertEqual(set(exported), declared)
        self.assertEqual([path.name for path in self.prefix.rglob("lib*.*") if not path.is_symlink()],
                         [self.library.resolve().name])

    def test_nothing_leads_back_to_the_checkout(self):
        for path in self.prefix.rglob("*"):
            self.assertIn(self.prefix, path.resolve().parents)
            if path.suffix in [".cmake", ".pc"]:
                self.assertNotIn(str(ROOT), path.read_text())
        for binary in [self.library, self.prefix / "bin/keel"]:
            self.assertNotRegex(self.call("readelf", "--dynamic", binary), "RPATH|RUNPATH")

    def test_each_header_compiles_alone_with_its_defaults(self):
        for header in self.headers:
            macros = re.findall(r"^#define (KEEL_\w+)[\s\\]+\(\((keel_\w+)\)\{", header.read_text(), re.MULTILINE)
            source = f"#include <keel/{header.name}>\n" + "".join(
                f"{kind} make_{macro}(void) {{ return {macro}; }}\n" for macro, kind in macros)
            include = ["-fsyntax-only", "-I", self.prefix / "include", "-"]
            with self.subTest(header.name):
                self.call("cc", "-x", "c", "-std=c17", "-Wpedantic", *STRICT, *include, text=source)
                self.call("c++", "-x", "c++", "-std=c++17", "-Wall", "-Werror", *include, text=source)

    def test_cpp_links(self):
        self.call("c++", "-x", "c++", OUTSIDE / "outside.c", *self.flags, "-o", "from_cpp")

    def test_the_examples_build_with_pkg_config_alone(self):
        examples = list((self.prefix / "share/doc/keel/examples").glob("*.c"))
        self.assertGreaterEqual(len(examples), 3)
        for example in examples:
            self.call("cc", *STRICT, example, *self.flags, "-o", example.stem)
        self.assertIn("2.00 s: 0.50 m", self.call("./falling_box"))

    def test_a_cmake_project_runs_a_scene(self):
        shutil.copytree(OUTSIDE, self.folder / "outside")
        self.call("cmake", "-S", "outside", "-B", "outside/build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.call("cmake", "--build", "outside/build")
        self.assertIn("0.50 m", self.call("outside/build/outside", "outside/scene.json"))

    def test_a_plain_install_can_be_moved(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        moved = (self.folder / "first").rename(self.folder / "déplacé")
        self.assertIn('"ticks": 5', self.call(moved / "bin/keel", "sim", "playground", "--ticks", 5))


if __name__ == "__main__":
    unittest.main()
