"""Tiles of 1 m. Each set has a frame for every mix of open sides: 1 above, 2 right, 4 below and 8 left."""

import math
from random import Random

from .picture import Animations, Picture, Ramp, mix
from .shapes import Shape, box, moved, oval, rim, stroke

SIDE = 32
ABOVE, RIGHT, BELOW, LEFT = 1, 2, 4, 8
GRASS = Ramp(0xC4EE6A, 0x7ED04B, 0x4CA846, 0x27633F)
EARTH = Ramp(0xC48E5C, 0xA9714A, 0x8F5A40, 0x57332F)
STONE = Ramp(0xD3D9E0, 0xAAB4C4, 0x8690AA, 0x4B5070)
WOOD = Ramp(0xF0C27E, 0xD49A55, 0xAC713C, 0x633A28)


def _ground(sides: int, radius: int) -> Shape:
    """The tile with rounded open corners, running on past each closed side so that no edge is found there."""
    left, top = (0 if sides & LEFT else -SIDE), (0 if sides & ABOVE else -SIDE)
    right, bottom = (SIDE if sides & RIGHT else 2 * SIDE), (SIDE if sides & BELOW else 2 * SIDE)
    return {(x, y) for x, y in box(left, top, right - left, bottom - top)
            if math.hypot(max(left + radius - x - 0.5, x + 0.5 - right + radius, 0),
                          max(top + radius - y - 0.5, y + 0.5 - bottom + radius, 0)) <= radius}


def _edge(shape: Shape, width: int) -> Shape:
    return rim(shape, width, 0) | rim(shape, -width, 0) | rim(shape, 0, width) | rim(shape, 0, -width)


def _grass(picture: Picture, ground: Shape, random: Random) -> None:
    turf = box(0, 0, SIDE, 6)
    for x in range(0, SIDE + 1, 8):
        turf |= oval(x, 6, 4.4, 4 if x % SIDE == 0 else random.choice([2.5, 4, 5.5]))
    turf &= ground
    picture.cast_shadow(turf, mix(EARTH.shade, EARTH.line, 0.35), 3)
    picture.cast_shadow(turf, GRASS.line)
    picture.model(turf, GRASS, light=3)
    for x in range(2, SIDE - 2, 6):
        picture.fill(box(x + random.randrange(3), 3, random.choice([1, 2]), 1), GRASS.light)
    picture.fill(turf & _edge(ground, 1), GRASS.line)


def earth(sides: int, variant: int) -> Picture:
    picture, ground, random = Picture(SIDE, SIDE), _ground(sides, 5), Random(variant)
    picture.fill(ground, EARTH.base)
    for x, y in [(8, 6), (24, 10), (10, 19), (23, 26), (6, 28)]:
        x, y, size = x + random.randint(-2, 2), y + random.randint(-2, 1), random.random()
        if size < 0.16:
            pebble = oval(x, y, 2.5 + 10 * size, 2.2 + 4 * size)
            picture.cast_shadow(pebble, EARTH.shade)
            picture.model(pebble, Ramp(0xDDB488, EARTH.light, 0xB57D52, EARTH.line), shade=1)
        elif size < 0.7:
            picture.fill(oval(x, y, 4, 1.4), mix(EARTH.base, EARTH.shade, 0.6))
        else:
            picture.fill(box(x, y, 2, 1) | box(x + 3, y + 2, 1, 1), EARTH.light)
    picture.fill(rim(ground, -3, 0), EARTH.light)
    picture.fill(rim(ground, 4, 0) | rim(ground, 0, 5), EARTH.shade)
    picture.fill(_edge(ground, 1), EARTH.line)
    if sides & ABOVE:
        _grass(picture, ground, random)
    return picture


def stone(sides: int, variant: int) -> Picture:
    picture, ground, random = Picture(SIDE, SIDE), _ground(sides, 3), Random(variant + 3)
    picture.fill(ground, mix(STONE.shade, STONE.line, 0.55))
    for left, top, width in [(0, 0, 20), (20, 0, 12), (-8, 16, 17), (9, 16, 15), (24, 16, 17)]:
        block = box(left, top, width - 1, 15)
        block -= {(x, y) for x in (left, left + width - 2) for y in (top, top + 14)}
        tone = random.uniform(0, 0.35) if 0 <= left < 24 else 0  # a block that crosses tiles has one tone
        picture.model(block & ground, STONE._replace(base=mix(STONE.base, STONE.light, tone)), light=2)
        x, y = left + random.randint(3, width - 7), top + random.randint(4, 8)
        picture.fill(stroke([(x, y), (x + 2.5, y + random.randint(0, 2))], [0.7, 0.7]) & ground, STONE.shade)
    picture.fill(_edge(ground, 1), STONE.line)
    if sides & ABOVE and variant:
        moss = (oval(11, 1, 6, 3.5) | oval(17, 1, 4, 6)) & ground - _edge(ground, 1)
        picture.cast_shadow(moss, STONE.shade)
        picture.model(moss, GRASS, shade=1)
    return picture


def plank(sides: int) -> Picture:
    picture = Picture(SIDE, SIDE)
    for side, x in ((LEFT, 6), (RIGHT, 21)):
        if sides & side:
            picture.fill(box(x, 8, 5, 5), WOOD.line)
            picture.fill(box(x + 1, 10, 3, 2), WOOD.shade)
    board = _ground(sides & (LEFT | RIGHT) | ABOVE, 2) & box(-SIDE, 0, 3 * SIDE, 9)
    picture.model(board, WOOD, light=3, shade=3)
    picture.fill(box(7, 4, 8, 1) | box(18, 5, 6, 1), WOOD.shade)
    picture.fill(_edge(board, 1) | board & box(SIDE - 1, 0, 1, 9) | {(3, 4), (27, 4)}, WOOD.line)
    return picture


def crate() -> Picture:
    picture, whole = Picture(SIDE, SIDE), box(0, 0, SIDE, SIDE)
    picture.fill(whole, mix(WOOD.base, WOOD.shade, 0.5))
    for y in range(9, 28, 6):
        picture.fill(box(0, y, SIDE, 1), mix(WOOD.shade, WOOD.line, 0.4))
    for beam in (stroke([(4, 28), (28, 4)], [2.6, 2.6]), _edge(whole, 5)):
        picture.fill(moved(beam, 1, 1) | moved(beam, -1, -1), mix(WOOD.shade, WOOD.line, 0.6))
        picture.model(beam, WOOD, shade=1)
    picture.fill(box(0, 1, SIDE, 1) | box(1, 0, 1, SIDE), WOOD.light)
    picture.fill(box(0, 30, SIDE, 1) | box(30, 0, 1, SIDE), WOOD.shade)
    picture.fill(_edge(whole, 1) | {(x, y) for x in (3, 28) for y in (3, 28)}, WOOD.line)
    return picture


def animations() -> Animations:
    return {
        "earth": [earth(sides, variant) for variant in range(4) for sides in range(16)],
        "stone": [stone(sides, variant) for variant in range(2) for sides in range(16)],
        "plank": [plank(sides) for sides in range(16)],
        "crate": [crate()],
    }
