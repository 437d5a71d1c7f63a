"""Type-checks the given .cl files with clang, in every configuration that the engine builds.

A file without `#pragma once` is a program's main file. Every other file must be included by a program, and is checked
as part of it.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLANG = (
    "clang -x cl -cl-std=CL1.2 -Xclang -finclude-default-header -fsyntax-only -I. -DGROUP_SIZE=64 "
    "-Wall -Wextra -Werror -Wno-psabi -Wno-unused-function"
).split()


def is_program(path: Path) -> bool:
    return "#pragma once" not in path.read_text(encoding="utf-8")


def flatten(path: Path, included: set[Path]) -> Iterator[str]:
    """Pastes each include once, as src/compute/source.c does."""
    if path in included:
        return
    included.add(path)
    yield f'#line 1 "{path}"'
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        include = re.match(r'#include "([^"]+)"', line)
        if include and Path(include[1]).is_file():
            yield from flatten(Path(include[1]), included)
            yield f'#line {number + 1} "{path}"'
        else:
            yield "" if line.startswith("#pragma once") else line


def check(path: Path, source: str) -> bool:
    configurations = [["-DLANES=1", "-DCPU_DEVICE=0"], ["-DLANES=8", "-DCPU_DEVICE=1"]]
    if path == Path("kernels/physics/physics.cl"):
        configurations.append([*configurations[1], "-DWIDE_LANES=16"])
    if re.search(r"\bDIMENSIONS\b", source):
        configurations = [[*options, f"-DDIMENSIONS={count}"] for options in configurations for count in (2, 3)]
    for options in configurations:
        result = subprocess.run([*CLANG, *options, "-"], input=source, capture_output=True, encoding="utf-8")
        if result.returncode != 0:
            print(f"{path} fails with {' '.join(options)}:\n{result.stderr}", file=sys.stderr)
            return False
    return True


def main() -> int:
    paths = [Path(name) for name in sys.argv[1:]]
    unchecked = set(paths)
    sources = {}
    for program in filter(is_program, paths):
        included: set[Path] = set()
        sources[program] = "\n".join(flatten(program, included)) + "\n"
        unchecked -= included
    for path in sorted(unchecked):
        print(f"{path} is not included by any of the given programs", file=sys.stderr)
    with ThreadPoolExecutor(2) as pool:
        passed = sum(pool.map(check, sources, sources.values()))
    print(f"{passed} of {len(sources)} kernel programs pass")
    return int(passed != len(sources) or bool(unchecked))


if __name__ == "__main__":
    sys.exit(main())
