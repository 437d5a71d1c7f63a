"""A picture to paint on. Colours are 0xRRGGBB, and the sun is above and to the left."""

import struct
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from .shapes import Shape, around, moved, rim


class Ramp(NamedTuple):
    light: int
    base: int
    shade: int
    line: int


def mix(first: int, second: int, share: float) -> int:
    return sum(round((first >> bits & 255) * (1 - share) + (second >> bits & 255) * share) << bits
               for bits in (0, 8, 16))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


class Picture:
    def __init__(self, width: int, height: int, wraps: bool = False) -> None:
        self.width, self.height, self.wraps = width, height, wraps
        self.colors: dict[tuple[int, int], int] = {}

    def fill(self, shape: Shape, color: int) -> None:
        for x, y in shape:
            if (self.wraps or 0 <= x < self.width) and 0 <= y < self.height:
                self.colors[x % self.width, y] = color

    def erase(self, shape: Shape) -> None:
        self.colors = {place: color for place, color in self.colors.items() if place not in shape}

    def painted(self) -> Shape:
        return set(self.colors)

    def model(self, shape: Shape, ramp: Ramp, light: int = 1, shade: int = 2) -> None:
        """Fills a shape, lit along its top and shaded along its bottom."""
        self.fill(shape, ramp.base)
        self.fill(rim(shape, 0, -light), ramp.light)
        self.fill(rim(shape, shade // 3, shade), ramp.shade)

    def cast_shadow(self, shape: Shape, color: int, down: int = 1) -> None:
        self.fill((moved(shape, 0, down) - shape) & self.painted(), color)

    def outline(self, color: int) -> None:
        self.fill(around(self.painted()), color)

    def stamp(self, art: str, left: int, top: int, legend: Mapping[str, int]) -> None:
        for y, row in enumerate(art.split()):
            for x, symbol in enumerate(row):
                if symbol != ".":
                    self.fill({(left + x, top + y)}, legend[symbol])

    def flash(self, share: float) -> "Picture":
        self.colors = {place: mix(color, 0xFFFFFF, share) for place, color in self.colors.items()}
        return self

    def png(self) -> bytes:
        rows = b"".join(
            b"\0" + b"".join(struct.pack(">I", self.colors[x, y] << 8 | 255 if (x, y) in self.colors else 0)
                             for x in range(self.width))
            for y in range(self.height))
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 6, 0, 0, 0)
        chunks = _chunk(b"IHDR", header) + _chunk(b"IDAT", zlib.compress(rows)) + _chunk(b"IEND", b"")
        return b"\x89PNG\r\n\x1a\n" + chunks


Animations = dict[str, list[Picture]]
