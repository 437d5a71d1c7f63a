"""Backdrops that repeat sideways. They are paler with distance, and the land's bottom rows are of one colour."""

import math
from random import Random

from .picture import Animations, Picture, mix
from .shapes import Point, Shape, box, moved, oval, polygon, rim

WIDTH = 640


def _hills(height: int, level: float, waves: list[tuple[int, float, float]]) -> Shape:
    """Each wave is a whole number of cycles, a height and a phase."""
    tops = [level + sum(size * math.sin(2 * math.pi * cycles * x / WIDTH + phase) for cycles, size, phase in waves)
            for x in range(WIDTH)]
    return {(x, y) for x, top in enumerate(tops) for y in range(round(top), height)}


def sky() -> Picture:
    picture = Picture(64, 320)
    for x, y in box(0, 0, picture.width, picture.height):
        picture.fill({(x, y)}, mix(0x58AEF0, 0xDDF2FA, min((y + 4 * ((x + y) % 2)) // 24, 12) / 12))
    return picture


def clouds() -> Picture:
    picture, random = Picture(WIDTH, 128, wraps=True), Random(4)
    for x, base, length in [(90, 60, 120), (245, 112, 64), (370, 44, 80), (530, 96, 140), (215, 22, 36)]:
        count = max(length // 24, 3)
        puffs = []
        for i in range(count):
            share = (i + 0.5) / count
            swell = math.sin(math.pi * share) ** 2 * random.uniform(0.7, 1.1)
            radius = 4 + length * (0.05 + 0.08 * swell)
            puffs.append(oval(x + (share - 0.5) * length * 0.85, base - (0.4 + 0.6 * swell) * radius, radius, radius))
        above = box(x - length, 0, 2 * length, base)
        whole = oval(x, base - 2, 0.52 * length, 3 + 0.05 * length).union(*puffs) & above
        picture.fill(whole, 0xD5E7FA)
        for puff in puffs:
            picture.fill(whole & moved(puff, -1, -3), 0xEDF6FF)
        for puff in puffs:
            picture.fill(whole & puff & moved(puff, -3, -6), 0xFFFFFF)
        picture.fill(rim(whole, 0, 2), 0xC5DDF6)
    return picture


def _jagged(start: Point, end: Point, steps: int, random: Random) -> list[Point]:
    return [(start[0] + (end[0] - start[0]) * i / steps + (random.uniform(-6, 6) if 0 < i < steps else 0),
             start[1] + (end[1] - start[1]) * i / steps) for i in range(steps + 1)]


def _peak(picture: Picture, x: int, top: int, haze: float, random: Random) -> None:
    base = picture.height
    spread = 1.05 * (base - top)
    right = _jagged((x, top), (x + spread, base), 9, random)
    shape = polygon(_jagged((x, top), (x - spread, base), 9, random)[::-1] + right)
    shadow = shape & polygon(_jagged((x, top), (x + 0.2 * spread, base), 11, random) + [(x + 2 * spread, base),
                                                                                        (x + spread, top)])
    snow_line = [(x + i * 9.0, 62 + (i % 2) * 9 + random.uniform(-4, 4)) for i in range(-9, 10)]
    snow = shape & polygon([(x - 90, 0), *snow_line, (x + 90, 0)])
    for part, color in [(shape, 0x93B2E0), (shadow, 0x7B98D2), (snow, 0xF6FAFF), (snow & shadow, 0xC6D9F5)]:
        picture.fill(part, mix(color, 0xBEDAF5, haze))


def mountains() -> Picture:
    picture, random = Picture(WIDTH, 192, wraps=True), Random(7)
    for x, top, haze in [(10, 52, 0.55), (215, 44, 0.55), (420, 58, 0.55), (110, 14, 0.1), (520, 26, 0.1),
                         (325, 38, 0.1)]:
        _peak(picture, x, top, haze, random)
    picture.fill(_hills(192, 138, [(2, 9, 1), (5, 5, 0), (11, 1.5, 2)]), 0x8DBBD6)
    picture.fill(_hills(192, 162, [(3, 8, 3), (7, 3, 1)]), 0x83BDC6)
    return picture


def _pine(x: float, base: float, height: float) -> Shape:
    shape: Shape = set()
    for tier in range(5):
        top, half = base - height * (1 - 0.16 * tier), height * (0.11 + 0.045 * tier)
        shape |= polygon([(x, top), (x + half, top + 0.27 * height), (x, top + 0.31 * height),
                          (x - half, top + 0.27 * height)])
    return shape | box(round(x) - 1, round(base) - 6, 3, 16)


def _round_tree(x: float, base: float, height: float) -> Shape:
    lobes = [(0, 0.66, 0.22), (-0.19, 0.44, 0.2), (0.2, 0.42, 0.2), (0, 0.28, 0.25)]
    return box(round(x) - 1, round(base) - 6, 3, 16).union(
        *(oval(x + right * height, base - up * height, size * height, size * height) for right, up, size in lobes))


def forest() -> Picture:
    picture, random = Picture(WIDTH, 160, wraps=True), Random(3)
    for level, size, step, color, light in [(68, 40, 16, 0x7DC0B4, 0x92CEBA), (104, 54, 32, 0x55A896, 0x70BD9C)]:
        for slot in random.sample(range(0, WIDTH, step), WIDTH // step):
            x = slot + random.randrange(step // 2) + 0.5
            base = level + 8 * math.sin(2 * math.pi * 2 * x / WIDTH + level) + 4
            shape = (_pine if random.random() < 0.65 else _round_tree)(x, base, size * random.uniform(0.75, 1.2))
            picture.fill(shape, color)
            picture.fill(rim(shape, -3, -2), light)
        picture.fill(_hills(160, level, [(2, 8, level)]), color)
    hedge: Shape = box(0, 134, WIDTH, 26)
    for left in range(-16, WIDTH + 16, 16):
        radius = Random(left % WIDTH).uniform(9, 16)
        hedge |= oval(left, 134, radius, radius)
    hedge &= box(0, 0, WIDTH, 160)
    picture.fill(hedge, 0x459884)
    picture.fill(rim(hedge, 0, -2), 0x62B389)
    return picture


def animations() -> Animations:
    return {"sky": [sky()], "clouds": [clouds()], "mountains": [mountains()], "forest": [forest()]}
