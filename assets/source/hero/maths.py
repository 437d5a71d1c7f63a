"""Vectors, rotation matrices and keyed curves."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.int64]


def vec(*components: float) -> Array:
    return np.array(components, dtype=np.float64)


def length(vector: Array) -> float:
    return float(np.linalg.norm(vector))


def unit(vector: Array) -> Array:
    return vector / length(vector)


def cross(first: Array, second: Array) -> Array:
    return np.asarray(np.cross(first, second), dtype=np.float64)


def smoothstep(start: float, end: float, value: float) -> float:
    fraction = min(max((value - start) / (end - start), 0.0), 1.0)
    return fraction * fraction * (3 - 2 * fraction)


def wave(phase: float, peak: float = 0.0) -> float:
    """A cosine with a period of 1 that reaches +1 at `peak`."""
    return math.cos(math.tau * (phase - peak))


def rotation(pitch: float = 0.0, yaw: float = 0.0, roll: float = 0.0) -> Array:
    """Positive pitch leans an upright bone forward, yaw turns it to its left and roll tips it to its right."""
    cos_x, cos_y, cos_z = np.cos(np.radians([pitch, yaw, roll]))
    sin_x, sin_y, sin_z = np.sin(np.radians([pitch, yaw, roll]))
    about_x = np.array([[1, 0, 0], [0, cos_x, -sin_x], [0, sin_x, cos_x]])
    about_y = np.array([[cos_y, 0, sin_y], [0, 1, 0], [-sin_y, 0, cos_y]])
    about_z = np.array([[cos_z, -sin_z, 0], [sin_z, cos_z, 0], [0, 0, 1]])
    return np.asarray(about_y @ about_x @ about_z, dtype=np.float64)


def quaternion(turn: Array) -> Array:
    """The rotation as x, y, z, w, taken from the best-conditioned row of its outer product."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = turn
    outer = np.array([
        [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
        [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
        [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
        [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
    ])
    result = unit(outer[np.argmax(np.diag(outer))])
    return result if result[3] >= 0 else -result


def matrix(turn: Array) -> Array:
    """The rotation of a quaternion of any length."""
    x, y, z, w = unit(turn)
    skew = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.asarray(np.eye(3) + 2 * w * skew + 2 * skew @ skew, dtype=np.float64)


def mix_rotations(first: Array, second: Array, share: float) -> Array:
    start, end = quaternion(first), quaternion(second)
    return matrix(start * (1 - share) + end * math.copysign(share, start @ end))


class Curve:
    """A cubic through rows of (time, values...). It never overshoots a key, so extremes stay where they are keyed."""

    def __init__(self, keys: Sequence[Sequence[float]], start_slope: Array | None = None,
                 end_slope: Array | None = None) -> None:
        table = np.array(keys, dtype=np.float64)
        self.times: Array = table[:, 0]
        self.values: Array = table[:, 1:]
        secants = np.diff(self.values, axis=0) / np.diff(self.times)[:, None]
        before, after = secants[:-1], secants[1:]
        limit = 3 * np.minimum(np.abs(before), np.abs(after))
        self.slopes: Array = np.zeros_like(self.values)
        self.slopes[1:-1] = np.where(before * after > 0, np.clip((before + after) / 2, -limit, limit), 0)
        if start_slope is not None:
            self.slopes[0] = start_slope
        if end_slope is not None:
            self.slopes[-1] = end_slope

    def at(self, time: float) -> Array:
        key = min(max(int(np.searchsorted(self.times, time)) - 1, 0), len(self.times) - 2)
        span = self.times[key + 1] - self.times[key]
        t = min(max((time - self.times[key]) / span, 0.0), 1.0)
        blend = self.values[key] + (self.values[key + 1] - self.values[key]) * t * t * (3 - 2 * t)
        bend = span * t * (1 - t) * ((1 - t) * self.slopes[key] - t * self.slopes[key + 1])
        return np.asarray(blend + bend, dtype=np.float64)


class Cycle:
    """A curve through rows of (phase, values...) that repeats with a period of 1, in value and in slope."""

    def __init__(self, keys: Sequence[Sequence[float]]) -> None:
        self.curve = Curve([(phase + lap, *values) for lap in (-1, 0, 1) for phase, *values in keys])

    def at(self, phase: float) -> Array:
        return self.curve.at(phase % 1)
