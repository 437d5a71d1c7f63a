#!/usr/bin/python3
"""Generate the demo's scene. The player goes along +z, so +x is to its left; the sea is at a height of 0."""

import argparse
import json
import math
import random
from pathlib import Path
from typing import Any

from islands import buildings, course, land
from islands.bodies import DECK, RED, STONE, TEAL, Json, box, fixed
from islands.land import Island

DEFAULT_OUTPUT = Path(__file__).resolve().parent.parent / "scenes" / "demo.json"
LOW, HIGH, PLAZA = 2.0, 7.0, 2.5
HARBOUR = Island(0, 15, 18, 27, LOW, beach=-140, sides=56)
NEAR_STACK, FAR_STACK = Island(0, 73.6, 5, 4.6, HIGH, sides=18), Island(0, 98.2, 5, 4.6, HIGH, sides=18)
SHOAL = Island(0, 113, 13, 9, -3.2, sides=18)
POINT = Island(0, 148, 19, 19, PLAZA, beach=180, sides=44)
WALL_Z, JETTY_END = 33, 46


def plant(plan: Island, seed: int, count: int, clear: list[tuple[float, float, float]]) -> list[Json]:
    """Trees round the rim and flowers inside it, keeping off the way and out of each clear circle."""
    dice, bodies = random.Random(seed), list[Json]()

    def is_free(x: float, z: float, way: float) -> bool:
        return abs(x) > way and all(math.hypot(x - at_x, z - at_z) > radius for at_x, at_z, radius in clear)

    for index in range(count):
        angle = 2 * math.pi * (index + dice.uniform(-0.3, 0.3)) / count
        x, z = plan.edge(angle, -dice.uniform(1.3, 3.5))
        if is_free(x, z, 7.5):
            bodies += land.tree(dice, (x, plan.top, z), dice.choice([0.85, 1, 1.2]))
        x, z = plan.edge(angle + 0.1, -dice.uniform(3.5, 9))
        if is_free(x, z, 5):
            foot = (x, plan.top, z)
            bodies.append(land.bush(dice, foot) if index % 3 else land.rock(dice, foot, dice.choice([0.9, 1.5])))
        x, z = plan.edge(angle, -dice.uniform(7, 15))
        if is_free(x, z, 3):
            bodies += land.flowers(dice, (x, plan.top, z))
        x, z = plan.edge(angle, dice.uniform(2, 5))
        if index % 2 and is_free(x, z, 8):
            bodies.append(land.rock(dice, (x, 0.1, z), dice.choice([1.5, 2.4, 3.4])))
    return bodies


def harbour() -> list[Json]:
    wall_line = [(x, WALL_Z, 3.2) for x in range(-20, 21, 3)]
    steps = [fixed(box(0.6, 4, 2), (2 + 0.6 * step, LOW - 2.25 - 0.25 * step, JETTY_END - 1.8), STONE, "stone")
             for step in range(15)]
    return [land.island(HARBOUR), *plant(HARBOUR, 3, 40, [(10.5, 12, 5), (-11, 19, 5), *wall_line]),
            buildings.paving(0, LOW, -8, 27, 4), buildings.paving(0, LOW, 27, 37, 13),
            buildings.paving(0, LOW, 37, 41, 4),
            *buildings.cottage((10.5, LOW, 12), -105, RED), *buildings.cottage((-11, LOW, 19), 110, TEAL),
            *buildings.tower((-7.95, LOW, WALL_Z)), *buildings.tower((7.95, LOW, WALL_Z)),
            *buildings.rampart(-19.4, -9.4, LOW, WALL_Z), *buildings.rampart(9.4, 19.4, LOW, WALL_Z),
            *buildings.jetty(LOW + 0.02, 41, JETTY_END, 3.4), *steps]


def stacks() -> list[Json]:
    dice = random.Random(5)
    banks = [{**land.island(plan), "group": course.BRIDGE_ENDS} for plan in (NEAR_STACK, FAR_STACK)]
    return [*banks, land.island(SHOAL),
            fixed(box(3.4, 0.24, 1.6), (0, HIGH - 0.1, 69.25), DECK, "wood"),
            fixed(box(1.4, 0.16, 4), (0, HIGH - 0.04, 103.6), DECK, "wood"),
            *land.tree(dice, (3.4, HIGH, 73), 0.85), *land.tree(dice, (-3.3, HIGH, 99), 1),
            land.bush(dice, (-3.4, HIGH, 75)), land.bush(dice, (3.3, HIGH, 96.5)),
            *land.flowers(dice, (-2.2, HIGH, 72)), *land.flowers(dice, (2.2, HIGH, 100)),
            *buildings.flag((1.6, HIGH, 101.5), 3, RED),
            *(land.rock(dice, (x, -3, z), 2.4) for x, z in [(-6, 111), (5, 116), (7, 109), (-4, 118)])]


def point() -> list[Json]:
    flags = [part for x in (-7.3, 7.3) for z in (134, 141, 148) for part in buildings.flag((x, PLAZA, z), 4, RED)]
    return [land.island(POINT), *plant(POINT, 8, 30, [(0, 158, 7), (-11, 156, 5), (4, 141, 8), (-4, 141, 8)]),
            buildings.paving(0, PLAZA, 133, 149, 14), buildings.paving(0, PLAZA, 149, 154.5, 4), *flags,
            *buildings.lighthouse((0, PLAZA, 158)), *buildings.cottage((-11, PLAZA, 156), 150, RED),
            *course.brazier((0, PLAZA, 150.5))]


def build() -> Json:
    balls, ropes = course.wrecking_balls(LOW + 0.02, WALL_Z - 1.6, 19)
    bridge, knots = course.rope_bridge(HIGH, 78.3, 93.5)
    paved = LOW + 0.02
    crates = [*course.stack(0, paved, 12.5, 4, 4), *course.stack(-0.9, paved, 6, 3, 3),
              *course.stack(4.6, LOW, 8.5, 3, 3),
              *course.stack(-5, LOW, 11, 5, 5), *course.stack(5.5, PLAZA + 0.02, 146.5, 3, 3),
              *course.stack(-5.5, PLAZA + 0.02, 137, 3, 2)]
    gems = [(0, LOW + 1, 9.5), (0, LOW + 1, 16), (-5, LOW + 1, 12.5), (0, LOW + 1, 38.5), (0, LOW + 1, 52),
            (0, LOW + 1, 61.7), (0, HIGH + 1, 73.6), (0, HIGH + 0.1, 86), (0, -0.2, 113), (2.5, -2.3, 116)]
    horizon = [(-115, 150, 34, 20), (150, 240, 55, 36), (80, 75, 15, 8), (-190, 370, 90, 62), (-90, -50, 30, 16),
               (150, -20, 42, 24), (-52, 72, 10, 7), (20, -160, 50, 30)]
    return {"characters": [{"name": "hero", "player": True, "position": [0, paved, 0]}],
            "npcs": [{"type": "guard", "name": f"guard{index}", "position": [x, PLAZA + 0.02, z]}
                     for index, (x, z) in enumerate([(-2.5, 139), (3, 141), (-3.5, 146), (2, 147.5)])],
            "bodies": [*land.sea(), *harbour(), *stacks(), *point(),
                       *(body for plan in horizon for body in land.far_island(*plan)), *course.crates(crates),
                       *course.gems(gems), *balls, *course.platforms(paved, HIGH, JETTY_END), *bridge,
                       *course.flotsam([(-4, 110), (4.5, 108.5), (3, 119), (-5, 116.5), (-7, 52), (8, 57)]),
                       *course.brick_wall(paved, WALL_Z)],
            "joints": [*ropes, *knots]}


def rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [rounded(item) for item in value]
    if isinstance(value, float):
        return int(near) if (near := round(value, 3)).is_integer() else near
    return value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=DEFAULT_OUTPUT, help="the scene file to write")
    output = parser.parse_args().output
    scene = rounded(build())
    lists = [f'"{key}": [\n' + ",\n".join(json.dumps(item, separators=(",", ":")) for item in items) + "\n]"
             for key, items in scene.items()]
    try:
        output.write_text("// The demo's level, written by assets/source/make_demo.py.\n"
                          '{\n"format": 1,\n"npc_types": "../configs/guards.json",\n' + ",\n".join(lists) + "\n}\n")
    except OSError as error:
        parser.error(f"cannot write {output}: {error.strerror}")
    print(f"{output}: {len(scene['bodies'])} bodies, {len(scene['joints'])} joints")


if __name__ == "__main__":
    main()
