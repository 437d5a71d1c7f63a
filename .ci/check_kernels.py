"""Type-checks the kernel programs among the given .cl files, in every shape that the engine builds them."""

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
    return path.parts[0] == "tests" or path.stem in (path.parent.name, "query", "query_watch")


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


def check(path: Path) -> bool:
    source = "\n".join(flatten(path, set())) + "\n"
    shapes = [["-DLANES=1", "-DCPU_DEVICE=0"], ["-DLANES=8", "-DCPU_DEVICE=1"]]
    if path.stem == "physics":
        shapes.append([*shapes[1], "-DWIDE_LANES=16"])
    if path.stem in ("physics", "character") or re.search(r"\bDIMENSIONS\b", source):
        shapes = [[*shape, f"-DDIMENSIONS={dimensions}"] for shape in shapes for dimensions in (2, 3)]
    for shape in shapes:
        result = subprocess.run([*CLANG, *shape, "-"], input=source, capture_output=True, encoding="utf-8")
        if result.returncode != 0:
            print(f"{path} fails with {' '.join(shape)}:\n{result.stderr}", file=sys.stderr)
            return False
    return True


def main() -> int:
    programs = [path for path in map(Path, sys.argv[1:]) if is_program(path)]
    with ThreadPoolExecutor(2) as pool:
        passed = sum(pool.map(check, programs))
    print(f"{passed} of {len(programs)} kernel programs pass")
    return int(passed != len(programs))


if __name__ == "__main__":
    sys.exit(main())
