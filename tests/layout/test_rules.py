"""The source tree keeps the rules in docs/architecture.md: includes point one way, and each API has one home."""

import graphlib
import os
import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = {
    path.relative_to(ROOT): path.read_text(encoding="utf-8")
    for top in ("src", "kernels")
    for path in sorted((ROOT / top).rglob("*"))
    if path.suffix in (".c", ".h", ".cl", ".cpp")
}
INCLUDES = [
    (path, Path(name) if name.startswith("kernels/") else Path("src", name))
    for path, text in SOURCES.items()
    for name in re.findall(r'^#include "(.+?)"', text, re.MULTILINE)
]


def component(path):
    """x.c, x.h and x_internal.h count as one file."""
    return str(path.with_suffix("")).removesuffix("_internal")


def cycles(edges):
    """One cycle at a time, each with an edge taken out before the next is looked for."""
    graph = defaultdict(set)
    for source, target in edges:
        if source != target:
            graph[source].add(target)
    found = []
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return found
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            found.append(" -> ".join(cycle))
            graph[cycle[0]].remove(cycle[1])


def sibling_folders(source, target):
    """The two folders where the paths part, if they part into folders."""
    for depth, (a, b) in enumerate(zip(source.parent.parts, target.parent.parts)):
        if a != b:
            yield "/".join(source.parts[:depth + 1]), "/".join(target.parts[:depth + 1])
            return


def uses_outside(folder, pattern):
    return [
        f"{path}: {match[0]}"
        for path, text in SOURCES.items()
        if path.parts[0] == "src" and not path.is_relative_to(folder)
        if (match := re.search(pattern, re.sub(r"//.*", "", text)))
    ]


class Rules(unittest.TestCase):
    def assert_none(self, faults):
        self.assertFalse(bool(faults), "\n" + "\n".join(faults))

    def test_the_search_finds_each_cycle(self):
        self.assertEqual(cycles(["ab", "bc", "ac", "aa"]), [])
        self.assertEqual(len(cycles(["ab", "bc", "ca", "xy", "yx"])), 2)

    def test_includes_give_the_whole_path(self):
        self.assertGreater(len(INCLUDES), 500)
        self.assert_none([f"{source}: {target}" for source, target in INCLUDES if target not in SOURCES])

    def test_no_cycle_between_files(self):
        self.assert_none(cycles((component(source), component(target)) for source, target in INCLUDES))

    def test_no_cycle_between_folders(self):
        self.assert_none(cycles(pair for edge in INCLUDES for pair in sibling_folders(*edge)))

    def test_a_module_includes_only_those_below_it(self):
        rank = ["keel", *os.environ["KEEL_MODULES"].split()].index
        self.assert_none([
            f"{source}: {target}"
            for source, target in INCLUDES
            if source.parts[0] == target.parts[0] == "src" and rank(target.parts[1]) > rank(source.parts[1])
        ])

    def test_only_gfx_calls_opengl(self):
        self.assert_none(uses_outside("src/gfx", r"<(glad|EGL|GL)/|\b(gl|egl)[A-Z]\w+\(|\bGL_[A-Z]\w*"))

    def test_only_compute_calls_opencl(self):
        self.assert_none(uses_outside("src/compute", r"<CL/|\bcl[A-Z]\w+\("))

    def test_only_platform_calls_the_operating_system(self):
        headers = r"<(sys/\w+|unistd|fcntl|dirent|pthread|dlfcn|link|elf|poll|signal|sched|spawn|pwd|libgen)\.h>"
        calls = r"(?<![\w.>])(realpath|mkstemp|mkdtemp|setenv|fileno|fdopen|clock_gettime|nanosleep|fork)\("
        self.assert_none(uses_outside("src/platform", f"{headers}|{calls}"))

    def test_nothing_forks(self):
        self.assert_none(uses_outside("nowhere", r"\b(v?fork|popen)\("))

    def test_every_file_is_written_through_one_path(self):
        self.assert_none(uses_outside("src/platform", r'\bfopen\([^;]*"[wa]|\brename\(|\bstbi_write_[a-z]+\('))
        caches = ("src/compute/", "src/asset/import/load.c", "src/platform/")
        self.assert_none([use for use in uses_outside("src/io", r"\b(file_write|draft_open)\(")
                          if not use.startswith(caches)])


if __name__ == "__main__":
    unittest.main()
