"""Treading water and swimming, with the surface at y = 1.35. Strokes are posed upright and then tipped over."""

from .clip import Clip, loop
from .maths import Cycle, vec, wave
from .pose import Pose
from .skeleton import LEFT, RIGHT, SIDES, Side

# Phase, the left wrist from its shoulder, the elbow's direction, the shoulder's lift, and the wrist's bend.
CRAWL = Cycle([
    (0.00, 0.06, 0.47, -0.03, 1.0, 0.0, -0.8, 26, 8),  # entry
    (0.16, 0.03, 0.505, 0.10, 1.0, 0.0, -0.6, 32, 4),
    (0.32, 0.07, 0.29, 0.33, 1.0, 0.3, -0.4, 20, 22),  # catch
    (0.46, 0.01, -0.08, 0.38, 1.0, 0.2, -0.3, 6, 4),
    (0.60, 0.12, -0.48, 0.11, 1.0, 0.0, -0.7, -4, -22),  # finish
    (0.72, 0.27, -0.30, -0.15, 0.5, 0.4, -1.0, 6, 14),
    (0.86, 0.36, 0.14, -0.17, 0.2, 0.0, -1.0, 20, 20),  # over the water
])
BREASTSTROKE = Cycle([
    (0.00, 0.0, 0.50, 0.13, 1.0, 0.0, -0.2, 30, 0),  # reach
    (0.14, 0.22, 0.44, 0.12, 1.0, 0.0, -0.6, 27, 16),
    (0.30, 0.38, 0.02, 0.22, 0.4, 0.3, -1.0, 12, 10),  # pull
    (0.45, 0.17, -0.47, 0.10, 0.6, 0.0, -1.0, -4, -18),
    (0.56, 0.11, -0.47, 0.14, 0.6, 0.0, -1.0, -4, 6),  # glide
    (0.72, 0.02, -0.10, 0.28, 0.9, -0.7, -0.4, 4, 12),
    (0.86, -0.01, 0.27, 0.28, 0.8, -0.8, 0.3, 18, 0),
])
# Phase, then the leg's forward, spread, knee, foot and inward angles.
FROG_KICK = Cycle([
    (0.05, 2, 4, 8, 52, 0), (0.30, -2, 1, 5, 56, -4), (0.52, 8, 6, 34, 46, -4), (0.74, 52, 17, 118, -4, 10),
    (0.84, 38, 24, 84, -16, 26), (0.94, 12, 18, 26, 18, 12),
])


def _stroke(pose: Pose, side: Side, stroke: Cycle, phase: float) -> None:
    key = stroke.at(phase)
    pose.shrug(side, 20 * key[2], key[6])
    shoulder = pose.world("upper_arm" + side.suffix)[0]
    pose.reach(side, shoulder + side.reflect(key[:3]), side.reflect(key[3:6]), 30)
    pose.bend_wrist(side, key[7])


def _flutter(pose: Pose, phase: float, size: float) -> None:
    """The kick runs down the leg like a whip: hip, knee, then foot."""
    for side, own in ((LEFT, phase), (RIGHT, phase + 0.5)):
        pose.swing_leg(side, 6 + size * wave(own), 2.5, size * (1.7 + 1.4 * wave(own, -0.22)),
                       54 + 12 * wave(own, -0.05), 4)


def tread() -> Clip:
    """The legs circle in turn, and the hands scull just under the surface."""
    def pose_at(phase: float) -> Pose:
        pose = Pose(vec(0.010 * wave(phase, 0.2), -0.065 + 0.014 * wave(phase, 0.1) + 0.005 * wave(2 * phase), -0.05))
        pose.turn_trunk(hips=vec(8, -4 * wave(phase), 2.5 * wave(phase, 0.1)),
                        chest=vec(9 + 1.5 * wave(phase, 0.2), 3 * wave(phase, 0.1), -wave(phase, 0.2)),
                        head=vec(-4 + 1.5 * wave(phase, 0.35), 3 * wave(phase, 0.6), 0))
        for side, leg, arm in ((LEFT, phase, phase), (RIGHT, phase + 0.5, phase - 0.06)):
            pose.swing_leg(side, 42 + 17 * wave(leg), 17 + 4 * wave(leg, 0.2), 70 + 28 * wave(leg, -0.14),
                           20 + 22 * wave(leg, 0.62), 4 + 16 * wave(leg, 0.14))
            out = wave(arm)
            pose.shrug(side, 3 - 5 * out, 4)
            wrist = vec(0.43 + 0.15 * out, 1.17 + 0.025 * wave(2 * arm, 0.1), 0.27 - 0.09 * wave(arm, 0.04))
            pose.reach(side, side.reflect(wrist), side.reflect(vec(0.7, -0.4, -1)), 45 + 28 * wave(arm, -0.25))
            pose.bend_wrist(side, 4, 16 * wave(arm, -0.2))
        return pose

    return loop("float", 1.6, 30, pose_at)


def swim() -> Clip:
    """A head-up crawl with four kicks to the cycle. The body rolls to lift the arm that is recovering."""
    def pose_at(phase: float) -> Pose:
        roll = wave(phase, 0.75)
        pose = Pose(vec(0, 0.215 + 0.010 * wave(2 * phase, 0.2), 0.03 + 0.014 * wave(2 * phase, 0.15)))
        pose.turn_trunk(hips=vec(2, 17 * wave(phase, 0.70), -2 * wave(phase, 0.1)),
                        chest=vec(-6, 28 * roll, 4 * wave(phase, 0.1)),
                        head=vec(-40 + 2 * wave(2 * phase, 0.4), 9 * wave(phase, 0.8), 0))
        _flutter(pose, 2 * phase, 14)
        _stroke(pose, LEFT, CRAWL, phase)
        _stroke(pose, RIGHT, CRAWL, phase + 0.5)
        pose.tip(84)
        return pose

    return loop("swim", 1.1, 60, pose_at)


def _breaststroke(phase: float, height: float, ahead: float) -> Pose:
    """The upper body, which surges with each pull. The right arm trails a little."""
    pose = Pose(vec(0, height, ahead))
    pose.turn_trunk(hips=vec(3 + 4 * wave(phase, 0.85), 2 * wave(phase), 0),
                    chest=vec(1 + 7 * wave(phase, 0.72), -2 * wave(phase, 0.1), 0),
                    head=vec(-22 + 6 * wave(phase, 0.88), 0, 0))
    _stroke(pose, LEFT, BREASTSTROKE, phase)
    _stroke(pose, RIGHT, BREASTSTROKE, phase - 0.02)
    return pose


def swim_up() -> Clip:
    def pose_at(phase: float) -> Pose:
        pose = _breaststroke(phase, -0.03 + 0.035 * wave(phase, 0.55), -0.03)
        _flutter(pose, 2 * phase, 17)
        pose.tip(14)
        return pose

    return loop("swim_up", 1.2, 60, pose_at)


def swim_down() -> Clip:
    def pose_at(phase: float) -> Pose:
        surge = 0.03 * wave(phase, 0.5)
        pose = _breaststroke(phase, 0.02 - surge, surge)
        for side in SIDES:
            pose.swing_leg(side, *FROG_KICK.at(phase + 0.01 * side.sign))
        pose.tip(138)
        return pose

    return loop("swim_down", 1.3, 60, pose_at)
