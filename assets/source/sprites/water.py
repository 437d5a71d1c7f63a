"""The pond's tiles, from the surface down. They are opaque: the level draws them behind, and again faintly in front."""

import math

from .picture import Animations, Picture, mix
from .shapes import box
from .tiles import SIDE

FRAMES = 8
SURFACE = 7  # pixels from a tile's top to the still water's
SHALLOW, DEEP, FOAM = 0x4CC3E8, 0x1F66B0, 0xF0FCFF
BANDS = 6


def _tile(row: int, frame: int) -> Picture:
    picture, turn = Picture(SIDE, SIDE, wraps=True), 2 * math.pi * frame / FRAMES
    for x, y in box(0, 0, SIDE, SIDE):
        depth = row * SIDE + y + 2 * ((x + y) % 2) + 1.5 * math.sin(2 * math.pi * x / SIDE + turn)
        picture.fill({(x, y)}, mix(SHALLOW, DEEP, min(depth // 14, BANDS) / BANDS))
    if row == 0:
        for x in range(SIDE):
            top = round(SURFACE + 1.4 * math.sin(2 * math.pi * x / SIDE - turn))
            picture.erase(box(x, 0, 1, top))
            picture.fill(box(x, top, 1, 3), mix(SHALLOW, FOAM, 0.45))
            picture.fill(box(x, top, 1, 1), FOAM)
        for x, y, phase in [(6, 15, 0), (22, 21, 2.5)]:
            half = round(2 + 2 * math.sin(turn + phase))
            picture.fill(box(x - half, y, 2 * half, 1), mix(SHALLOW, FOAM, 0.4))
    return picture


def animations() -> Animations:
    return {name: [_tile(row, frame) for frame in range(FRAMES)]
            for row, name in enumerate(["waves", "shallows", "depths"])}
