"""What stands on the islands and does not move."""

import math

from .bodies import (DECK, IRON, PAVING, RED, SCENERY, STONE, TEAL, TIMBER, WHITE, Json, Point, beam, box, fixed,
                     turned)


def paving(x: float, ground: float, start: float, end: float, width: float) -> Json:
    return fixed(box(width, 0.2, end - start), (x, ground - 0.08, (start + end) / 2), PAVING, "stone")


def cottage(foot: Point, heading: float, roof: str) -> list[Json]:
    sine, cosine = math.sin(math.radians(heading)), math.cos(math.radians(heading))

    def part(shape: Json, x: float, y: float, z: float, color: str, look: str = "plain") -> Json:
        position = (foot[0] + x * cosine + z * sine, foot[1] + y, foot[2] + z * cosine - x * sine)
        return fixed(shape, position, color, look, rotation=[0, heading, 0])

    ridge = [(x, y, z) for x in (-3.1, 3.1) for y, z in [(0, -2.6), (0, 2.6), (0.15, -2.6), (0.15, 2.6), (2.1, 0)]]
    parts = [part(box(5.4, 0.7, 4.2), 0, 0.25, 0, STONE, "stone"), part(box(5.2, 2.4, 4), 0, 1.8, 0, WHITE),
             part({"hull": ridge}, 0, 2.95, 0, roof), part(box(0.7, 2, 0.7), 1.6, 4.6, -0.6, STONE, "stone"),
             part(box(1.1, 2.1, 0.3), 0, 1.05, 2.02, TEAL, "wood")]
    for x in (-1.65, 1.65):
        parts += [part(box(1, 1, 4.1), x, 1.8, 0, TIMBER, "wood"), part(box(0.76, 0.76, 4.14), x, 1.8, 0, "#35506b")]
    return [*parts, part(box(5.3, 1, 1), 0, 1.8, 0, TIMBER, "wood"), part(box(5.34, 0.76, 0.76), 0, 1.8, 0, "#35506b")]


def flag(foot: Point, height: float, color: str) -> list[Json]:
    x, y, z = foot
    cloth = {"hull": [(0, 0, 0.02), (0, 0, -0.02), (0, -0.8, 0.02), (0, -0.8, -0.02), (-1.5, -0.45, 0.3)]}
    return [beam(foot, (x, y + height, z), 0.1, **SCENERY), fixed(cloth, (x, y + height - 0.05, z), color, **SCENERY)]


def tower(foot: Point) -> list[Json]:
    x, y, z = foot
    return [fixed(box(3, 7, 3), (x, y + 3.5, z), STONE, "stone"),
            fixed(box(3.6, 0.5, 3.6), (x, y + 7.25, z), STONE, "stone"),
            fixed(box(0.4, 1.2, 3.06), (x, y + 5.2, z), IRON),
            fixed(turned([(2.8, 0), (0, 2.8)], 4), (x, y + 7.5, z), RED), *flag((x, y + 10, z), 1.8, TEAL)]


def rampart(start: float, end: float, ground: float, z: float) -> list[Json]:
    """It runs along x, and goes down into the sea."""
    merlons = [fixed(box(1, 0.75, 1.4), (start + 1 + 2 * step, ground + 4.375, z), STONE, "stone")
               for step in range(int((end - start) / 2))]
    return [fixed(box(end - start, 9, 1.4), ((start + end) / 2, ground - 0.5, z), STONE, "stone"), *merlons]


def gantry(ground: float, z: float, half_span: float, height: float) -> list[Json]:
    legs = [beam((side * (half_span + 0.5), ground - 0.2, z + lean), (side * half_span, ground + height + 0.4, z), 0.36)
            for side in (-1, 1) for lean in (-1.9, 0.9)]
    return [*legs, beam((-half_span - 0.7, ground + height + 0.2, z), (half_span + 0.7, ground + height + 0.2, z), 0.5)]


def jetty(top: float, start: float, end: float, width: float) -> list[Json]:
    posts = [beam((side * width / 2, top - 6, z), (side * width / 2, top + 0.7, z), 0.28)
             for side in (-1, 1) for z in (start + 1.5, end - 0.3)]
    return [fixed(box(width, 0.24, end - start), (0, top - 0.1, (start + end) / 2), DECK, "wood"), *posts]


def lighthouse(foot: Point) -> list[Json]:
    x, y, z = foot

    def drum(profile: list[tuple[float, float]], color: str, **keys: str) -> Json:
        return fixed(turned(profile, 16), foot, color, **keys)

    bands = [drum([(3.7 - 0.26 * band, 1.2 + 3.6 * band), (3.44 - 0.26 * band, 4.8 + 3.6 * band)],
                  RED if band % 2 else WHITE) for band in range(5)]
    windows = [fixed(box(0.7, 1.1, 0.4), (x, y + 6.6 + 3.6 * band, z - 3.14 + 0.26 * band), "#35506b")
               for band in range(4)]
    bars = [beam((x + 1.75 * math.sin(turn), y + 20, z + 1.75 * math.cos(turn)),
                 (x + 1.75 * math.sin(turn), y + 22.8, z + 1.75 * math.cos(turn)), 0.16, IRON)
            for turn in (math.pi * (bar + 0.5) / 3 for bar in range(6))]
    return [drum([(4.4, -0.5), (4.1, 1.2)], STONE), *bands, *windows, *bars,
            drum([(2.4, 19.2), (3.3, 19.8), (3.3, 20.2)], IRON), drum([(2.4, 22.8), (2.4, 23), (0, 25)], RED),
            fixed(turned([(1.4, 0), (1.4, 2.6)], 8), (x, y + 20.2, z), "#5d7488", name="lamp"),
            fixed(box(1.5, 2.6, 1.2), (x, y + 1.3, z - 3.9), TEAL, "wood")]
