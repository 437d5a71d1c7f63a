#!/usr/bin/python3
"""Generate Keel's hero, a skinned and animated glTF character. Needs only numpy."""

import argparse
from pathlib import Path

from hero import (actions, air, climbing, clothes, combat, gait, gear, get_up, glb, hair, head, landings, limbs,
                  stances, water)
from hero.clip import Clip
from hero.surface import Surface

DEFAULT_OUTPUT = Path(__file__).resolve().parent.parent / "characters" / "hero.glb"


def build_surfaces() -> list[Surface]:
    jacket = clothes.jacket()
    left_side = [limbs.forearm(), *limbs.fist(), limbs.boot()]
    return [
        jacket, clothes.trousers(), *gear.worn_over(jacket), *head.parts(), *hair.parts(),
        *left_side, *(part.mirrored() for part in left_side),
    ]


def build_clips() -> list[Clip]:
    """Clips can be played by number, so new ones go at the end."""
    return [
        stances.idle(), gait.WALK.clip(), gait.JOG.clip(), gait.RUN.clip(), air.jump(), air.fall(), landings.land(),
        combat.punch(), actions.interact(), water.tread(), stances.crouch(), gait.CROUCH_WALK.clip(), air.wind_up(),
        air.long_fall(), landings.hard_land(), stances.slide(), water.swim(), water.swim_up(), water.swim_down(),
        get_up.from_front(), get_up.from_back(), actions.greet(), *(each.clip() for each in gait.DIRECTIONAL),
        actions.hit(), combat.jab(), combat.kick(), combat.slash(), combat.aim(), climbing.climb(),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=DEFAULT_OUTPUT, help="the .glb file to write")
    output = parser.parse_args().output

    surfaces = build_surfaces()
    clips = build_clips()
    data = glb.encode(surfaces, clips)
    try:
        output.write_bytes(data)
    except OSError as error:
        parser.error(f"cannot write {output}: {error.strerror}")
    triangle_count = sum(len(surface.triangles()[0]) for surface in surfaces)
    print(f"{output}: {triangle_count} triangles, {len(clips)} clips, {len(data)} bytes")


if __name__ == "__main__":
    main()
