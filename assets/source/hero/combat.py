"""Fighting: punch, jab, slash, kick and aim. A blow starts in the trunk, and the limb follows."""

from .clip import Clip, loop, one_shot
from .maths import Curve, rotation, smoothstep, vec, wave
from .pose import Pose
from .recovery import Recovery, on_footprint
from .skeleton import LEFT, RIGHT, SIDES, Side
from .stances import RELAXED_ARM, idle_pose, standing


def _straight(side: Side, trunk: Curve, wrists: dict[Side, Curve], time: float) -> Pose:
    """`trunk` has the chest's lean and twist and the shoulder's thrust; `wrists` position, flare and palm's turn."""
    lean, twist, thrust = trunk.at(time)
    # The roll turns the lean towards the target rather than along the twisted chest.
    pose = standing(vec(lean, twist, lean * twist / 70), vec(lean * 0.55, twist * 0.06, 0))
    pose.shrug(side, thrust, max(thrust, 0.0) * 0.3)
    for each in SIDES:
        wrist = wrists[each].at(time)
        pose.place_wrist(each, wrist[:3], *wrist[3:])
    return pose


def punch() -> Clip:
    """A right straight."""
    strike = 11 / 60
    trunk = Curve([(0, 3, 0, 0), (0.06, 2, -17, -8), (strike - 0.015, 10.5, 36, 16), (0.25, 11, 38, 14),
                   (0.39, 6, 9, 2), (0.5, 3, 0, 0)])
    wrists = {
        RIGHT: Curve([(0, -0.22, 1.20, 0.22, 15, 10), (0.07, -0.23, 1.27, 0.09, 20, 0),
                      (0.13, -0.14, 1.29, 0.41, 30, 30), (strike, -0.03, 1.28, 0.685, 45, 50),
                      (0.25, -0.03, 1.275, 0.672, 45, 50), (0.38, -0.15, 1.26, 0.33, 22, 20),
                      (0.5, -0.22, 1.18, 0.23, 15, 10)]),
        LEFT: Curve([(0, 0.21, 1.20, 0.24, 12, 10), (0.07, 0.12, 1.35, 0.33, 12, 15),
                     (strike, 0.185, 1.385, 0.19, 8, 0), (0.28, 0.185, 1.385, 0.19, 8, 0),
                     (0.5, 0.21, 1.19, 0.24, 12, 10)]),
    }
    return one_shot("punch", 0.5, 120, lambda time: _straight(RIGHT, trunk, wrists, time))


def jab() -> Clip:
    """A quick left, with hardly any wind-up. The right fist guards the chin."""
    strike = 8 / 60
    trunk = Curve([(0, 3, 0, 0), (0.03, 3, 4, -3), (strike - 0.012, 8, -27, 17), (0.18, 8.5, -28, 15),
                   (0.30, 5, -7, 2), (0.4, 3, 0, 0)])
    wrists = {
        LEFT: Curve([(0, 0.21, 1.22, 0.24, 12, 10), (0.04, 0.19, 1.29, 0.23, 14, 5), (0.09, 0.12, 1.34, 0.46, 28, 35),
                     (strike, 0.05, 1.35, 0.655, 45, 55), (0.175, 0.05, 1.345, 0.645, 45, 55),
                     (0.29, 0.15, 1.30, 0.34, 20, 20), (0.4, 0.21, 1.20, 0.24, 12, 10)]),
        RIGHT: Curve([(0, -0.22, 1.20, 0.22, 15, 10), (strike, -0.185, 1.375, 0.20, 8, 0),
                      (0.22, -0.185, 1.375, 0.20, 8, 0), (0.4, -0.22, 1.20, 0.22, 15, 10)]),
    }
    return one_shot("jab", 0.4, 120, lambda time: _straight(LEFT, trunk, wrists, time))


def slash() -> Clip:
    """A cut from over the right shoulder to the left hip. The blade leaves the fist on the thumb's side."""
    # Time, the chest's lean, twist and roll, and the shoulder's thrust and lift.
    trunk = Curve([(0, 3, 0, 0, 0, 0), (0.17, -4, -34, -5, -12, 14), (0.29, 11, 14, 1, 12, 4),
                   (0.38, 17, 40, 9, 18, -2), (0.47, 16, 38, 8, 15, -2), (0.7, 3, 0, 0, 0, 0)])
    # Time, the wrist's position and the elbow's direction.
    arm = Curve([(0, -0.27, 1.10, 0.22, -0.5, -0.5, -1), (0.10, -0.40, 1.45, 0.17, -0.7, -1, -0.2),
                 (0.20, -0.41, 1.71, -0.03, -0.8, -0.6, 0.5), (0.26, -0.31, 1.62, 0.35, -0.6, -1, 0.2),
                 (0.30, -0.07, 1.36, 0.60, -0.7, -1, -0.2), (0.35, 0.19, 1.12, 0.52, -0.8, -0.8, -0.1),
                 (0.42, 0.27, 1.03, 0.38, -0.8, -0.5, 0.3), (0.49, 0.23, 1.03, 0.40, -0.8, -0.5, 0.2),
                 (0.7, -0.26, 1.09, 0.24, -0.5, -0.5, -1)])
    # Time, the hand's angle above ahead in the plane of the cut, and that plane's tilt. The blade trails, then whips.
    edge = Curve([(0, -28, 8), (0.11, 22, 20), (0.21, 70, 24), (0.26, 48, 30), (0.30, -42, 36), (0.35, -98, 42),
                  (0.43, -122, 44), (0.52, -92, 38), (0.7, -28, 8)])
    # Time, then forward, spread and elbow angles. The free arm points at the target, and is pulled back.
    free_arm = Curve([(0, 4, 14, 50), (0.18, 46, 26, 62), (0.36, -26, 30, 70), (0.48, -30, 28, 62), (0.7, 2, 14, 44)])

    def pose_at(time: float) -> Pose:
        lean, twist, roll, *shoulder = trunk.at(time)
        pose = standing(vec(lean, twist, roll), vec(lean * 0.5, twist * 0.12, roll * 0.3))
        key, (angle, tilt) = arm.at(time), edge.at(time)
        pose.shrug(RIGHT, *shoulder)
        pose.reach(RIGHT, key[:3], key[3:], 0)
        hand = rotation(roll=tilt) @ rotation(pitch=-angle)
        pose.turn_hand(RIGHT, hand @ vec(0, 0, 1), hand @ vec(0, 1, 0))
        pose.shrug(LEFT, -0.2 * twist, 0)
        pose.swing_arm(LEFT, *free_arm.at(time))
        return pose

    return one_shot("slash", 0.7, 120, pose_at)


def kick() -> Clip:
    """A front kick with the right foot: the weight goes left, the knee rises, the shin snaps out and folds again."""
    relaxed = (*RELAXED_ARM, 1, -3)
    move = Recovery(
        0.8,
        hips=[(0, 0, 0.971, 0, 1, -3, 0, 0), (0.10, 0.055, 0.935, 0, 6, -9, 0, 0),
              (0.21, 0.09, 0.962, 0.03, -8, 4, -5, 0), (0.30, 0.09, 0.964, 0.085, -23, 18, -7, 0),
              (0.36, 0.09, 0.964, 0.08, -22, 17, -7, 0), (0.50, 0.085, 0.95, 0.03, -6, 4, -4, 0),
              (0.66, 0.03, 0.94, -0.01, 4, -4, 0, 0)],
        chest=[(0, 0, 0, 0, 0), (0.11, 9, 8, 0, 0), (0.31, -10, -16, -3, 0), (0.38, -9, -15, -3, 0),
               (0.62, 8, 0, 0, 0)],
        head=[(0, 0, 0, 0, 0), (0.14, 6, 0, 0, 0), (0.34, 9, -2, 0, 0), (0.66, 4, 0, 0, 0)],
        feet={LEFT: [(0, *on_footprint(LEFT)), (0.3, *on_footprint(LEFT, 0, 8))],
              RIGHT: [(0, *on_footprint(RIGHT)), (0.04, *on_footprint(RIGHT)), (0.10, *on_footprint(RIGHT, 26)),
                      (0.20, -0.08, 0.42, 0.16, 42, -4, 0), (0.25, -0.04, 0.72, 0.62, -5, 0, 0),
                      (0.30, -0.01, 0.92, 1.04, -58, 2, 0), (0.35, -0.01, 0.91, 1.03, -56, 2, 0),
                      (0.47, -0.06, 0.48, 0.27, 30, -3, 0), (0.58, -0.11, 0.10, 0.02, 26, -9, 0),
                      (0.65, *on_footprint(RIGHT, 14)), (0.72, *on_footprint(RIGHT))]},
        arms={LEFT: [(0, *relaxed), (0.12, 8, 20, 78, 0, 2), (0.31, 46, 22, 108, 8, 6), (0.46, 38, 22, 100, 6, 4),
                     (0.68, 2, 15, 44, 1, -2)],
              RIGHT: [(0, *relaxed), (0.13, 26, 18, 92, 5, 3), (0.32, -44, 28, 40, -9, 3), (0.42, -38, 28, 44, -7, 2),
                      (0.66, 8, 16, 48, 2, -2)]},
        props={})

    def pose_at(time: float) -> Pose:
        pose = move.pose(time)
        pose.mix(idle_pose(0), 1 - smoothstep(0, 0.08, time))
        return pose

    return one_shot("kick", move.duration, 120, pose_at)


def aim() -> Clip:
    """A rifle at the right shoulder. The body breathes under it, and the line between the fists stays along +z."""
    def pose_at(phase: float) -> Pose:
        breath = wave(phase, 0.45)
        pose = standing(vec(6 - 0.9 * breath, -36, -3), vec(9 + 0.4 * wave(phase, 0.55), -5, 9))
        rise = vec(0, 0.003 * wave(phase, 0.52), 0)
        pose.shrug(RIGHT, 12, 7 + breath)
        pose.reach(RIGHT, vec(-0.16, 1.33, 0.20) + rise, vec(-0.5, -1, -0.3))
        pose.turn_hand(RIGHT, vec(0, 0, 1), vec(0, 1, 0))
        pose.shrug(LEFT, 17, 2 + breath)
        pose.reach(LEFT, vec(-0.105, 1.32, 0.51) + rise, vec(0.5, -1, 0))
        pose.turn_hand(LEFT, vec(-0.55, 0.1, 0.83), vec(0.4, 1, 0.2))
        return pose

    return loop("aim", 2.4, 30, pose_at)
