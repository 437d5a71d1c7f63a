#!/usr/bin/python3
"""Generate Keel's hero, a skinned and animated glTF character. Needs only numpy."""

import argparse
from pathlib import Path

from hero import actions, clothes, gait, gear, glb, hair, head, limbs
from hero.surface import Surface

DEFAULT_OUTPUT = Path(__file__).resolve().parent.parent / "characters" / "hero.glb"


def build_surfaces() -> list[Surface]:
    jacket = clothes.jacket()
    left_side = [limbs.forearm(), *limbs.fist(), limbs.boot()]
    return [
        jacket, clothes.trousers(), *gear.worn_over(jacket), *head.parts(), *hair.parts(),
        *left_side, *(part.mirrored() for part in left_side),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=DEFAULT_OUTPUT, help="the .glb file to write")
    output = parser.parse_args().output

    surfaces = build_surfaces()
    clips = [actions.idle(), *gait.clips(), actions.jump(), actions.fall(), actions.land(), actions.punch()]
    data = glb.encode(surfaces, clips)
    try:
        output.write_bytes(data)
    except OSError as error:
        parser.error(f"cannot write {output}: {error.strerror}")
    triangle_count = sum(len(surface.triangles()[0]) for surface in surfaces)
    print(f"{output}: {triangle_count} triangles, {len(clips)} clips, {len(data)} bytes")


if __name__ == "__main__":
    main()
