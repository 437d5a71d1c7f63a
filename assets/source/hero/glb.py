"""Encodes the skeleton, surfaces and clips as binary glTF 2.0."""

import json
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .clip import Clip
from .maths import Array
from .palette import Material
from .skeleton import INDEX, JOINTS, offset_from_parent
from .surface import Surface
from .tracks import thinned_tracks

Json = dict[str, Any]

COMPONENT_TYPES = {"uint8": 5121, "int16": 5122, "uint16": 5123, "float32": 5126}
ELEMENT_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTEX_BUFFER = 34962
INDEX_BUFFER = 34963
INFLUENCES_PER_VERTEX = 4


def _rounded(values: Array) -> Array:
    """Drop last-digit noise and negative zeros, which differ between maths libraries."""
    return np.round(values, 7) + 0.0


class _Buffer:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add(self, values: NDArray[Any], target: int | None = None, bounded: bool = False) -> int:
        rows = values.reshape(len(values), -1)
        if rows.dtype == np.float64:
            rows = _rounded(rows).astype("<f4")
        # Keys have no target, and share one view, since a view costs as much as several keys.
        if target is not None or not self.views or "target" in self.views[-1]:
            self.views.append({"buffer": 0, "byteOffset": len(self.data), **({"target": target} if target else {})})
        view = self.views[-1]
        accessor = {"bufferView": len(self.views) - 1, "byteOffset": len(self.data) - view["byteOffset"],
                    "componentType": COMPONENT_TYPES[rows.dtype.name], "count": len(rows),
                    "type": ELEMENT_TYPES[rows.shape[1]]}
        view["byteLength"] = accessor["byteOffset"] + rows.nbytes
        if rows.dtype == np.int16:
            accessor["normalized"] = True
        if bounded:
            accessor.update(min=rows.min(axis=0).tolist(), max=rows.max(axis=0).tolist())
        self.data += rows.tobytes() + bytes(-rows.nbytes % 4)
        self.accessors.append(accessor)
        return len(self.accessors) - 1


def _strongest_influences(weights: Array) -> tuple[NDArray[np.uint8], Array]:
    weights = np.where(weights > 0.004, _rounded(weights), 0.0)
    joints = np.argsort(-weights, axis=1, kind="stable")[:, :INFLUENCES_PER_VERTEX]
    kept = np.take_along_axis(weights, joints, axis=1)
    return np.where(kept > 0, joints, 0).astype(np.uint8), kept / kept.sum(axis=1, keepdims=True)


def _primitives(buffer: _Buffer, surfaces: Sequence[Surface], materials: Sequence[Material]) -> list[Json]:
    positions = np.concatenate([surface.positions for surface in surfaces])
    normals = np.concatenate([surface.normals() for surface in surfaces])
    joints, weights = _strongest_influences(np.concatenate([surface.weights for surface in surfaces]))
    corners: dict[Material, list[int]] = {material: [] for material in materials}
    first_vertex = 0
    for surface in surfaces:
        for triangle, material in zip(*surface.triangles()):
            corners[material].extend(triangle + first_vertex)
        first_vertex += len(surface.vertices)

    primitives = []
    for slot, material in enumerate(materials):
        used, indices = np.unique(corners[material], return_inverse=True)
        attributes = {
            "POSITION": buffer.add(positions[used], VERTEX_BUFFER, bounded=True),
            "NORMAL": buffer.add(normals[used], VERTEX_BUFFER),
            "JOINTS_0": buffer.add(joints[used], VERTEX_BUFFER),
            "WEIGHTS_0": buffer.add(weights[used], VERTEX_BUFFER),
        }
        primitives.append({"attributes": attributes, "indices": buffer.add(indices.astype("<u2"), INDEX_BUFFER),
                           "material": slot})
    return primitives


def _material(material: Material) -> Json:
    colour = [round(channel, 5) for channel in material.linear_colour]
    return {"name": material.name.lower(), "pbrMetallicRoughness": {
        "baseColorFactor": [*colour, 1.0], "metallicFactor": 0.0, "roughnessFactor": material.roughness}}


def _joint_nodes() -> list[Json]:
    nodes: list[Json] = []
    for index, joint in enumerate(JOINTS):
        nodes.append({"name": joint.name, "translation": _rounded(offset_from_parent(joint.name)).tolist()})
        if joint.parent is not None:
            nodes[INDEX[joint.parent]].setdefault("children", []).append(index)
    return nodes


def _skin(buffer: _Buffer) -> Json:
    column_major_inverse_binds = np.tile(np.eye(4), (len(JOINTS), 1, 1))
    column_major_inverse_binds[:, 3, :3] = [-joint.position for joint in JOINTS]
    return {"name": "hero", "skeleton": INDEX["root"], "joints": list(INDEX.values()),
            "inverseBindMatrices": buffer.add(column_major_inverse_binds)}


def _animation(buffer: _Buffer, clip: Clip) -> Json:
    times, hips, rotations = thinned_tracks(clip)
    tracks = [("hips", "translation", hips)]
    tracks += [(name, "rotation", np.round(track * 32767).astype("<i2")) for name, track in rotations.items()]
    timeline = buffer.add(times, bounded=True)
    return {
        "name": clip.name,
        "samplers": [{"input": timeline, "output": buffer.add(values)} for _, _, values in tracks],
        "channels": [{"sampler": slot, "target": {"node": INDEX[name], "path": path}}
                     for slot, (name, path, _) in enumerate(tracks)],
    }


def _chunk(kind: bytes, payload: bytes, padding: bytes) -> bytes:
    payload += padding * (-len(payload) % 4)
    return struct.pack("<I4s", len(payload), kind) + payload


def encode(surfaces: Sequence[Surface], clips: Sequence[Clip], name: str = "hero") -> bytes:
    buffer = _Buffer()
    materials = [material for material in Material if any(material in surface.materials for surface in surfaces)]
    document: Json = {
        "asset": {"version": "2.0", "generator": f"Keel make_{name}.py"},
        "scene": 0,
        "scenes": [{"nodes": [INDEX["root"], len(JOINTS)]}],
        "nodes": [*_joint_nodes(), {"name": name, "mesh": 0, "skin": 0}],
        "meshes": [{"name": name, "primitives": _primitives(buffer, surfaces, materials)}],
        "materials": [_material(material) for material in materials],
        "skins": [_skin(buffer)],
    }
    if clips:
        document["animations"] = [_animation(buffer, clip) for clip in clips]
    document.update(accessors=buffer.accessors, bufferViews=buffer.views, buffers=[{"byteLength": len(buffer.data)}])
    chunks = (_chunk(b"JSON", json.dumps(document, separators=(",", ":")).encode(), b" ")
              + _chunk(b"BIN\0", bytes(buffer.data), b"\0"))
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
