"""Posing the skeleton by joint angles and two-bone IK."""

import math
from typing import NamedTuple

import numpy as np

from .maths import Array, cross, length, mix_rotations, quaternion, rotation, unit, vec
from .skeleton import (ANKLE_HEIGHT, BALL, FOREARM_LENGTH, HEEL, INDEX, JOINTS, SHIN_LENGTH, THIGH_LENGTH,
                       UPPER_ARM_LENGTH, Side, arm_frame, offset_from_parent)

# A limb stops just short of straight, where its middle joint would snap.
LONGEST_REACH = 0.998


class Foot(NamedTuple):
    """Positive pitch raises the heel; toe_bend then turns the toes back up. The knee points knee_out wide of them."""

    ankle: Array
    pitch: float = 0.0
    yaw: float = 0.0
    toe_bend: float = 0.0
    knee_out: float = 0.0


def planted_foot(x: float, z: float, pitch: float = 0.0, yaw: float = 0.0, knee_out: float = 0.0) -> Foot:
    """A foot that would lie flat with its ankle over (x, z), rolled on to its heel or ball without slipping."""
    pivot = BALL if pitch > 0 else HEEL
    ankle = vec(x, ANKLE_HEIGHT, z) + rotation(yaw=yaw) @ pivot - rotation(pitch, yaw) @ pivot
    return Foot(ankle, pitch, yaw, max(pitch, 0.0), knee_out)


def _solve_two_bones(reach: Array, upper: float, lower: float, hinge_hint: Array, fold: float) -> tuple[Array, float]:
    """The upper bone's frame (pointing down -Y, hinged about X) and the hinge's pitch, whose sign is `fold`."""
    distance = min(length(reach), (upper + lower) * LONGEST_REACH)
    up = -unit(reach)
    forward = unit(cross(hinge_hint, up))
    opening = math.acos((upper ** 2 + distance ** 2 - lower ** 2) / (2 * upper * distance))
    bend = math.acos((distance ** 2 - upper ** 2 - lower ** 2) / (2 * upper * lower))
    aim = np.stack([cross(up, forward), up, forward], axis=1)
    return aim @ rotation(pitch=-fold * math.degrees(opening)), fold * math.degrees(bend)


class Pose:
    """Pose from the hips outwards: IK reads the joints above the limb as they stand."""

    def __init__(self, hips_shift: Array) -> None:
        self.hips_position = offset_from_parent("hips") + hips_shift
        self.rotations: dict[str, Array] = {joint.name: rotation() for joint in JOINTS}

    def world(self, name: str) -> tuple[Array, Array]:
        """A joint's position and orientation."""
        parent = JOINTS[INDEX[name]].parent
        if parent is None:
            return vec(0, 0, 0), self.rotations[name]
        position, orientation = self.world(parent)
        offset = self.hips_position if name == "hips" else offset_from_parent(name)
        return position + orientation @ offset, orientation @ self.rotations[name]

    def orient(self, name: str, orientation: Array) -> None:
        """Give a joint an orientation in model space."""
        self.rotations[name] = self.rotations[name] @ self.world(name)[1].T @ orientation

    def turn_trunk(self, hips: Array, chest: Array, head: Array) -> None:
        """Take model-space (pitch, yaw, roll) angles, and then a twist about the bone if there is a fourth.

        The spine and neck each bend half the way.
        """
        angles = {"hips": hips, "spine": (hips + chest) / 2, "chest": chest, "neck": (chest + head) / 2, "head": head}
        for name, (pitch, yaw, roll, *twist) in angles.items():
            self.orient(name, rotation(pitch, yaw, roll) @ rotation(yaw=sum(twist)))

    def tip(self, pitch: float) -> None:
        """Pitch the finished pose about the hips."""
        self.rotations["hips"] = rotation(pitch) @ self.rotations["hips"]

    def mix(self, other: "Pose", share: float) -> None:
        self.hips_position = self.hips_position + (other.hips_position - self.hips_position) * share
        for name, target in other.rotations.items():
            self.rotations[name] = mix_rotations(self.rotations[name], target, share)

    def place_foot(self, side: Side, foot: Foot) -> None:
        thigh = "thigh" + side.suffix
        hinge = rotation(yaw=foot.yaw + side.sign * foot.knee_out) @ vec(1, 0, 0)
        frame, knee = _solve_two_bones(foot.ankle - self.world(thigh)[0], THIGH_LENGTH, SHIN_LENGTH, hinge, 1)
        self.orient(thigh, frame)
        self.rotations["shin" + side.suffix] = rotation(pitch=knee)
        self.orient("foot" + side.suffix, rotation(foot.pitch, foot.yaw))
        self.rotations["toe" + side.suffix] = rotation(pitch=-foot.toe_bend)

    def swing_leg(self, side: Side, forward: float, spread: float, knee: float, point: float,
                  inward: float = 0.0) -> None:
        """Angles from a hanging leg. `point` points the foot and toes; `inward` swings a bent shin outwards."""
        thigh = rotation(pitch=-forward, roll=side.sign * spread) @ rotation(yaw=-side.sign * inward)
        self.rotations["thigh" + side.suffix] = thigh
        self.rotations["shin" + side.suffix] = rotation(pitch=knee)
        self.rotations["foot" + side.suffix] = rotation(pitch=point)
        self.rotations["toe" + side.suffix] = rotation(pitch=0.3 * point)

    def shrug(self, side: Side, forward: float, up: float) -> None:
        self.rotations["shoulder" + side.suffix] = rotation(yaw=-side.sign * forward, roll=side.sign * up)

    def swing_arm(self, side: Side, forward: float, spread: float, elbow: float, inward: float = 10.0,
                  palm_down: float = 15.0) -> None:
        """Angles from an arm hanging at the side. `inward` turns a bent forearm across the body."""
        frame = rotation(pitch=-forward, roll=side.sign * spread) @ rotation(yaw=-side.sign * inward)
        self.rotations["upper_arm" + side.suffix] = frame @ arm_frame(side).T
        self._bend_elbow(side, elbow, palm_down)

    def place_wrist(self, side: Side, wrist: Array, elbow_flare: float, palm_down: float) -> None:
        """Reach forward to a point, with the elbow below the arm or flared out from there by an angle."""
        reach = wrist - self.world("upper_arm" + side.suffix)[0]
        heading = math.degrees(math.atan2(reach[0], reach[2]))
        hinge = rotation(yaw=heading, roll=side.sign * elbow_flare) @ vec(1, 0, 0)
        self._reach(side, reach, hinge, palm_down)

    def reach(self, side: Side, wrist: Array, elbow_towards: Array, palm_down: float = 15.0) -> None:
        """Reach to a point in any direction but that of `elbow_towards`."""
        reach = wrist - self.world("upper_arm" + side.suffix)[0]
        self._reach(side, reach, cross(reach, elbow_towards), palm_down)

    def bend_wrist(self, side: Side, to_palm: float, to_thumb: float = 0.0) -> None:
        bind, hand = arm_frame(side), "hand" + side.suffix
        self.rotations[hand] = self.rotations[hand] @ bind @ rotation(-to_thumb, 0, -side.sign * to_palm) @ bind.T

    def turn_hand(self, side: Side, knuckles: Array, thumb: Array) -> None:
        """Point the hand along one model-space direction, with its thumb's side towards another."""
        up = -unit(knuckles)
        across = unit(cross(up, thumb))
        bind, forearm, hand = arm_frame(side), "forearm" + side.suffix, "hand" + side.suffix
        wanted = np.stack([across, up, cross(across, up)], axis=1)
        _, sine, _, cosine = quaternion((self.world(forearm)[1] @ bind).T @ wanted)
        half_twist = rotation(yaw=math.degrees(math.atan2(sine, cosine)))
        self.rotations[forearm] = self.rotations[forearm] @ bind @ half_twist @ bind.T
        self.orient(hand, wanted @ bind.T)

    def plant_fist(self, side: Side, share: float) -> None:
        """Turn the fist some of the way to resting on its knuckles."""
        hand = "hand" + side.suffix
        planted = rotation(yaw=-side.sign * 50) @ arm_frame(side).T
        self.orient(hand, mix_rotations(self.world(hand)[1], planted, share))

    def _reach(self, side: Side, reach: Array, hinge: Array, palm_down: float) -> None:
        frame, elbow = _solve_two_bones(reach, UPPER_ARM_LENGTH, FOREARM_LENGTH, hinge, -1)
        self.orient("upper_arm" + side.suffix, frame @ arm_frame(side).T)
        self._bend_elbow(side, -elbow, palm_down)

    def _bend_elbow(self, side: Side, elbow: float, palm_down: float) -> None:
        # Elbow and wrist share the twist, so that neither pinches.
        bind, half_twist = arm_frame(side), rotation(yaw=-side.sign * palm_down / 2)
        self.rotations["forearm" + side.suffix] = bind @ rotation(pitch=-elbow) @ half_twist @ bind.T
        self.rotations["hand" + side.suffix] = bind @ half_twist @ bind.T
