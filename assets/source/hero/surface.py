"""A skinned polygon mesh, built by bridging rings of vertices and smoothed by subdivision."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from .maths import Array, Indices, cross, length
from .palette import Material
from .skeleton import OPPOSITE

Loop = list[int]
Edge = tuple[int, int]


def _edges(loop: Loop) -> list[Edge]:
    return list(zip(loop, loop[1:] + loop[:1]))


def _undirected(edge: Edge) -> Edge:
    return min(edge), max(edge)


class Surface:
    def __init__(self) -> None:
        # A row is a position followed by skin weights, so whatever blends one blends the other.
        self.vertices: list[Array] = []
        self.faces: list[Loop] = []
        self.materials: list[Material] = []

    @property
    def positions(self) -> Array:
        return np.array(self.vertices)[:, :3]

    @property
    def weights(self) -> Array:
        return np.array(self.vertices)[:, 3:]

    def add_vertex(self, position: Array, weights: Array) -> int:
        self.vertices.append(np.concatenate([position, weights]))
        return len(self.vertices) - 1

    def add_ring(self, positions: Iterable[Array], weights: Array) -> Loop:
        return [self.add_vertex(position, weights) for position in positions]

    def add_face(self, loop: Loop, material: Material) -> None:
        self.faces.append(loop)
        self.materials.append(material)

    def bridge(self, first: Loop, second: Loop, material: Material, skip: Sequence[int] = ()) -> None:
        """Join two rings with quads, leaving a hole at each column in `skip`."""
        for column, ((a, b), (c, d)) in enumerate(zip(_edges(first), _edges(second), strict=True)):
            if column not in skip:
                self.add_face([a, b, d, c], material)

    def cap(self, ring: Loop, material: Material, tip: Array | None = None) -> None:
        centre = np.mean([self.vertices[index] for index in ring], axis=0)
        apex = self.add_vertex(centre[:3] if tip is None else tip, centre[3:])
        for a, b in _edges(ring):
            self.add_face([a, b, apex], material)

    def _faces_by_edge(self) -> dict[Edge, list[int]]:
        faces: dict[Edge, list[int]] = defaultdict(list)
        for index, face in enumerate(self.faces):
            for edge in _edges(face):
                faces[_undirected(edge)].append(index)
        return faces

    def wound_outward(self) -> "Surface":
        """Wind every face of a closed, connected surface counter-clockwise as seen from outside."""
        faces_by_edge = self._faces_by_edge()
        settled, pending = {0}, [0]
        while pending:
            for edge in _edges(self.faces[pending.pop()]):
                for neighbour in faces_by_edge[_undirected(edge)]:
                    if neighbour not in settled:
                        if edge in _edges(self.faces[neighbour]):
                            self.faces[neighbour] = self.faces[neighbour][::-1]
                        settled.add(neighbour)
                        pending.append(neighbour)
        signed_volume = np.linalg.det(self.positions[self.triangles()[0]]).sum() / 6
        if signed_volume < 0:
            self.faces = [face[::-1] for face in self.faces]
        return self

    def subdivided(self) -> "Surface":
        """One Catmull-Clark step of a closed surface."""
        old = np.array(self.vertices)
        centres = np.array([old[face].mean(axis=0) for face in self.faces])
        result = Surface()
        result.vertices = list(centres)
        edge_points: dict[Edge, int] = {}
        pulls: dict[int, list[Array]] = defaultdict(list)
        for (a, b), faces in self._faces_by_edge().items():
            beside = centres[faces].mean(axis=0)
            edge_points[a, b] = len(result.vertices)
            result.vertices.append((old[a] + old[b]) / 4 + beside / 2)
            pulls[a].append(old[b] + beside)
            pulls[b].append(old[a] + beside)
        corner_points: dict[int, int] = {}
        for index, pull in pulls.items():
            corner_points[index] = len(result.vertices)
            result.vertices.append((np.mean(pull, axis=0) + (len(pull) - 2) * old[index]) / len(pull))
        for centre, (face, material) in enumerate(zip(self.faces, self.materials)):
            middles = [edge_points[_undirected(edge)] for edge in _edges(face)]
            for slot, corner in enumerate(face):
                result.add_face([corner_points[corner], middles[slot], centre, middles[slot - 1]], material)
        return result

    def mirrored(self) -> "Surface":
        result = Surface()
        for position, weights in zip(self.positions, self.weights):
            result.add_vertex(position * [-1, 1, 1], weights[OPPOSITE])
        result.faces = [face[::-1] for face in self.faces]
        result.materials = list(self.materials)
        return result

    def triangles(self) -> tuple[Indices, list[Material]]:
        corners, materials = [], []
        for face, material in zip(self.faces, self.materials):
            for slot in range(1, len(face) - 1):
                corners.append([face[0], face[slot], face[slot + 1]])
                materials.append(material)
        return np.array(corners, dtype=np.int64), materials

    def normals(self) -> Array:
        """Averaged over whole polygons, so that shading does not show how quads are split."""
        positions = self.positions
        normals = np.zeros_like(positions)
        for face in self.faces:
            area = cross(positions[face], np.roll(positions[face], -1, axis=0)).sum(axis=0)
            normals[face] += area / length(area)
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        return normals
