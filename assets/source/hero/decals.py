"""Markings projected on to a surface. They take its skin weights, so they stay on it as it bends."""

from collections.abc import Sequence

import numpy as np

from .maths import Array, cross, unit, vec
from .palette import Material
from .surface import Surface

FRONT = vec(0, 0, 1)
BACK = vec(0, 0, -1)


class Projector:
    def __init__(self, target: Surface) -> None:
        triangles = target.triangles()[0]
        self.corners = np.array(target.vertices)[triangles]
        self.normals = target.normals()[triangles]

    def land(self, point: Array, outward: Array, lift: float) -> tuple[Array, Array]:
        """The position and weights of the outermost hit on the line through `point`, lifted off the surface."""
        origin, second, third = (self.corners[:, slot, :3] for slot in range(3))
        edge_u, edge_v, offset = second - origin, third - origin, point - origin
        facing = cross(edge_u, edge_v) @ outward
        divisor = np.maximum(facing, 1e-12)
        u, v = cross(offset, edge_v) @ outward / divisor, cross(edge_u, offset) @ outward / divisor
        shares = np.stack([1 - u - v, u, v], axis=1)
        hits = np.flatnonzero((facing > 1e-12) & (shares.min(axis=1) > -1e-9))
        if len(hits) == 0:
            raise ValueError(f"a decal's point {point} misses the surface under it")
        hit = max(hits, key=lambda index: float(shares[index] @ self.corners[index, :, :3] @ outward))
        vertex = shares[hit] @ self.corners[hit]
        return vertex[:3] + unit(shares[hit] @ self.normals[hit]) * lift, vertex[3:]

    def patch(self, outline: Sequence[Array], outward: Array, lift: float, material: Material) -> Surface:
        """Fill a small convex outline."""
        surface = Surface()
        surface.cap([surface.add_vertex(*self.land(point, outward, lift)) for point in outline], material,
                    self.land(np.mean(outline, axis=0), outward, lift)[0])
        return _turned_towards(surface, outward)

    def ribbon(self, rungs: Sequence[Sequence[Array]], outward: Array, lift: float, material: Material) -> Surface:
        """Fill between successive rows of points."""
        surface = Surface()
        rows = [[surface.add_vertex(*self.land(point, outward, lift)) for point in rung] for rung in rungs]
        for first, second in zip(rows, rows[1:]):
            surface.bridge(first, second, material, skip=[len(first) - 1])
        return _turned_towards(surface, outward)

    def stroke(self, path: Sequence[tuple[float, float, float]], outward: Array, lift: float,
               material: Material) -> Surface:
        """A line through (x, y, width) points, as seen from the front or the back."""
        centres = np.array([(x, y, 0.0) for x, y, _ in path])
        rungs = []
        for centre, tangent, (_, _, width) in zip(centres, np.gradient(centres, axis=0), path):
            across = unit(cross(tangent, outward)) * width / 2
            rungs.append([centre - across, centre + across])
        return self.ribbon(rungs, outward, lift, material)


def _turned_towards(surface: Surface, outward: Array) -> Surface:
    if surface.normals().sum(axis=0) @ outward < 0:
        surface.faces = [face[::-1] for face in surface.faces]
    return surface
