"""Cross-sections and the small solids lofted from them."""

from collections.abc import Sequence

import numpy as np

from .maths import Array, cross, unit, vec
from .palette import Material
from .surface import Surface

Section = tuple[Sequence[Array], Array, Material]


def oval(centre: Array, first_radius: Array, second_radius: Array, count: int, squareness: float = 2.0) -> list[Array]:
    """A superellipse that starts at `first_radius` and turns towards `second_radius`."""
    angles = np.arange(count) * 2 * np.pi / count
    cosines, sines = np.cos(angles), np.sin(angles)
    reaches = (np.abs(cosines) ** squareness + np.abs(sines) ** squareness) ** (-1 / squareness)
    return [centre + reach * (cos * first_radius + sin * second_radius)
            for cos, sin, reach in zip(cosines, sines, reaches)]


def level_oval(y: float, half_width: float, back: float, front: float, count: int, squareness: float = 2.0,
               x: float = 0.0) -> list[Array]:
    """A horizontal section that starts on the hero's left and turns towards the front."""
    return oval(vec(x, y, (front + back) / 2), vec(half_width, 0, 0), vec(0, 0, (front - back) / 2), count, squareness)


def loft(sections: Sequence[Section], first_tip: Array | None = None, last_tip: Array | None = None) -> Surface:
    """A closed solid through (points, weights, material) sections. A material runs on to the next section."""
    surface = Surface()
    rings = [surface.add_ring(points, weights) for points, weights, _ in sections]
    for first, second, (_, _, material) in zip(rings, rings[1:], sections):
        surface.bridge(first, second, material)
    surface.cap(rings[0], sections[0][2], first_tip)
    surface.cap(rings[-1], sections[-1][2], last_tip)
    return surface.wound_outward()


def strand(path: Sequence[Array], radii: Sequence[tuple[float, float]], up: Array, weights: Array,
           material: Material, sides: int = 6) -> Surface:
    """A tube that closes on the path's two ends, with a half-width and half-thickness at each point between."""
    sections = []
    for before, centre, after, (half_width, half_thickness) in zip(path, path[1:], path[2:], radii):
        across = unit(cross(after - before, up))
        normal = unit(cross(across, after - before))
        sections.append((oval(centre, across * half_width, normal * half_thickness, sides), weights, material))
    return loft(sections, path[0], path[-1])


def rounded_box(centre: Array, half_size: Array, frame: Array, weights: Array, material: Material,
                sides: int = 12) -> Surface:
    """A pillow-like box whose rounded outline lies across the frame's Z axis."""
    x, y, z = (frame * half_size).T
    profile = ((-1.0, 0.72), (-0.55, 1.0), (0.55, 1.0), (1.0, 0.72))
    return loft([(oval(centre + z * depth, x * scale, y * scale, sides, 3.5), weights, material)
                 for depth, scale in profile])
