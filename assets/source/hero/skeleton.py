"""The joints and their bind pose: an A-pose in which no joint is rotated."""

from typing import NamedTuple

import numpy as np

from .maths import Array, rotation, vec


class Joint(NamedTuple):
    name: str
    parent: str | None
    position: Array


class Side(NamedTuple):
    suffix: str
    sign: float

    def reflect(self, left_point: Array) -> Array:
        return left_point * vec(self.sign, 1, 1)


LEFT = Side("_l", 1.0)
RIGHT = Side("_r", -1.0)
SIDES = (LEFT, RIGHT)

UPPER_ARM_LENGTH = 0.28
FOREARM_LENGTH = 0.255
THIGH_LENGTH = 0.425
SHIN_LENGTH = 0.425
LEG_X = 0.095
ANKLE_HEIGHT = 0.09
ARM_SPREAD = 32.0

# The points that a foot rolls about, from its ankle.
HEEL = vec(0, -ANKLE_HEIGHT, -0.078)
BALL = vec(0, 0.012 - ANKLE_HEIGHT, 0.125)


def arm_frame(side: Side) -> Array:
    """Turns an arm that hangs straight down, thumb forward, into its bind pose."""
    return rotation(roll=side.sign * ARM_SPREAD)


def on_left_arm(along: float, outward: float = 0.0, forward: float = 0.0) -> Array:
    """The bind-pose point that lies `along` metres from the shoulder joint towards the hand."""
    return vec(0.182, 1.425, -0.01) + arm_frame(LEFT) @ vec(outward, -along, forward)


def _limbs(side: Side) -> list[Joint]:
    ankle = vec(LEG_X, ANKLE_HEIGHT, 0)
    knee = ankle + vec(0, SHIN_LENGTH, 0)
    arm = [("shoulder", vec(0.035, 1.44, 0)), ("upper_arm", on_left_arm(0)), ("forearm", on_left_arm(UPPER_ARM_LENGTH)),
           ("hand", on_left_arm(UPPER_ARM_LENGTH + FOREARM_LENGTH))]
    leg = [("thigh", knee + vec(0, THIGH_LENGTH, 0)), ("shin", knee), ("foot", ankle), ("toe", ankle + BALL)]
    joints = []
    for parent, chain in (("chest", arm), ("hips", leg)):
        for name, position in chain:
            joints.append(Joint(name + side.suffix, parent, side.reflect(position)))
            parent = name + side.suffix
    return joints


JOINTS = [
    Joint("root", None, vec(0, 0, 0)),
    Joint("hips", "root", vec(0, 0.98, 0)),
    Joint("spine", "hips", vec(0, 1.08, -0.005)),
    Joint("chest", "spine", vec(0, 1.24, -0.01)),
    Joint("neck", "chest", vec(0, 1.485, -0.015)),
    Joint("head", "neck", vec(0, 1.575, -0.005)),
    *_limbs(LEFT),
    *_limbs(RIGHT),
]
INDEX = {joint.name: index for index, joint in enumerate(JOINTS)}
OPPOSITE = [INDEX[name[:-2] + {"_l": "_r", "_r": "_l"}.get(name[-2:], name[-2:])] for name in INDEX]


def offset_from_parent(name: str) -> Array:
    joint = JOINTS[INDEX[name]]
    return joint.position if joint.parent is None else joint.position - JOINTS[INDEX[joint.parent]].position


def skin(**shares: float) -> Array:
    """One vertex's weight for every joint, from relative shares by joint name."""
    weights = np.zeros(len(JOINTS))
    for name, share in shares.items():
        weights[INDEX[name]] = share
    return weights / sum(shares.values())
