"""Write a C table of every function, struct, field and enum value in the release's headers: abi_table.py OUTPUT.c

The table is compiled once against those headers and once against today's, and test_released_api.c compares the two.
It repeats the release's prototypes and callback types, so a changed signature fails to compile.
"""

import re
import sys
from pathlib import Path

HEADERS = sorted((Path(__file__).parent / "include" / "keel").glob("*.h"))
TEXT = re.sub(r"//.*|^#(.*\\\n)*.*", "", "".join(path.read_text("utf-8") for path in HEADERS), flags=re.MULTILINE)


def field_names(body):
    """A reserved field may be given a name and a use."""
    for declaration in body.split(";")[:-1]:
        callback = re.search(r"\(\*(\w+)\)", declaration)
        names = [callback[1]] if callback else re.findall(r"(\w+)(?:\[\d+\])*\s*(?:,|$)", declaration)
        yield from (name for name in names if name != "reserved")


def rows():
    for name in re.findall(r"KEEL_API [^(]*?(\w+)\(", TEXT):
        yield f"ABI_FUNCTION({name})"
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", TEXT, re.DOTALL):
        yield f"ABI_STRUCT({name}, {int(body.split()[:2] == ['uint32_t', 'size;'])})"
        yield from (f"ABI_FIELD({name}, {field})" for field in field_names(body))
    for body in re.findall(r"enum \w* ?\{(.*?)\}", TEXT, re.DOTALL):
        yield from (f"ABI_CONSTANT({name})" for name in re.findall(r"KEEL_\w+", body))
    yield from ("ABI_CONSTANT(KEEL_ALL_LAYERS)", "ABI_CONSTANT(KEEL_INVISIBLE)", "{0}")


declarations = re.findall(r"KEEL_API [^;]*;|typedef \w+ \w+_fn\([^;]*;", TEXT)
Path(sys.argv[1]).write_text("\n".join([
    '#include "abi.h"', '#include "keel/keel.h"', *declarations,
    "const AbiRow ABI_TABLE[] = {", ",\n".join(rows()), "};\n",
]), "utf-8")
