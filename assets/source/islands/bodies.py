"""Shapes and bodies as a scene file has them."""

import math
import random
from typing import Any

Json = dict[str, Any]
Point = tuple[float, float, float]

STONE, PAVING, TIMBER, DECK = "#b9b0a2", "#cdbfa6", "#7a5638", "#b98a58"
WHITE, RED, TEAL, IRON, GOLD = "#f4efe4", "#d9452f", "#1f9aa3", "#3a404c", "#ffc83d"
# Keys for what is only there to be seen: nothing meets it, and the camera goes through it.
SCENERY: Json = {"layers": [], "collides_with": []}


def box(width: float, height: float, depth: float) -> Json:
    return {"box": [width, height, depth]}


def ring(radius: float, y: float, sides: int, turn: float = 0.5) -> list[Point]:
    angles = [2 * math.pi * (side + turn) / sides for side in range(sides)]
    return [(radius * math.sin(angle), y, radius * math.cos(angle)) for angle in angles] if radius else [(0, y, 0)]


def turned(profile: list[tuple[float, float]], sides: int) -> Json:
    """The hull of a ring for each radius and height."""
    return {"hull": [point for radius, y in profile for point in ring(radius, y, sides)]}


def lump(seed: int, width: float, height: float, corners: int = 16) -> Json:
    """An uneven ball, for rocks and for the crowns of trees."""
    dice = random.Random(seed)
    points = []
    for index in range(corners):
        y = 1 - 2 * (index + 0.5) / corners
        reach, angle = math.sqrt(1 - y * y) * dice.uniform(0.88, 1.12), 2.4 * index
        points.append((width / 2 * reach * math.sin(angle), height / 2 * y, width / 2 * reach * math.cos(angle)))
    return {"hull": points}


def fixed(shape: Json, position: Point, color: str, look: str = "plain", **keys: Any) -> Json:
    return {"type": "static", "shape": shape, "position": position, "color": color, "look": look, **keys}


def beam(start: Point, end: Point, thickness: float, color: str = TIMBER, **keys: Any) -> Json:
    x, y, z = (b - a for a, b in zip(start, end))
    rotation = [math.degrees(math.atan2(math.hypot(x, z), y)), math.degrees(math.atan2(x, z)), 0]
    middle = (start[0] + x / 2, start[1] + y / 2, start[2] + z / 2)
    return fixed(box(thickness, math.hypot(x, y, z), thickness), middle, color, "wood", rotation=rotation, **keys)


def rope(ends: list[str | None], start: Point, end: Point, slack: float = 1.0, **keys: Any) -> Json:
    return {"type": "distance", "bodies": ends, "anchor": start, "anchor_b": end,
            "limits": [0, slack * math.dist(start, end)], **keys}
