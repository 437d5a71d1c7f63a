"""Every clip but the gaits: idle, jump, fall, land and punch."""

from .maths import Array, Curve, vec, wave
from .pose import Clip, Foot, Pose, loop, one_shot, planted_foot
from .skeleton import LEFT, RIGHT, SIDES, Side

STANDING_DROP = 0.009
# Forward, spread and elbow angles.
RELAXED_ARM = (-4.0, 11.0, 20.0)


def _stand(pose: Pose) -> None:
    """All grounded clips share these footprints, so blending between them never slides a foot."""
    pose.place_foot(LEFT, planted_foot(0.125, 0.025, yaw=9))
    pose.place_foot(RIGHT, planted_foot(-0.125, -0.035, yaw=-12))


def _airborne_foot(side: Side, y_z_pitch: Array) -> Foot:
    y, z, pitch = y_z_pitch
    return Foot(vec(side.sign * 0.125, y, z), pitch, side.sign * 8)


def idle() -> Clip:
    def pose_at(phase: float) -> Pose:
        shift, breath = wave(phase, 0.25), wave(phase, 0.45)
        pose = Pose(vec(0.016 * shift, -STANDING_DROP + 0.001 * wave(2 * phase), 0))
        pose.turn_trunk(hips=vec(1, -3 + 1.5 * shift, 1.5 * shift),
                        chest=vec(-1 - 1.4 * breath, -1 - 1.5 * wave(phase, 0.33), -1.2 * wave(phase, 0.31)),
                        head=vec(0.8 * wave(phase, 0.05), 3 * wave(phase, 0.7), 0.6 * wave(phase, 0.4)))
        _stand(pose)
        forward, spread, elbow = RELAXED_ARM
        for side in SIDES:
            pose.shrug(side, -breath, 1.6 * breath - 1.5)
            pose.swing_arm(side, forward + 1.5 * side.sign * wave(phase, 0.4), spread - 0.6 * breath,
                           elbow + 2.5 * wave(phase, 0.55))
        return pose

    return loop("idle", 3.2, 30, pose_at)


def jump() -> Clip:
    # Time, hips' drop, lean and twist.
    trunk = Curve([(0, 0.03, 12, 0), (0.12, 0, 3, 7), (0.35, 0, 6, 9)], vec(-0.5, -80, 40))
    # Time, the ankle's y and z, and the foot's pitch. The left knee drives up while the right leg trails.
    feet = {
        LEFT: Curve([(0, 0.165, 0.0, 24), (0.16, 0.42, 0.12, 36), (0.35, 0.49, 0.12, 34)], vec(2, 0.8, 90)),
        RIGHT: Curve([(0, 0.165, -0.08, 24), (0.10, 0.23, -0.27, 60), (0.35, 0.34, -0.40, 84)], vec(1.0, -1.4, 300)),
    }
    # Time, then forward, spread and elbow angles.
    arms = {
        LEFT: Curve([(0, -5, 14, 50), (0.18, -42, 28, 52), (0.35, -38, 34, 56)], vec(-300, 60, 0)),
        RIGHT: Curve([(0, 10, 14, 60), (0.17, 68, 18, 84), (0.35, 62, 26, 80)], vec(500, 20, 200)),
    }

    def pose_at(time: float) -> Pose:
        drop, lean, twist = trunk.at(time)
        pose = Pose(vec(0, -drop, 0))
        pose.turn_trunk(vec(lean * 0.4, -twist * 0.6, 0), vec(lean, twist, 0), vec(lean * 0.6 - 7, 0, 0))
        for side in SIDES:
            pose.place_foot(side, _airborne_foot(side, feet[side].at(time)))
            forward, spread, elbow = arms[side].at(time)
            pose.shrug(side, forward * 0.12, spread * 0.2)
            pose.swing_arm(side, forward, spread, elbow)
        return pose

    return one_shot("jump", 0.35, 60, pose_at)


def fall() -> Clip:
    def pose_at(phase: float) -> Pose:
        pose = Pose(vec(0, 0, 0))
        pose.turn_trunk(vec(2, -3 * wave(phase), 0), vec(8, 3 * wave(phase), 2 * wave(phase, 0.25)), vec(13, 0, 0))
        for side, own_phase, centre in ((LEFT, phase, vec(0.30, 0.08, 22)), (RIGHT, phase + 0.5, vec(0.27, -0.19, 50))):
            pedal = vec(0.045 * wave(own_phase, -0.2), 0.07 * wave(own_phase), -9 * wave(own_phase, 0.1))
            pose.place_foot(side, _airborne_foot(side, centre + pedal))
            pose.shrug(side, 0, 11 + 2 * wave(own_phase, 0.25))
            pose.swing_arm(side, 14 - 14 * wave(own_phase), 48 + 8 * wave(own_phase, 0.25),
                           62 + 9 * wave(own_phase, 0.4), inward=-34, palm_down=35)
        return pose

    return loop("fall", 0.8, 30, pose_at)


def land() -> Clip:
    # The hips stop first; the chest, head and arms follow through after them.
    hips = Curve([(0, 0.06, 6), (0.10, 0.21, 20), (0.35, STANDING_DROP, 1)], vec(2.2, 200))
    chest = Curve([(0, 8, 10), (0.13, 31, 17), (0.35, 0, 0)], vec(220, 30))
    arms = Curve([(0, 10, 42, 44), (0.14, 30, 24, 52), (0.35, *RELAXED_ARM)], vec(150, -170, 0))

    def pose_at(time: float) -> Pose:
        (drop, tilt), (lean, nod) = hips.at(time), chest.at(time)
        pose = Pose(vec(0, -drop, -0.4 * (drop - STANDING_DROP)))
        pose.turn_trunk(vec(tilt, -3, 0), vec(lean, -1, 0), vec(nod, 0, 0))
        _stand(pose)
        for side in SIDES:
            pose.swing_arm(side, *arms.at(time))
        return pose

    return one_shot("land", 0.35, 60, pose_at)


def punch() -> Clip:
    """A right straight. The hips stay neutral, as the legs may be playing another clip."""
    strike = 11 / 60
    # Time, the chest's lean and twist, and the right shoulder's thrust.
    trunk = Curve([(0, 3, 0, 0), (0.06, 2, -17, -8), (strike - 0.015, 9.5, 34, 11), (0.25, 10, 36, 10),
                   (0.39, 6, 9, 2), (0.5, 3, 0, 0)])
    # Time, the wrist's position, the elbow's flare and the turn of the palm.
    wrists = {
        RIGHT: Curve([(0, -0.22, 1.20, 0.22, 15, 10), (0.07, -0.23, 1.27, 0.09, 20, 0),
                      (0.13, -0.14, 1.29, 0.41, 30, 30), (strike, -0.03, 1.28, 0.70, 45, 50),
                      (0.25, -0.03, 1.275, 0.685, 45, 50), (0.38, -0.15, 1.26, 0.33, 22, 20),
                      (0.5, -0.22, 1.18, 0.23, 15, 10)]),
        LEFT: Curve([(0, 0.21, 1.20, 0.24, 12, 10), (0.07, 0.12, 1.35, 0.33, 12, 15),
                     (strike, 0.185, 1.385, 0.19, 8, 0), (0.28, 0.185, 1.385, 0.19, 8, 0),
                     (0.5, 0.21, 1.19, 0.24, 12, 10)]),
    }

    def pose_at(time: float) -> Pose:
        lean, twist, thrust = trunk.at(time)
        pose = Pose(vec(0, -STANDING_DROP, 0))
        # The roll turns the lean towards the target rather than along the twisted chest.
        pose.turn_trunk(vec(0, 0, 0), vec(lean, twist, lean * twist / 70), vec(lean * 0.55, twist * 0.06, 0))
        _stand(pose)
        pose.shrug(RIGHT, thrust, max(thrust, 0.0) * 0.3)
        for side in SIDES:
            wrist = wrists[side].at(time)
            pose.place_wrist(side, wrist[:3], *wrist[3:])
        return pose

    return one_shot("punch", 0.5, 60, pose_at)
