"""A clip's tracks, without the keys and joints that add nothing."""

from typing import NamedTuple

import numpy as np

from .clip import Clip
from .maths import Array, quaternion
from .skeleton import INDEX

# How far a dropped key may lie from the blend of the kept ones: in metres, or in half-radians for a quaternion.
TOLERANCE = 0.0004


class Tracks(NamedTuple):
    """They share one timeline, which is how the engine stores a clip."""

    times: Array
    hips_positions: Array
    rotations: dict[str, Array]


def _rotation_track(clip: Clip, joint: str) -> Array:
    track = np.array([quaternion(pose.rotations[joint]) for pose in clip.poses])
    for key in range(1, len(track)):
        if track[key] @ track[key - 1] < 0:
            track[key] = -track[key]
    return track


def _is_straight(rows: Array) -> bool:
    return bool(np.abs(rows - np.linspace(rows[0], rows[-1], len(rows))).max() <= TOLERANCE)


def _needed_keys(rows: Array) -> list[int]:
    kept = [0]
    for key in range(1, len(rows) - 1):
        if not _is_straight(rows[kept[-1]:key + 2]):
            kept.append(key)
    return [*kept, len(rows) - 1]


def thinned_tracks(clip: Clip) -> Tracks:
    hips = np.array([pose.hips_position for pose in clip.poses])
    rotations = {name: _rotation_track(clip, name) for name in INDEX}
    turned = {name: track for name, track in rotations.items() if np.abs(track[:, :3]).max() > TOLERANCE}
    keys = _needed_keys(np.hstack([hips, *turned.values()]))
    times = np.array(keys, dtype=np.float64) / clip.keys_per_second
    return Tracks(times, hips[keys], {name: track[keys] for name, track in turned.items()})
