"""Builds the kernel tests and the benchmark in a configured build folder, and packs them with all that they load."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "bench"))
import scenes  # noqa: E402

NAME = "keel-check"
MAX_BYTES = 50_000_000
# What a driver shares with Keel: see `check`.
SYSTEM = re.compile(r"ld-linux|lib(c|m|z|stdc\+\+|gcc_s)\.so")
# Keel links none of these, but a driver may, and all parts of the C library must be of one version.
GLIBC_PARTS = ["libpthread.so.0", "libdl.so.2", "librt.so.1", "libutil.so.1", "libresolv.so.2"]
# What the kernel tests read, besides the assets.
TEST_FILES = ["tests/animation/face.*", "tests/world/*.keelsave"]
CHARACTER_BENCHMARKS = ["crowd bench_skeletal_animation 10000 TICKS", "movers bench_keel_movers moves 1000 TICKS",
                        "movers_tick bench_keel_movers whole 1000 TICKS"]


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def kernel_tests(build):
    """The quick tests that are run at each lane width, less those that need third-party models."""
    choice = ["--tests-regex", r"\.lanes8$", "--label-exclude", "slow"]
    listed = json.loads(output_of("ctest", "--test-dir", build, "--show-only=json-v1", *choice))
    return [test["name"].removesuffix(".lanes8") for test in listed["tests"] if "samples" not in test["name"]]


def copy_libraries(programs, folder):
    """Returns the name of the dynamic loader."""
    paths = {Path(path) for path in re.findall(r"(/\S+) \(0x", output_of("ldd", *programs))}
    libc = next(path for path in paths if path.name == "libc.so.6")
    (folder / "lib" / "system").mkdir(parents=True)
    for path in paths | {libc.with_name(name) for name in GLIBC_PARTS}:
        is_system = SYSTEM.match(path.name) or path.name in GLIBC_PARTS
        shutil.copy(path, folder / "lib" / ("system" if is_system else "") / path.name)
    copy_licences(paths, folder / "licences")
    return next(path.name for path in paths if path.name.startswith("ld-linux"))


def copy_licences(libraries, folder):
    folder.mkdir()
    shutil.copy(ROOT / "LICENSE", folder / "keel")
    if not shutil.which("dpkg-query"):
        return
    owners = subprocess.run(["dpkg-query", "--search", *(f"*/{path.name}" for path in libraries)], text=True,
                            capture_output=True).stdout
    for package in set(re.findall(r"^[^:\s]+", owners, re.MULTILINE)):
        if (notice := Path("/usr/share/doc", package, "copyright")).is_file():
            shutil.copy(notice, folder / package)
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")


def version():
    described = subprocess.run(["sh", "-c", "git describe --always --dirty"], cwd=ROOT, capture_output=True, text=True)
    return described.stdout.strip() or "unversioned"


def fill(folder, build):
    tests = {name: Path("tests", name.replace(".", "/test_")) for name in kernel_tests(build)}
    programs = [*tests.values(), Path("tests/archive/list_devices"),
                *(Path("tests/bench", f"bench_{name}") for name in ("keel", "keel_movers", "skeletal_animation"))]
    subprocess.run(["cmake", "--build", build, "--parallel", str(len(os.sched_getaffinity(0))), "--target",
                    *(program.name for program in programs)], stdout=sys.stderr, check=True)
    for name in ("bin", "scenes", "tests/animation", "tests/world"):
        (folder / name).mkdir(parents=True)
    for program in programs:
        output_of("strip", "-o", folder / "bin" / program.name, build / program)
    loader = copy_libraries(sorted((folder / "bin").iterdir()), folder)
    shutil.copy(Path(__file__).with_name("check"), folder)
    shutil.copytree(ROOT / "assets", folder / "assets", ignore=shutil.ignore_patterns("source"))
    for pattern in TEST_FILES:
        for path in ROOT.glob(pattern):
            shutil.copy(path, folder / path.relative_to(ROOT))
    for name in scenes.SCENES:
        scenes.write(name, folder / "scenes")
    lists = {"tests.txt": [f"{name} {program.name}" for name, program in tests.items()],
             "bench.txt": [*(f"{name} bench_keel scenes/{name}.json TICKS 10" for name in scenes.SCENES),
                           *CHARACTER_BENCHMARKS],
             "build.txt": [f"version='{version()}'", f"machine={platform.machine()}", f"loader={loader}",
                           f"glibc={os.confstr('CS_GNU_LIBC_VERSION').split()[1]}"]}
    for name, lines in lists.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines))


def main():
    build, archive = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as parent:
        fill(Path(parent, NAME), build)
        # The programs are nearly alike, so in a row, and with a dictionary larger than one, they cost little.
        output_of("tar", "--create", "--file", archive, "--directory", parent, "--sort=name", "--owner=0", "--group=0",
                  "--use-compress-program=xz -3", NAME)
    if archive.stat().st_size > MAX_BYTES:
        sys.exit(f"{archive} has {archive.stat().st_size:,} bytes, and must have at most {MAX_BYTES:,}")
    print(archive)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.cmd[0]} failed with status {error.returncode}")
