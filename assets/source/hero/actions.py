"""Upper-body actions: punch, interact and wave. The hips stay neutral, as the legs may be playing another clip."""

from .clip import Clip, one_shot
from .maths import Array, Curve, smoothstep, vec, wave
from .pose import Pose
from .skeleton import LEFT, RIGHT, SIDES
from .stances import RELAXED_ARM, STANDING_DROP, stand


def _standing(chest: Array, head: Array) -> Pose:
    pose = Pose(vec(0, -STANDING_DROP, 0))
    pose.turn_trunk(vec(0, 0, 0), chest, head)
    stand(pose)
    return pose


def punch() -> Clip:
    """A right straight."""
    strike = 11 / 60
    # Time, the chest's lean and twist, and the right shoulder's thrust.
    trunk = Curve([(0, 3, 0, 0), (0.06, 2, -17, -8), (strike - 0.015, 10.5, 36, 16), (0.25, 11, 38, 14),
                   (0.39, 6, 9, 2), (0.5, 3, 0, 0)])
    # Time, the wrist's position, the elbow's flare and the turn of the palm.
    wrists = {
        RIGHT: Curve([(0, -0.22, 1.20, 0.22, 15, 10), (0.07, -0.23, 1.27, 0.09, 20, 0),
                      (0.13, -0.14, 1.29, 0.41, 30, 30), (strike, -0.03, 1.28, 0.685, 45, 50),
                      (0.25, -0.03, 1.275, 0.672, 45, 50), (0.38, -0.15, 1.26, 0.33, 22, 20),
                      (0.5, -0.22, 1.18, 0.23, 15, 10)]),
        LEFT: Curve([(0, 0.21, 1.20, 0.24, 12, 10), (0.07, 0.12, 1.35, 0.33, 12, 15),
                     (strike, 0.185, 1.385, 0.19, 8, 0), (0.28, 0.185, 1.385, 0.19, 8, 0),
                     (0.5, 0.21, 1.19, 0.24, 12, 10)]),
    }

    def pose_at(time: float) -> Pose:
        lean, twist, thrust = trunk.at(time)
        # The roll turns the lean towards the target rather than along the twisted chest.
        pose = _standing(vec(lean, twist, lean * twist / 70), vec(lean * 0.55, twist * 0.06, 0))
        pose.shrug(RIGHT, thrust, max(thrust, 0.0) * 0.3)
        for side in SIDES:
            wrist = wrists[side].at(time)
            pose.place_wrist(side, wrist[:3], *wrist[3:])
        return pose

    return one_shot("punch", 0.5, 120, pose_at)


def interact() -> Clip:
    """The eyes lead, the right hand rises and hovers, and the shoulder leans into the press at 0.4 s."""
    # Time, the chest's lean and twist, and the shoulder's thrust.
    trunk = Curve([(0, 0, 0, 0), (0.09, -1, -4, -2), (0.29, 3, 5, 2), (0.40, 9, 14, 9), (0.48, 8.5, 13, 8),
                   (0.68, 1, 0, 0), (0.8, 0, 0, 0)])
    nod = Curve([(0, 0), (0.18, 9), (0.45, 12), (0.8, 0)])
    # Time, the forward, spread, elbow, inward and palm angles, and the wrist's bend.
    arm = Curve([(0, *RELAXED_ARM, 10, 15, 0), (0.14, 4, 16, 70, 2, 30, 18), (0.27, 36, 20, 92, -4, 70, -26),
                 (0.31, 42, 21, 90, -4, 74, -38), (0.40, 70, 26, 42, -2, 78, -48), (0.48, 69, 26, 44, -2, 78, -46),
                 (0.61, 28, 19, 68, 4, 45, 12), (0.72, -2, 13, 36, 10, 20, 8), (0.8, *RELAXED_ARM, 10, 15, 0)])

    def pose_at(time: float) -> Pose:
        lean, twist, thrust = trunk.at(time)
        pose = _standing(vec(lean, twist, lean * twist / 70), vec(nod.at(time)[0], twist * 0.1, twist * 0.12))
        right = arm.at(time)
        pose.shrug(RIGHT, thrust, thrust * 0.3)
        pose.swing_arm(RIGHT, *right[:5])
        pose.bend_wrist(RIGHT, right[5])
        forward, spread, elbow = RELAXED_ARM
        trailing = trunk.at(time - 0.05)[0] * (1 - smoothstep(0.65, 0.8, time))
        pose.swing_arm(LEFT, forward - 0.5 * trailing, spread + 0.3 * trailing, elbow + 1.6 * trailing)
        return pose

    return one_shot("interact", 0.8, 60, pose_at)


def greet() -> Clip:
    """The right hand goes up by the front and waves from the elbow, with the wrist trailing."""
    # Time, then the forward, spread, elbow, inward and palm angles.
    arm = Curve([(0, *RELAXED_ARM, 10, 15), (0.17, 18, 28, 84, -14, 30), (0.33, 48, 60, 82, -42, 62),
                 (0.84, 45, 56, 84, -42, 62), (1.02, 14, 24, 74, -12, 30), (1.2, *RELAXED_ARM, 10, 15)])

    def pose_at(time: float) -> Pose:
        def raised(lag: float) -> float:
            return smoothstep(lag, 0.3 + lag, time) * (1 - smoothstep(0.8 + lag, 1.12 + lag, time))

        def swing(lag: float) -> float:
            return wave((time - 0.36 - lag) / 0.3) * smoothstep(0.16, 0.36, time) * (1 - smoothstep(0.8, 1, time))

        body, head = raised(0), raised(0.07)
        pose = _standing(vec(-3 * body, -6 * body, -5 * body + 0.7 * swing(0.02)), vec(-4 * head, -3 * head, 6 * head))
        forward, spread, elbow, inward, palm = arm.at(time)
        pose.shrug(RIGHT, 0, 13 * body)
        pose.swing_arm(RIGHT, forward, spread + 3 * swing(-0.03), elbow - 20 * swing(0), inward - 9 * swing(0), palm)
        pose.bend_wrist(RIGHT, -10 * body, -18 * swing(0.05))
        pose.swing_arm(LEFT, *(vec(*RELAXED_ARM) + vec(-2, 5, 7) * head))
        return pose

    return one_shot("wave", 1.2, 60, pose_at)
