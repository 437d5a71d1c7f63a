"""Whole-body moves that are keyed part by part, each on its own timing, and that end in the idle pose."""

from collections.abc import Sequence
from copy import deepcopy

from .clip import Clip, one_shot
from .maths import Curve, smoothstep, vec
from .pose import Pose, planted_foot
from .skeleton import SIDES, Side, offset_from_parent
from .stances import FOOTPRINTS, RELAXED_ARM, STANDING_DROP, idle_pose

Keys = Sequence[Sequence[float]]

# The wrist's height when the fist rests on its knuckles.
FIST_HEIGHT = 0.122
SETTLING_TIME = 0.1


def on_footprint(side: Side, pitch: float = 0.0, knee_out: float = 0.0) -> tuple[float, ...]:
    """A foot's key, less its time, where that foot stands in the idle pose."""
    x, z, yaw = FOOTPRINTS[side]
    return x, 0, z, pitch, yaw, knee_out


class Recovery:
    """Every row starts with a time. The last row of each part is the idle pose's, and is added here.

    hips: position, then pitch, yaw, roll and twist.
    chest, head: pitch, yaw, roll and twist.
    feet: x, lift and z of the footprint, pitch, yaw, and how far the knee turns out.
    arms: forward, spread and elbow angles, then the shoulder's forward and upward shrug.
    props: the share of the arm that reaches for the floor, the share of the fist that lies on its knuckles, the wrist's
        position, and the elbow's direction. They end with no share, and have no row added.
    """

    def __init__(self, duration: float, hips: Keys, chest: Keys, head: Keys, feet: dict[Side, Keys],
                 arms: dict[Side, Keys], props: dict[Side, Keys], impact_speed: float = 0.0) -> None:
        def ending(keys: Keys, *values: float) -> Curve:
            return Curve([*keys, (duration, *values)])

        self.duration = duration
        self.hips = ending(hips, 0, offset_from_parent("hips")[1] - STANDING_DROP, 0, 1, -3, 0, 0)
        self.hips.slopes[0, 1] = -impact_speed
        self.chest, self.head = ending(chest, 0, 0, 0, 0), ending(head, 0, 0, 0, 0)
        self.feet = {side: ending(feet[side], *on_footprint(side)) for side in SIDES}
        self.arms = {side: ending(arms[side], *RELAXED_ARM, 1, -3) for side in SIDES}
        self.props = {side: Curve(keys) for side, keys in props.items()}

    def _place_foot(self, pose: Pose, side: Side, time: float) -> None:
        x, lift, z, pitch, yaw, knee_out = self.feet[side].at(time)
        foot = planted_foot(x, z, pitch, yaw, knee_out)
        pose.place_foot(side, foot._replace(ankle=foot.ankle + vec(0, lift, 0),
                                            toe_bend=foot.toe_bend * (1 - smoothstep(0, 0.15, lift))))

    def _place_arm(self, pose: Pose, side: Side, time: float) -> None:
        arm = self.arms[side].at(time)
        pose.shrug(side, *arm[3:])
        pose.swing_arm(side, *arm[:3])
        if side in self.props and (prop := self.props[side].at(time))[0] > 0:
            propped = deepcopy(pose)
            propped.reach(side, prop[2:5], prop[5:], 30)
            propped.plant_fist(side, prop[1])
            pose.mix(propped, prop[0])

    def pose(self, time: float) -> Pose:
        hips = self.hips.at(time)
        pose = Pose(hips[:3] - offset_from_parent("hips"))
        pose.turn_trunk(hips[3:], self.chest.at(time), self.head.at(time))
        for side in SIDES:
            self._place_foot(pose, side, time)
            self._place_arm(pose, side, time)
        if time > self.duration - SETTLING_TIME:
            pose.mix(idle_pose(0), smoothstep(self.duration - SETTLING_TIME, self.duration, time))
        return pose

    def clip(self, name: str, keys_per_second: int = 60) -> Clip:
        return one_shot(name, self.duration, keys_per_second, self.pose)
