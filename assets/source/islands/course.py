"""What the player meets on the way, in order. The rules in src/demo find these bodies and joints by their names."""

import itertools
import math
import random

from .bodies import (DECK, GOLD, IRON, RED, SCENERY, STONE, TEAL, WHITE, Json, Point, beam, box, fixed, rope, turned)
from .buildings import gantry

CRATE = 0.7
BRICK_COLORS = ["#b9563c", "#c4653f", "#ad4d38", "#cc7448", "#b85f45"]


def crates(places: list[Point]) -> list[Json]:
    return [{"name": f"crate{index}", "shape": box(CRATE, CRATE, CRATE), "position": place, "density": 30,
             "friction": 0.5, "events": True} for index, place in enumerate(places)]


def stack(x: float, ground: float, z: float, base: int, rows: int, spacing: float = 0.86) -> list[Point]:
    """Each row is one shorter than the one below. The gaps let a row drag the next one down."""
    return [(x + spacing * (column - (base - row - 1) / 2), ground + CRATE * (row + 0.5), z)
            for row in range(rows) for column in range(base - row)]


def gems(places: list[Point]) -> list[Json]:
    shape = turned([(0, -0.3), (0.23, 0.06), (0.14, 0.22)], 6)
    return [{"name": f"gem{index}", "type": "kinematic", "shape": shape, "position": place, "color": GOLD,
             "look": "glow", "angular_velocity": [0, 120, 0], **SCENERY} for index, place in enumerate(places)]


def brick_wall(ground: float, z: float) -> list[Json]:
    """A thousand bricks in a running bond: twenty courses of 25, two deep."""
    dice, bricks = random.Random(1), list[Json]()
    length, height, depth, gap = 0.5, 0.22, 0.28, 0.004
    for row, leaf, column in itertools.product(range(20), (-0.5, 0.5), range(25)):
        x = (column - 12 + (0.22 if row % 2 else -0.22)) * (length + gap)
        brick: Json = {"shape": box(length, height, depth),
                       "position": (x, ground + height * (row + 0.5), z + leaf * (depth + gap)), "density": 120,
                       "color": dice.choice(BRICK_COLORS)}
        bricks.append({**brick, "events": True} if len(bricks) % 9 == 0 else brick)
    bricks[-13]["name"] = "coping"
    return bricks


def wrecking_balls(ground: float, pivot_z: float, target_z: float) -> tuple[list[Json], list[Json]]:
    """Two balls, drawn back by ropes that a blow on the target cuts."""
    height, length, drawn_back = 10.0, 8.45, math.radians(64)
    y, z = ground + height - length * math.cos(drawn_back), pivot_z - length * math.sin(drawn_back)
    hook_z = z - 2.5
    face: Json = {"rotation": [90, 0, 0]}
    bodies = [*gantry(ground, pivot_z, 5.6, height), *gantry(ground, hook_z, 5.6, height - 1.5),
              beam((0, ground, target_z + 0.2), (0, ground + 1.5, target_z + 0.2), 0.22, name="target3"),
              fixed(turned([(0.6, -0.08), (0.6, 0.08)], 16), (0, ground + 1.35, target_z), RED, name="target0", **face)]
    bodies += [fixed(turned([(radius, -out), (radius, 0)], 16), (0, ground + 1.35, target_z), color, name=name,
                     **face, **SCENERY)
               for name, radius, out, color in [("target1", 0.42, 0.09, WHITE), ("target2", 0.22, 0.1, RED)]]
    joints = []
    for index, x in enumerate((-2.3, 2.3)):
        name = f"ball{index}"
        bodies.append({"name": name, "shape": {"sphere": 1.2}, "position": (x, y, z), "density": 500, "color": IRON,
                       "look": "plain", "linear_damping": 0.22, "angular_damping": 1, "events": True})
        joints += [rope([None, name], (x, ground + height, pivot_z), (x, y, z)),
                   rope([None, name], (x, ground + height - 1.5, hook_z), (x, y, z), name=f"latch{index}")]
    return bodies, joints


def platforms(low: float, high: float, start: float) -> list[Json]:
    """A ferry, a turntable and a lift, which span 22.4 m from `start`."""
    def platform(name: str, shape: Json, y: float, z: float, color: str, look: str, **keys: object) -> Json:
        return {"name": name, "type": "kinematic", "shape": shape, "position": (0, y - 0.2, z), "color": color,
                "look": look, **keys}

    table_z, lift_z = start + 15.7, start + 20.7
    spokes = [platform(f"spoke{turn}", box(6.1, 0.44, 0.5), low, table_z, WHITE, "plain", rotation=[0, turn, 0],
                       angular_velocity=[0, 22, 0], **SCENERY) for turn in (0, 90)]
    rails = [beam((x, -4, lift_z), (x, high + 1.2, lift_z), 0.3) for x in (-1.95, 1.95)]
    return [platform("ferry", box(3.4, 0.4, 3.4), low, start + 1.8, TEAL, "wood",
                     path={"points": [(0, low - 0.2, start + 10.7)], "speed": 3, "wait": 1.5, "ease": True}),
            platform("turntable", turned([(2.6, -0.5), (3.22, -0.1), (3.22, 0.2)], 16), low, table_z, RED, "plain",
                     angular_velocity=[0, 22, 0]),
            *spokes, fixed(turned([(1.5, -7), (0.9, 0)], 8), (0, low - 0.7, table_z), STONE), *rails,
            platform("lift", box(3.4, 0.4, 3.4), low, lift_z, TEAL, "wood",
                     path={"points": [(0, high - 0.2, lift_z)], "speed": 2, "wait": 2, "ease": True})]


# The end planks are anchored inside the banks and their posts, so they all share a collision group.
BRIDGE_ENDS = 1


def rope_bridge(top: float, start: float, end: float) -> tuple[list[Json], list[Json]]:
    """Hinged planks. Every third has uprights, which carry the hand ropes."""
    count, sag, half_width, rail = 25, 0.9, 0.95, 1.0
    pitch = (end - start) / count

    def hang(share: float) -> tuple[float, float]:
        return top - 0.05 - 4 * sag * share * (1 - share), start + (end - start) * share

    uprights = [{"shape": box(0.07, rail, 0.07), "position": (x, rail / 2, 0), "density": 0.2}
                for x in (-half_width, half_width)]
    plank = box(2 * half_width + 0.2, 0.09, 0.86 * pitch)
    names: list[str | None] = [None, *(f"plank{index}" for index in range(count)), None]
    bodies, posts = [], [(names[0], top + rail + 0.2, start)]
    for index in range(count):
        (y0, z0), (y1, z1) = hang(index / count), hang((index + 1) / count)
        tilt, has_uprights = math.atan2(y0 - y1, z1 - z0), index % 3 == 0 and 0 < index < count - 1
        y, z = (y0 + y1) / 2, (z0 + z1) / 2
        bodies.append({"name": names[index + 1], "shape": {"compound": [{"shape": plank}, *uprights]} if has_uprights
                       else plank, "position": (0, y, z), "rotation": [math.degrees(tilt), 0, 0], "density": 450,
                       "color": DECK, "look": "wood", "linear_damping": 0.6, "angular_damping": 2})
        if has_uprights:
            posts.append((names[index + 1], y + rail * math.cos(tilt), z + rail * math.sin(tilt)))
    bodies[0]["group"] = bodies[-1]["group"] = BRIDGE_ENDS
    posts.append((None, top + rail + 0.2, end))
    joints: list[Json] = []
    for x in (-half_width, half_width):
        joints += [{"type": "ball", "bodies": names[index:index + 2], "anchor": (x, *hang(index / count))}
                   for index in range(count + 1)]
        joints += [rope([a[0], b[0]], (x, a[1], a[2]), (x, b[1], b[2]), 1.08) for a, b in zip(posts, posts[1:])]
        bodies += [beam((1.2 * x, top - 1, z), (1.2 * x, top + 1.7, z), 0.3) for z in (start - 0.1, end + 0.1)]
    for body in bodies[count:]:
        body["group"] = BRIDGE_ENDS
    return bodies, joints


def flotsam(places: list[tuple[float, float]]) -> list[Json]:
    buoy = turned([(0.25, -0.45), (0.55, 0), (0.12, 1.0)], 8)
    kinds: list[Json] = [{"shape": box(0.9, 0.9, 0.9)},
                         {"shape": buoy, "color": RED, "look": "plain", "lock_rotation": True}]
    return [{**kinds[index % 2], "position": (x, 0.1, z), "density": 380, "rotation": [0, 40 * index, 0]}
            for index, (x, z) in enumerate(places)]


def brazier(foot: Point) -> list[Json]:
    return [fixed(turned([(1.5, 0), (1.4, 0.22)], 8), foot, STONE),
            fixed(turned([(0.4, 0.2), (0.22, 0.9)], 8), foot, STONE),
            fixed(turned([(0.25, 0.9), (0.65, 1.25), (0.65, 1.35)], 8), foot, IRON, name="brazier")]
