"""Climbing a ladder or a wall that stands just outside the capsule."""

from .clip import Clip, loop
from .maths import Array, Curve, vec, wave
from .pose import Foot, Pose
from .skeleton import BALL, LEFT, RIGHT

WALL_Z = 0.32
DURATION = 1.0
# Metres climbed in a cycle, and the share of it for which a hand or foot holds on.
RISE = 0.8
HOLD_SHARE = 0.6
TRAVEL = RISE * HOLD_SHARE
# Phase, the height below the top of the stroke, and how far it is off the wall. A hold sinks at the climb's speed.
_SINKING = vec(-RISE, 0)
REACH = Curve([(HOLD_SHARE, -TRAVEL, 0), (0.67, -TRAVEL - 0.012, 0.4), (0.8, -0.5 * TRAVEL, 1), (0.93, 0.02, 0.5),
               (1, 0, 0)], _SINKING, _SINKING)


def _stroke(phase: float) -> Array:
    phase %= 1
    return vec(-RISE * phase, 0) if phase < HOLD_SHARE else REACH.at(phase)


def climb() -> Clip:
    """The left foot takes its hold at the start, just after the right hand. The hips swing over the pushing foot."""
    def pose_at(phase: float) -> Pose:
        over_left, right_reaches = wave(phase, 0.32), wave(phase, -0.04)
        pose = Pose(vec(0.035 * over_left, -0.005 + 0.018 * wave(2 * phase, 0.7), -0.13 + 0.015 * wave(2 * phase, 0.7)))
        pose.turn_trunk(hips=vec(4, -5 * wave(phase), 6 * wave(phase, -0.03)),
                        chest=vec(12, 6 * right_reaches, -6 * right_reaches),
                        head=vec(-20 + 3 * wave(2 * phase, 0.3), -8 * wave(phase, -0.15), -2 * right_reaches))
        for side, leg, arm in ((LEFT, phase, phase + 0.56), (RIGHT, phase + 0.5, phase + 0.06)):
            height, away = _stroke(leg)
            ankle = vec(side.sign * 0.14, 0.64 + height, WALL_Z - BALL[2] - 0.02 - 0.13 * away)
            pose.place_foot(side, Foot(ankle, 4 + 26 * away, side.sign * 12, 4 * (1 - away), 20))
            height, away = _stroke(arm)
            pose.shrug(side, 6, 20 + 42 * height)
            wrist = vec(side.sign * (0.23 + 0.03 * away), 1.80 + height, WALL_Z - 0.06 - 0.07 * away)
            pose.reach(side, wrist, side.reflect(vec(0.8, -1, -0.3)), 65)
            pose.bend_wrist(side, 16 - 26 * away)
        return pose

    return loop("climb", DURATION, 60, pose_at)
