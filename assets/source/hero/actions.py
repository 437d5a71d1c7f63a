"""Upper-body actions: interact, wave and hit."""

from .clip import Clip, one_shot
from .maths import Curve, smoothstep, vec, wave
from .pose import Pose
from .skeleton import LEFT, RIGHT
from .stances import RELAXED_ARM, standing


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
        pose = standing(vec(lean, twist, lean * twist / 70), vec(nod.at(time)[0], twist * 0.1, twist * 0.12))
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
        pose = standing(vec(-3 * body, -6 * body, -5 * body + 0.7 * swing(0.02)), vec(-4 * head, -3 * head, 6 * head))
        forward, spread, elbow, inward, palm = arm.at(time)
        pose.shrug(RIGHT, 0, 13 * body)
        pose.swing_arm(RIGHT, forward, spread + 3 * swing(-0.03), elbow - 20 * swing(0), inward - 9 * swing(0), palm)
        pose.bend_wrist(RIGHT, -10 * body, -18 * swing(0.05))
        pose.swing_arm(LEFT, *(vec(*RELAXED_ARM) + vec(-2, 5, 7) * head))
        return pose

    return one_shot("wave", 1.2, 60, pose_at)


def hit() -> Clip:
    """A flinch from a blow to the chest. It starts and ends in one pose, so that it can be added to any other."""
    recoil = Curve([(0, 0), (0.07, 1), (0.13, 0.85), (0.27, -0.11), (0.38, 0)], vec(18))

    def pose_at(time: float) -> Pose:
        # The blow travels outwards: the head and arms are left behind, and then whip after the chest.
        chest, neck, limbs = (recoil.at(time - lag)[0] for lag in (0, 0.045, 0.07))
        pose = standing(vec(-15 * chest, 11 * chest, 4 * chest), vec(6 * chest - 22 * neck, 15 * neck, 7 * neck))
        for side, size in ((LEFT, 0.7), (RIGHT, 1.0)):
            pose.shrug(side, 9 * chest, 10 * size * neck)
            pose.swing_arm(side, *(vec(*RELAXED_ARM) + size * vec(12 * chest, 11 * neck, 26 * limbs)))
            pose.bend_wrist(side, 14 * size * limbs)
        return pose

    return one_shot("hit", 0.45, 60, pose_at)
