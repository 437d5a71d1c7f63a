"""Decorations. Each stands on the middle of its bottom edge."""

import math
from random import Random

from .picture import Animations, Picture, Ramp, mix
from .shapes import Shape, around, box, moved, oval, polygon, rim, stroke
from .tiles import GRASS, STONE, WOOD

LEAF = Ramp(0xA8E25C, 0x62BE4B, 0x38954E, 0x1F5743)
DEEP_LEAF = Ramp(0x4FAC4C, 0x38954E, 0x2A774F, LEAF.line)
BARK = Ramp(0xB98255, 0x93603F, 0x6C4235, 0x42272C)
PETALS = [(0xFFFFFF, 0xFFC93C), (0xFF7FA0, 0xFFF0B0), (0xFFD447, 0xE8822E)]
Clump = tuple[float, float, float]


def _puff(x: float, y: float, radius: float, random: Random) -> Shape:
    shape, count = oval(x, y, radius - 1, 0.85 * radius - 1), int(radius * 0.9)
    for i in range(count):
        angle, size = 2 * math.pi * (i + 0.4 * random.random()) / count, random.uniform(2.8, 4)
        shape |= oval(x + (radius - 2.5) * math.cos(angle), y + (0.85 * radius - 2.5) * math.sin(angle), size, size)
    return shape


def _foliage(picture: Picture, clumps: list[Clump], ramp: Ramp, random: Random) -> None:
    for x, y, radius in clumps:
        shape = _puff(x, y, radius, random)
        picture.cast_shadow(shape, DEEP_LEAF.shade, 2)
        picture.fill(shape, ramp.shade)
        picture.fill(shape & _puff(x - 0.15 * radius, y - 0.3 * radius, radius, random), ramp.base)
        picture.fill(shape & _puff(x - 0.3 * radius, y - 0.55 * radius, 0.62 * radius, random), ramp.light)
        for _ in range(int(radius / 3)):
            left, top = round(x + radius * random.uniform(-0.6, 0.5)), round(y + radius * random.uniform(-0.1, 0.4))
            picture.stamp("l.l .l.", left, top, {"l": ramp.light if top < y + 1 else ramp.shade})


def _fruit(picture: Picture, places: list[tuple[int, int]], art: str) -> None:
    for x, y in places:
        picture.stamp(art, x, y, {"w": 0xFFD0B8, "r": 0xF0504A, "d": 0xB83048})


def tree() -> Picture:
    picture, random = Picture(112, 144), Random(2)
    _foliage(picture, [(36, 76, 16), (78, 76, 17), (56, 64, 24)], DEEP_LEAF, random)
    trunk = (stroke([(56, 146), (55, 128), (57, 106), (54, 86), (44, 68)], [10, 7, 6, 5, 3])
             | stroke([(57, 104), (68, 90), (74, 72)], [4, 3, 2.5]) | polygon([(40, 144), (56, 130), (72, 144)]))
    picture.fill(around(trunk), BARK.line)
    picture.fill(trunk, BARK.base)
    picture.fill(rim(trunk, -2, 0), BARK.light)
    picture.fill(rim(trunk, 4, 0) | trunk & oval(56, 70, 40, 24), BARK.shade)
    for x, y, length in [(53, 102, 8), (56, 114, 6), (52, 124, 9), (57, 133, 8)]:
        picture.fill(box(x, y, 1, length), BARK.shade)
    crown = Picture(picture.width, picture.height)
    _foliage(crown, [(22, 62, 17), (90, 62, 17), (44, 64, 16), (70, 62, 17), (30, 40, 19), (82, 39, 19), (56, 44, 19),
                     (55, 22, 19)], LEAF, random)
    _fruit(crown, [(26, 64), (48, 50), (84, 46), (70, 68), (62, 27), (33, 42), (95, 66)], ".rr. rwrr rrrd .dd.")
    picture.colors |= crown.colors
    picture.fill(around(picture.painted() - around(trunk) - trunk) - picture.painted(), LEAF.line)
    return picture


def bush() -> Picture:
    picture, random = Picture(56, 30), Random(5)
    _foliage(picture, [(28, 15, 13), (13, 23, 10), (43, 23, 10), (28, 28, 10)], LEAF, random)
    _fruit(picture, [(12, 22), (24, 12), (33, 16), (44, 23), (27, 25)], "wr rd")
    picture.outline(LEAF.line)
    return picture


def _blades(picture: Picture, roots: range, sway: float) -> None:
    for i, x in enumerate(roots):
        tip = (x + 1 + (i % 3 - 1) * 2.5 + sway, picture.height - 6 - i * 7 % 5)
        picture.fill(polygon([(x - 1, picture.height), tip, (x + 2.5, picture.height)]),
                     GRASS.shade if i % 2 else GRASS.base)


def flowers(sway: float) -> Picture:
    picture = Picture(32, 32)
    for (x, top), (petal, heart) in zip([(7, 19), (16, 14), (25, 21)], PETALS):
        lean = round(sway)
        picture.fill(stroke([(x + 0.5, 32), (x + 0.5, top + 6), (x + lean + 0.5, top)], [0.6] * 3), LEAF.shade)
        picture.stamp("..ll lll.", x + 1, top + 6, {"l": LEAF.base})
        picture.stamp("..ppp.. .ppppp. ppphppp pphhhpp sppppps .spsps. ..s.s..", x + lean - 3, top - 3,
                      {"p": petal, "h": heart, "s": mix(petal, 0x8A4A7A, 0.3)})
    _blades(picture, range(4, 30, 7), sway)
    return picture


def tuft(sway: float) -> Picture:
    picture = Picture(32, 32)
    _blades(picture, range(9, 24, 3), sway)
    return picture


def sign() -> Picture:
    picture = Picture(32, 36)
    post, board = box(13, 1, 5, 35), polygon([(2, 5), (24, 5), (31, 12.5), (24, 20), (2, 20)])
    picture.fill(post, WOOD.shade)
    picture.fill(rim(post, -1, 0), WOOD.base)
    picture.cast_shadow(board, WOOD.line, 2)
    picture.model(board, WOOD)
    picture.fill(box(2, 9, 4, 1) | box(2, 16, 6, 1), WOOD.shade)
    arrow = box(8, 11, 10, 3) | polygon([(17, 7.5), (23, 12.5), (17, 17.5)])
    picture.fill(moved(arrow, 0, 1), WOOD.shade)
    picture.fill(arrow, 0xFFF8E6)
    picture.outline(WOOD.line)
    _blades(picture, range(10, 22, 4), 0)
    return picture


def rock() -> Picture:
    picture = Picture(32, 16)
    for shape in (polygon([(3, 16), (5, 7), (11, 2), (18, 3), (23, 9), (24, 16)]), oval(24, 15, 6, 5)):
        picture.fill(around(shape), STONE.line)
        picture.model(shape, STONE, light=2, shade=3)
    return picture


def animations() -> Animations:
    sways = [0.0, 1, 0, -1]
    return {"tree": [tree()], "bush": [bush()], "sign": [sign()], "rock": [rock()],
            "flowers": [flowers(sway) for sway in sways], "tuft": [tuft(sway) for sway in sways]}
