"""Shapes as sets of pixels. The origin is at the top left, and y runs down."""

import math
from collections.abc import Callable, Sequence

Point = tuple[float, float]
Shape = set[tuple[int, int]]


def _where(points: Sequence[Point], margin: float, is_inside: Callable[[float, float], bool]) -> Shape:
    xs, ys = zip(*points)
    return {(x, y)
            for x in range(math.floor(min(xs) - margin), math.ceil(max(xs) + margin))
            for y in range(math.floor(min(ys) - margin), math.ceil(max(ys) + margin))
            if is_inside(x + 0.5, y + 0.5)}


def box(left: int, top: int, width: int, height: int) -> Shape:
    return {(x, y) for x in range(left, left + width) for y in range(top, top + height)}


def oval(x: float, y: float, across: float, down: float) -> Shape:
    return _where([(x, y)], max(across, down), lambda px, py: math.hypot((px - x) / across, (py - y) / down) <= 1)


def stroke(points: Sequence[Point], radii: Sequence[float]) -> Shape:
    """A line through the points, with a radius at each."""
    shape: Shape = set()
    for (ax, ay), (bx, by), first, last in zip(points, points[1:], radii, radii[1:]):
        steps = int(2 * math.hypot(bx - ax, by - ay)) + 1
        for share in (step / steps for step in range(steps + 1)):
            radius = first + (last - first) * share
            shape |= oval(ax + (bx - ax) * share, ay + (by - ay) * share, radius, radius)
    return shape


def polygon(corners: Sequence[Point]) -> Shape:
    sides = list(zip(corners, [*corners[1:], corners[0]]))
    return _where(corners, 0, lambda x, y: sum(
        (ay > y) != (by > y) and x < ax + (bx - ax) * (y - ay) / (by - ay) for (ax, ay), (bx, by) in sides) % 2 == 1)


def moved(shape: Shape, right: int, down: int) -> Shape:
    return {(x + right, y + down) for x, y in shape}


def rim(shape: Shape, right: int, down: int) -> Shape:
    """The part of a shape that lies within this step of its edge."""
    return shape - moved(shape, -right, -down)


def around(shape: Shape) -> Shape:
    return (moved(shape, 1, 0) | moved(shape, -1, 0) | moved(shape, 0, 1) | moved(shape, 0, -1)) - shape
