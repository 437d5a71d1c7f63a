"""The sea, the islands and what grows on them."""

import math
import random
from typing import NamedTuple

from .bodies import SCENERY, Json, Point, fixed, lump, turned

GRASS, ROCK, BARK = "#6aa548", "#a79c90", "#6d4a30"
LEAVES = ["#4f9d3f", "#63ad3f", "#3f8f4a", "#7cb342", "#e8a33d"]
NEEDLES = ["#2f7d55", "#378a55", "#2a7257"]
PETALS = ["#fff6e0", "#ffd54a", "#ff8a7a"]
SEA_BED = -7.0


class Island(NamedTuple):
    x: float
    z: float
    half_width: float
    half_length: float
    top: float
    beach: float | None = None  # degrees from +z towards +x: the side on which it slopes gently to the sea
    sides: int = 40

    def edge(self, angle: float, outward: float = 0.0) -> tuple[float, float]:
        sine, cosine = math.sin(angle), math.cos(angle)
        reach = (abs(sine) ** 2.8 + abs(cosine) ** 2.8) ** (-1 / 2.8)
        return (self.x + sine * (reach * self.half_width + outward),
                self.z + cosine * (reach * self.half_length + outward))

    def gentleness(self, angle: float) -> float:
        away = 180.0 if self.beach is None else abs(math.remainder(math.degrees(angle) - self.beach, 360))
        return min(max((52 - away) / 22, 0), 1)


def draped(rings: list[Point], sides: int, summit: Point) -> Json:
    """Land over rings of vertices, from the innermost outwards."""
    triangles = []
    for side in range(sides):
        after = (side + 1) % sides
        triangles.append([len(rings), side, after])
        for row in range(0, len(rings) - sides, sides):
            below = row + sides
            triangles += [[row + side, below + side, below + after], [row + side, below + after, row + after]]
    return fixed({"mesh": {"vertices": [*rings, summit], "triangles": triangles}}, (0, 0, 0), GRASS, "land")


def island(plan: Island) -> Json:
    dice, top = random.Random(int(plan.x + 7 * plan.z)), plan.top
    # From the top's edge down: how far out, how high, and how uneven.
    cliff = [(0, top, 0.15), (0.45, top - 0.25, 0.15), (0.1, 0.68 * top, 0.45), (0.75, 0.35 * top, 0.55),
             (1.2, -0.4, 0.5), (3.5, -2.2, 0.6), (10, SEA_BED, 0)]
    beach = [(0, top), (1.2, 0.92 * top), (2.8, 0.65 * top), (4.6, 0.3 * top), (7, -0.25), (10, -2.2), (17, SEA_BED)]
    vertices: list[Point] = []
    for (out, y, rough), (gentle_out, gentle_y) in zip(cliff, beach):
        for side in range(plan.sides):
            angle = 2 * math.pi * side / plan.sides
            share = plan.gentleness(angle)
            x, z = plan.edge(angle, out + (gentle_out - out) * share + dice.uniform(-rough, rough))
            bump = 0 if y == top else dice.uniform(-rough, rough) * (1 - share) * min(top / 5, 1.5)
            vertices.append((x, y + (gentle_y - y) * share + bump, z))
    return draped(vertices, plan.sides, (plan.x, top, plan.z))


def sea() -> list[Json]:
    depth, side = -SEA_BED + 5, 1800
    return [{"name": "sea", "type": "static", "shape": {"box": [side, depth, side]}, "position": [0, -depth / 2, 70],
             "water": {}, "color": "#0f8fc0"},
            {"type": "static", "shape": {"box": [side, 1, side]}, "position": [0, SEA_BED - 0.5, 70], "visible": False}]


def tree(dice: random.Random, foot: Point, size: float = 1.0) -> list[Json]:
    x, y, z = foot
    turn: Json = {"rotation": [0, dice.randrange(360), 0], **SCENERY}
    trunk = fixed(turned([(0.26 * size, -0.3), (0.15 * size, 2.6 * size)], 5), foot, BARK)
    if dice.random() < 0.45:
        color = dice.choice(NEEDLES)
        tiers = [(turned([(radius * size, 0), (0, 2.3 * size)], 7), height * size)
                 for radius, height in [(1.7, 1.7), (1.35, 2.9), (0.95, 4.1)]]
        return [trunk, *(fixed(cone, (x, y + height, z), color, **turn) for cone, height in tiers)]
    color, angle = dice.choice(LEAVES), dice.uniform(0, 2 * math.pi)
    side = (x + 1.1 * size * math.sin(angle), y + 2.9 * size, z + 1.1 * size * math.cos(angle))
    return [trunk, fixed(lump(1, 3.6 * size, 3.1 * size, 22), (x, y + 3.7 * size, z), color, **turn),
            fixed(lump(2, 2.3 * size, 1.9 * size), side, color, **turn)]


def rock(dice: random.Random, position: Point, size: float) -> Json:
    return fixed(lump(dice.randrange(3), size, 0.8 * size, 13), position, ROCK, rotation=[0, dice.randrange(360), 0])


def bush(dice: random.Random, foot: Point) -> Json:
    x, y, z = foot
    return fixed(lump(3, 1.5, 1.1, 14), (x, y + 0.3, z), dice.choice(LEAVES[:4]), rotation=[0, dice.randrange(360), 0],
                 **SCENERY)


def flowers(dice: random.Random, foot: Point) -> list[Json]:
    x, y, z = foot
    color, petals = dice.choice(PETALS), turned([(0, 0), (0.07, 0.09), (0, 0.11)], 4)
    return [fixed(petals, (x + dice.uniform(-0.6, 0.6), y, z + dice.uniform(-0.6, 0.6)), color, **SCENERY)
            for _ in range(4)]


def far_island(x: float, z: float, radius: float, top: float) -> list[Json]:
    """A wooded hill on the horizon."""
    dice, sides = random.Random(int(x * z)), 13
    rings: list[Point] = []
    for reach, height in [(0.2, 0.85), (0.36, 0.5), (0.6, 0.36), (0.84, 0.2), (0.94, 0), (1.1, SEA_BED / top)]:
        for side in range(sides):
            angle, out = 2 * math.pi * (side + dice.uniform(-0.25, 0.25)) / sides, reach + dice.uniform(-0.05, 0.05)
            rings.append((x + radius * out * math.sin(angle), top * height * dice.uniform(0.78, 1.22),
                          z + radius * out * math.cos(angle)))
    size = round(2 + radius / 14)
    pine = turned([(0.42 * size, -0.3 * size), (0, 1.2 * size)], 5)
    return [draped(rings, sides, (x, top, z)),
            *(fixed(pine, foot, dice.choice(NEEDLES), **SCENERY) for foot in dice.sample(rings[sides:4 * sides], 14))]
