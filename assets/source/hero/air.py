"""Leaving the ground and falling: wind_up, jump, fall and long_fall."""

from .clip import Clip, loop, one_shot
from .maths import Array, Curve, vec, wave
from .pose import Foot, Pose
from .skeleton import LEFT, RIGHT, SIDES, Side

# The wind-up and the jump are one movement, cut at time 0.
PUSH = -5 / 60
# Time, the hips' y and z, the lean and the twist.
TRUNK = Curve([(PUSH, -0.12, -0.05, 24, -2), (0, 0.045, -0.01, 10, 1), (0.11, 0.05, 0, 0, 7), (0.35, 0, 0, 7, 9)],
              vec(2.4, 0.4, -110, 20))
# Time, the ankle's y and z, the foot's pitch and the toes' bend. The left knee drives up while the right leg trails.
FEET = {
    LEFT: Curve([(PUSH, 0.13, 0.03, 10, 10), (0, 0.185, 0.03, 38, 24), (0.17, 0.43, 0.12, 40, -8),
                 (0.35, 0.49, 0.12, 30, 0)], vec(0.4, 0, 300, 300)),
    RIGHT: Curve([(PUSH, 0.120, -0.03, 10, 10), (0, 0.174, -0.05, 42, 32), (0.11, 0.245, -0.23, 72, -14),
                  (0.35, 0.34, -0.40, 88, -6)], vec(0.4, 0, 300, 300)),
}
# Time, then forward, spread and elbow angles.
ARMS = {
    LEFT: Curve([(PUSH, -16, 17, 36), (0, -8, 18, 48), (0.18, -44, 28, 50), (0.35, -36, 36, 58)]),
    RIGHT: Curve([(PUSH, -22, 15, 36), (0, 14, 15, 58), (0.17, 68, 26, 84), (0.35, 56, 36, 74)], vec(330, 0, 200)),
}


def _airborne_foot(side: Side, y_z_pitch: Array, toe_bend: float = 0.0) -> Foot:
    y, z, pitch = y_z_pitch
    return Foot(vec(side.sign * 0.125, y, z), pitch, side.sign * 8, toe_bend)


def _leap(time: float) -> Pose:
    y, z, lean, twist = TRUNK.at(time)
    pose = Pose(vec(0, y, z))
    pose.turn_trunk(vec(lean * 0.5, -twist * 0.6, 0), vec(lean, twist, 0), vec(lean * 0.6 - 7, 0, 0))
    for side in SIDES:
        foot = FEET[side].at(time)
        pose.place_foot(side, _airborne_foot(side, foot[:3], foot[3]))
        forward, spread, elbow = ARMS[side].at(time)
        pose.shrug(side, forward * 0.12, spread * 0.2)
        pose.swing_arm(side, forward, spread, elbow)
        # The hand drags behind the arm's swing, and catches up at the top.
        pose.bend_wrist(side, 5, 0.6 * (ARMS[side].at(time - 0.05)[0] - forward))
    return pose


def wind_up() -> Clip:
    return one_shot("wind_up", -PUSH, 120, lambda time: _leap(time + PUSH))


def jump() -> Clip:
    return one_shot("jump", 0.35, 60, _leap)


def fall() -> Clip:
    def pose_at(phase: float) -> Pose:
        pose = Pose(vec(0, 0, 0))
        pose.turn_trunk(vec(2, -3 * wave(phase), 0), vec(8, 3 * wave(phase), 2 * wave(phase, 0.25)), vec(13, 0, 0))
        for side, own_phase, centre in ((LEFT, phase, vec(0.30, 0.08, 22)), (RIGHT, phase + 0.5, vec(0.27, -0.19, 50))):
            pedal = vec(0.045 * wave(own_phase, -0.2), 0.07 * wave(own_phase), -9 * wave(own_phase, 0.1))
            pose.place_foot(side, _airborne_foot(side, centre + pedal, -6 + 6 * wave(own_phase, 0.2)))
            pose.shrug(side, 0, 11 + 2 * wave(own_phase, 0.25))
            pose.swing_arm(side, 14 - 14 * wave(own_phase), 48 + 8 * wave(own_phase, 0.25),
                           62 + 9 * wave(own_phase, 0.4), inward=-34, palm_down=35)
            pose.bend_wrist(side, -12 + 10 * wave(own_phase, 0.05))
        return pose

    return loop("fall", 0.8, 30, pose_at)


def long_fall() -> Clip:
    """The legs run on nothing while the arms circle out of step with them, and the eyes stay on the ground."""
    def pose_at(phase: float) -> Pose:
        stride = 2 * phase
        pose = Pose(vec(0.015 * wave(phase, 0.4), 0.01 * wave(2 * stride), -0.03))
        pose.turn_trunk(hips=vec(17 + 4 * wave(phase), -8 * wave(stride), 5 * wave(phase, 0.2)),
                        chest=vec(14 + 6 * wave(phase, 0.1), 9 * wave(stride, 0.1), 7 * wave(phase, 0.32)),
                        head=vec(22 + 5 * wave(phase, 0.22), 9 * wave(phase, 0.6), 4 * wave(phase, 0.45)))
        for side, leg, arm in ((LEFT, stride, stride + 0.45), (RIGHT, stride + 0.5, stride + 0.08)):
            vigour = 1 + 0.2 * side.sign * wave(phase, 0.1)
            pose.swing_leg(side, 34 + 30 * vigour * wave(leg), 11, 62 + 36 * wave(leg, -0.2),
                           22 + 16 * wave(leg, -0.1))
            pose.shrug(side, 7 * wave(arm), 17 + 7 * wave(arm, 0.25))
            shoulder = pose.world("upper_arm" + side.suffix)[0]
            circle = vec(0.36 - 0.04 * wave(arm, 0.3), 0.12 + 0.22 * vigour * wave(arm, 0.25), 0.12 + 0.22 * wave(arm))
            pose.reach(side, shoulder + side.reflect(circle), vec(0, -0.8 + 0.4 * wave(arm, 0.1), -1), 35)
            pose.bend_wrist(side, 22 * wave(arm, 0.05))
        return pose

    return loop("long_fall", 1.3, 60, pose_at)
