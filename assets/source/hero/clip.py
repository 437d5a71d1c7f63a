"""Sampling a function of time into a clip."""

from collections.abc import Callable
from typing import NamedTuple

from .pose import Pose


class Clip(NamedTuple):
    name: str
    keys_per_second: int
    poses: list[Pose]


def loop(name: str, duration: float, keys_per_second: int, pose_at_phase: Callable[[float], Pose]) -> Clip:
    count = round(duration * keys_per_second)
    poses = [pose_at_phase(key / count) for key in range(count)]
    return Clip(name, keys_per_second, poses + poses[:1])


def one_shot(name: str, duration: float, keys_per_second: int, pose_at_time: Callable[[float], Pose]) -> Clip:
    count = round(duration * keys_per_second)
    return Clip(name, keys_per_second, [pose_at_time(key / keys_per_second) for key in range(count + 1)])
