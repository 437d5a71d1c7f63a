"""Loops in which the feet stay where they are: idle, crouch and slide."""

from .clip import Clip, loop
from .maths import Array, vec, wave
from .pose import Pose, planted_foot
from .skeleton import LEFT, RIGHT, SIDES

STANDING_DROP = 0.009
# Forward, spread and elbow angles.
RELAXED_ARM = (-4.0, 13.0, 20.0)
# The x, z and yaw of each foot. Clips at rest share them, so blending between those never slides a foot.
FOOTPRINTS = {LEFT: (0.125, 0.025, 9.0), RIGHT: (-0.125, -0.035, -12.0)}


def stand(pose: Pose, heels: tuple[float, float] = (0, 0), knees_out: float = 0.0) -> None:
    for side, heel in zip(SIDES, heels):
        x, z, yaw = FOOTPRINTS[side]
        pose.place_foot(side, planted_foot(x, z, heel, yaw, knees_out))


def standing(chest: Array, head: Array) -> Pose:
    """The base of an upper-body clip. The hips stay neutral, as the legs may be playing another clip."""
    pose = Pose(vec(0, -STANDING_DROP, 0))
    pose.turn_trunk(vec(0, 0, 0), chest, head)
    stand(pose)
    return pose


def idle_pose(phase: float) -> Pose:
    """The weight passes from leg to leg and lingers on each. That hip rises, and the shoulders tilt against it."""
    def shift(lag: float) -> float:
        return 1.12 * wave(phase, 0.25 + lag) + 0.12 * wave(3 * (phase - lag), 0.25)

    breath = wave(phase, 0.45)
    pose = Pose(vec(0.024 * shift(0), -STANDING_DROP + 0.001 * wave(2 * phase), 0))
    pose.turn_trunk(hips=vec(1, -3 + 2.5 * shift(0), 2.8 * shift(0)),
                    chest=vec(-1 - 1.6 * breath, -1 - 2 * shift(0.08), -1.7 * shift(0.05)),
                    head=vec(1.2 * wave(phase, 0.05), 4 * wave(phase, 0.7), 0.9 * shift(0.14)))
    stand(pose)
    forward, spread, elbow = RELAXED_ARM
    for side in SIDES:
        pose.shrug(side, -1.4 * breath, 2 * breath - 1.5)
        # The arms hang by their weight, so they undo the chest's tilt a little late, and clear the loaded hip.
        pose.swing_arm(side, forward + 2 * side.sign * wave(phase, 0.4),
                       spread - 1.2 * breath + 2.4 * side.sign * shift(0.08),
                       elbow + 2 * side.sign + 3 * wave(phase, 0.55))
        pose.bend_wrist(side, 5 + 2 * wave(phase, 0.65))
    return pose


def idle() -> Clip:
    return loop("idle", 3.2, 30, idle_pose)


def crouch() -> Clip:
    """A squat on the ball of the right foot, with the left forearm across its knee, looking about."""
    def pose_at(phase: float) -> Pose:
        shift, breath = wave(phase, 0.25), wave(phase, 0.45)
        pose = Pose(vec(0.010 * shift, -0.592 + 0.004 * breath, -0.135))
        pose.turn_trunk(hips=vec(20, -8 + 1.5 * shift, 3 + shift),
                        chest=vec(46 - 1.3 * breath, -3 - 2 * wave(phase, 0.33), -wave(phase, 0.31)),
                        head=vec(13 + wave(phase, 0.05), 9 * wave(phase, 0.7), 1.5 * wave(phase, 0.75)))
        stand(pose, heels=(4, 30), knees_out=0)
        for side, wrist, elbow in ((LEFT, vec(0.085, 0.59, 0.32), vec(1, -0.2, -0.5)),
                                   (RIGHT, vec(-0.30, 0.30, 0.07), vec(-0.8, 0, -1))):
            pose.shrug(side, 5 - breath, 1.6 * breath)
            pose.reach(side, wrist + vec(0.006 * wave(phase, 0.35), 0.003 * wave(phase, 0.55), 0), elbow, 35)
            pose.bend_wrist(side, 16 + 3 * wave(phase, 0.7))
        return pose

    return loop("crouch", 2.8, 30, pose_at)


def slide() -> Clip:
    """Side-on like a surfer. A wobble starts at the hips and travels out to the hands, over a judder in the knees."""
    def pose_at(phase: float) -> Pose:
        def wobble(lag: float) -> float:
            return wave(phase, lag) + 0.35 * wave(2 * (phase - lag), 0.2)

        pose = Pose(vec(0.025 * wobble(0), -0.23 + 0.016 * wave(2 * phase) + 0.005 * wave(5 * phase), -0.05))
        pose.turn_trunk(hips=vec(10, -38 + 4 * wobble(0.05), 3 * wobble(0)),
                        chest=vec(22 + 4 * wobble(0.3), -30 + 6 * wobble(0.15), 7 + 7 * wobble(0.08)),
                        head=vec(16, -5, 2 * wobble(0.2)))
        pose.place_foot(LEFT, planted_foot(0.10, 0.27, -10 + 4 * wobble(0.1), -14))
        pose.place_foot(RIGHT, planted_foot(-0.11, -0.17, 0, -52))
        for side, forward, spread, elbow in ((LEFT, 22, 58, 34), (RIGHT, -14, 66, 42)):
            pose.shrug(side, 0, 8 + 4 * side.sign * wobble(0.12))
            pose.swing_arm(side, forward + 9 * wobble(0.4), spread + 14 * side.sign * wobble(0.16),
                           elbow + 10 * side.sign * wobble(0.26), inward=-18, palm_down=20)
            pose.bend_wrist(side, -10 * side.sign * wobble(0.34))
        return pose

    return loop("slide", 1.2, 60, pose_at)
