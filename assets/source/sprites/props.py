"""Things that roll, float and flutter, and a few more that stand on the middle of their bottom edge."""

import math

from .picture import Animations, Picture, Ramp, mix
from .shapes import around, box, oval, polygon, rim, stroke
from .tiles import GRASS, STONE, WOOD

RED = Ramp(0xFF8E78, 0xF0504A, 0xC23A48, 0x6E2238)
CREAM = Ramp(0xFFFFFF, 0xFFF3DC, 0xE5CDB4, 0x6E4A3C)


def ball() -> Picture:
    picture, whole = Picture(32, 32), oval(16, 16, 15, 15)
    colors = [RED.base, CREAM.base, 0x3F9BE8, CREAM.base, 0xFFD447, CREAM.base]
    for x, y in whole:
        picture.fill({(x, y)}, colors[math.floor(3 * math.atan2(y - 15.5, x - 15.5) / math.pi) % 6])
    for place in whole - oval(16, 16, 13, 13):
        picture.fill({place}, mix(picture.colors[place], STONE.line, 0.2))
    picture.fill(oval(16, 16, 3, 3), CREAM.light)
    picture.outline(STONE.line)
    return picture


def log() -> Picture:
    picture = Picture(32, 32)
    for radius, color in [(15, 0x7D4C36), (12.5, WOOD.light), (10, WOOD.base), (9, WOOD.light), (6.5, WOOD.base),
                          (5.5, WOOD.light), (2, WOOD.shade)]:
        picture.fill(oval(16, 16, radius, radius), color)
    picture.fill(stroke([(17, 15), (22, 11), (25, 7)], [0.6, 0.7, 1.1]), WOOD.shade)
    picture.outline(WOOD.line)
    return picture


def board(length: int, thickness: int) -> Picture:
    picture = Picture(length, thickness)
    picture.model(box(1, 1, length - 2, thickness - 2), WOOD, light=2)
    for x in range(9, length - 16, 23):
        picture.fill(box(x, 3 + x % (thickness - 6), 9, 1), WOOD.shade)
    for x in (5, length // 2 - 1, length - 7):
        picture.model(box(x, 1, 3, thickness - 2), STONE, shade=1)
    picture.outline(WOOD.line)
    return picture


def pivot() -> Picture:
    picture = Picture(32, 24)
    picture.model(polygon([(2, 24), (13, 1), (19, 1), (30, 24)]), STONE, light=2, shade=3)
    picture.fill(stroke([(14, 12), (17, 15), (16, 19)], [0.6, 0.6, 0.6]), STONE.shade)
    picture.outline(STONE.line)
    return picture


def fence() -> Picture:
    picture = Picture(96, 28)
    for shape in [box(1, 9, 94, 3), box(1, 18, 94, 3),
                  *(polygon([(x, 28), (x, 5), (x + 3, 1), (x + 6, 5), (x + 6, 28)]) for x in range(5, 96, 16))]:
        picture.fill(around(shape), CREAM.line)
        picture.model(shape, CREAM, shade=1)
        picture.fill(rim(shape, 1, 0), CREAM.shade)
    return picture


def mushrooms() -> Picture:
    picture = Picture(24, 16)
    for x, top, size in [(8, 7, 6.5), (18, 11, 4)]:
        picture.model(box(x - 2, top, 3, 16 - top), CREAM, shade=1)
        picture.model(oval(x - 0.5, top + 1, size, size) & box(0, 0, 24, top + 2), RED)
        picture.fill(box(x - 3, top - 1, 2, 1) | box(x + 1, top - round(size / 2), 1, 2), CREAM.light)
    picture.outline(RED.line)
    return picture


def reeds(sway: float) -> Picture:
    picture = Picture(32, 48)
    for x, height, lean in [(7, 24, -4), (12, 38, -1), (17, 44, 1), (21, 32, 3), (25, 20, 5)]:
        tip = (x + lean + sway * height / 30, 48.0 - height)
        picture.fill(stroke([(x, 48), (x + 0.3 * lean, 48 - 0.6 * height), tip], [1.2, 1, 0.7]), GRASS.shade)
        if height > 30:
            picture.model(stroke([(tip[0], tip[1] + 3), (tip[0], tip[1] + 9)], [1.8, 1.8]), WOOD._replace(
                light=WOOD.base, base=WOOD.shade, shade=WOOD.line))
    return picture


def butterfly(frame: int) -> Picture:
    """It flies a figure of eight within its picture."""
    picture, turn = Picture(64, 32), 2 * math.pi * frame / 32
    art = ["yo.oy yykyy .oko.", "..... .yky. .oko."][frame % 2]
    picture.stamp(art, round(29 + 26 * math.sin(turn)), round(14 + 9 * math.sin(2 * turn)),
                  {"y": 0xFFE66A, "o": 0xFF9E3C, "k": WOOD.line})
    return picture


def animations() -> Animations:
    return {"ball": [ball()], "log": [log()], "seesaw": [board(160, 8)], "raft": [board(80, 12)], "pivot": [pivot()],
            "fence": [fence()], "mushrooms": [mushrooms()], "reeds": [reeds(sway) for sway in (0, 1, 0, -1)],
            "butterfly": [butterfly(frame) for frame in range(32)]}
