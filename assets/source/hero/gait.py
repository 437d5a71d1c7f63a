"""The gaits. The left foot lands at phase 0 and the right at 0.5, so that all of them can share a phase."""

import math
from dataclasses import dataclass, replace

from .clip import Clip, loop
from .maths import Array, Curve, rotation, smoothstep, vec, wave
from .pose import Foot, Pose, planted_foot
from .skeleton import LEFT, RIGHT, Side

KEYS_PER_SECOND = 60
# Above this speed a stance is so brief that it needs twice the keys.
FAST = 3.0


@dataclass(frozen=True)
class Gait:
    name: str
    speed: float
    # Whole numbers of keys, so that landing and toe-off are never interpolated across.
    cycle_keys: int
    stance_keys: int
    # How far along the way of travel the foot lands.
    landing_lead: float
    foot_x: float
    toe_out: float
    # Fraction of the stance, and the foot's pitch.
    foot_roll: list[tuple[float, float]]
    # Fraction of the swing, the ankle's height and its lead along the way of travel, and the foot's pitch.
    swing_path: list[tuple[float, float, float, float]]
    # How much of the ground's speed the foot has matched as it lands.
    ground_matching: float
    hips_drop: float
    bob: float
    lowest_phase: float
    sway: float
    hips_twist: float
    hips_roll: float
    chest_twist: float
    lean: float
    # A middle angle and the swing about it.
    arm: tuple[float, float]
    elbow: tuple[float, float]
    arm_spread: float
    hips_back: float = 0.0
    # Degrees to the left of the facing: the way it travels, and the way that the hips and the feet point.
    heading: float = 0.0
    hips_turn: float = 0.0
    feet_turn: float = 0.0
    # How far the left foot's track lies ahead of the body, and the right one's behind, so that they can cross.
    stagger: float = 0.0

    @property
    def duration(self) -> float:
        return self.cycle_keys / KEYS_PER_SECOND

    @property
    def stance_share(self) -> float:
        return self.stance_keys / self.cycle_keys

    def mirrored(self, name: str) -> "Gait":
        return replace(self, name=name, heading=-self.heading, hips_turn=-self.hips_turn, feet_turn=-self.feet_turn,
                       stagger=-self.stagger)

    @property
    def _direction(self) -> Array:
        return rotation(yaw=self.heading) @ vec(0, 0, 1)

    def _track_centre(self, side: Side) -> Array:
        return side.sign * vec(self.foot_x, 0, self.stagger)

    def _stance(self, side: Side, fraction: float) -> Foot:
        travel = self.speed * self.stance_keys / KEYS_PER_SECOND
        (before, low), (_, high) = self.foot_roll[-2:]
        # The heel is still rising at toe-off; easing it out would snap the knee straight.
        pitch = Curve(self.foot_roll, end_slope=vec(1.2 * (high - low) / (1 - before))).at(fraction)[0]
        x, _, z = self._track_centre(side) + self._direction * (self.landing_lead - travel * fraction)
        return planted_foot(x, z, pitch, self.feet_turn + side.sign * self.toe_out)

    def _swing_key(self, side: Side, stance_fraction: float) -> Array:
        foot = self._stance(side, stance_fraction)
        return vec(foot.ankle[1], float((foot.ankle - self._track_centre(side)) @ self._direction), foot.pitch)

    def _swing(self, side: Side) -> Curve:
        leaving, landing = self._swing_key(side, 1), self._swing_key(side, 0)
        stride = self.speed * self.duration * (1 - self.stance_share) * self.ground_matching
        keys = [(0, *leaving), *self.swing_path, (1, *landing)]
        descent = (keys[-1][1] - keys[-2][1]) / (1 - keys[-2][0])
        # The foot leaves at the velocity that it had on the ground, or the knee would jerk.
        velocity = (leaving - self._swing_key(side, 0.999)) * 1000 * (1 / self.stance_share - 1)
        return Curve(keys, velocity, vec(descent / 2, -stride, 0))

    def _foot(self, side: Side, phase: float) -> Foot:
        if phase <= self.stance_share:
            return self._stance(side, phase / self.stance_share)
        fraction = (phase - self.stance_share) / (1 - self.stance_share)
        leaving, landing = self._stance(side, 1), self._stance(side, 0)
        y, lead, pitch = self._swing(side).at(fraction)
        centre = self._track_centre(side)
        across = rotation(yaw=self.heading) @ vec(1, 0, 0)
        # The foot swings wide of the planted one.
        wide = math.copysign(0.01 + 0.2 * abs(self.stagger), centre @ across) * (1 - wave(fraction))
        drift = (leaving.ankle + (landing.ankle - leaving.ankle) * smoothstep(0, 1, fraction) - centre) @ across
        toe_bend = (leaving.toe_bend * (1 - smoothstep(0, 0.3, fraction))
                    + landing.toe_bend * smoothstep(0.7, 1, fraction))
        return Foot(centre + self._direction * lead + across * (drift + wide) + vec(0, y, 0), pitch, landing.yaw,
                    toe_bend)

    def _pose_side(self, pose: Pose, side: Side, phase: float) -> None:
        pose.place_foot(side, self._foot(side, phase))
        peak = self._stride_peak + 0.5
        forward = wave(phase, peak)
        # The shoulders sink just after each footfall, under the arms' weight.
        pose.shrug(side, forward * self.arm[1] * 0.16, -70 * self.bob * wave(2 * phase, 2 * self.lowest_phase + 0.15))
        swing = forward * math.copysign(1, self.arm[1])
        # The elbow trails the shoulder, which loosens the swing.
        pose.swing_arm(side, self.arm[0] + self.arm[1] * forward, self.arm_spread - 3 * swing,
                       self.elbow[0] + self.elbow[1] * wave(phase, peak + 0.06), inward=8 + 5 * swing)
        pose.bend_wrist(side, 4, 0.2 * self.arm[1] * wave(phase, peak + 0.16))

    @property
    def _stride_peak(self) -> float:
        """When the left leg leads furthest: as it lands in a walk, and early in the flight before that in a run."""
        return min(self.stance_share - 0.5, 0.0) * 0.65

    def pose(self, phase: float) -> Pose:
        over_left = wave(phase, self.stance_share / 2)
        left_leads = wave(phase, self._stride_peak)
        dip = wave(2 * phase, 2 * self.lowest_phase)
        nod = wave(2 * phase, 2 * self.lowest_phase + 0.12) * self.bob * 45
        pose = Pose(vec(self.sway * over_left, -self.hips_drop - self.bob * dip, -self.hips_back))
        bank = -1.6 * self.speed * self._direction[0]
        pose.turn_trunk(
            hips=vec(self.lean * 0.5, self.hips_turn - self.hips_twist * left_leads,
                     self.hips_roll * wave(phase, 0.14)),
            chest=vec(self.lean + nod, 0.25 * self.hips_turn + self.chest_twist * left_leads,
                      bank - 0.35 * self.hips_roll * over_left),
            head=vec(self.lean * 0.2 + nod * 0.3, 0.1 * self.chest_twist * left_leads, 0.3 * bank))
        self._pose_side(pose, LEFT, phase)
        self._pose_side(pose, RIGHT, (phase + 0.5) % 1)
        return pose

    def clip(self) -> Clip:
        return loop(self.name, self.duration, KEYS_PER_SECOND * (2 if self.speed > FAST else 1), self.pose)


WALK = Gait(
    "walk", speed=1.5, cycle_keys=60, stance_keys=33, landing_lead=0.344, foot_x=0.078, toe_out=5,
    foot_roll=[(0, -20), (0.2, 0), (0.5, 0), (0.8, 17), (1, 50)],
    swing_path=[(0.17, 0.25, -0.388, 59), (0.5, 0.176, -0.035, 12), (0.82, 0.136, 0.332, -13)], ground_matching=1.0,
    hips_drop=0.028, bob=0.017, lowest_phase=0.02, sway=0.018, hips_twist=7, hips_roll=3, chest_twist=6, lean=3,
    arm=(-3, 18), elbow=(23, 11), arm_spread=12)

JOG = Gait(
    "jog", speed=4.5, cycle_keys=40, stance_keys=10, landing_lead=0.28, foot_x=0.062, toe_out=4,
    foot_roll=[(0, -12), (0.2, 0), (0.4, 0), (0.7, 16), (1, 50)],
    swing_path=[(0.14, 0.335, -0.545, 82), (0.34, 0.50, -0.42, 100), (0.54, 0.40, -0.10, 68), (0.72, 0.255, 0.22, 16),
                (0.88, 0.18, 0.375, -13)], ground_matching=0.85,
    hips_drop=0.044, bob=0.032, lowest_phase=0.11, sway=0.010, hips_twist=7, hips_roll=4, chest_twist=12, lean=13,
    arm=(-8, 33), elbow=(86, 14), arm_spread=16)

RUN = Gait(
    "run", speed=8.0, cycle_keys=32, stance_keys=6, landing_lead=0.27, foot_x=0.056, toe_out=3,
    foot_roll=[(0, -6), (1 / 6, 0), (2 / 6, 0), (4 / 6, 19), (1, 57)],
    swing_path=[(0.13, 0.39, -0.645, 98), (0.32, 0.68, -0.43, 132), (0.50, 0.56, -0.11, 98), (0.70, 0.40, 0.27, 28),
                (0.87, 0.24, 0.46, -10)], ground_matching=0.85,
    hips_drop=0.052, bob=0.028, lowest_phase=0.09, sway=0.006, hips_twist=9, hips_roll=4, chest_twist=15, lean=23,
    arm=(8, 56), elbow=(86, 22), arm_spread=17)

CROUCH_WALK = Gait(
    "crouch_walk", speed=1.2, cycle_keys=48, stance_keys=27, landing_lead=0.22, foot_x=0.125, toe_out=9,
    foot_roll=[(0, -14), (5 / 27, 0), (11 / 27, 0), (0.75, 21), (1, 46)],
    swing_path=[(0.2, 0.212, -0.27, 43), (0.52, 0.168, -0.02, 11), (0.82, 0.13, 0.235, -9)], ground_matching=1.0,
    hips_drop=0.50, bob=0.010, lowest_phase=0.06, sway=0.020, hips_twist=7, hips_roll=3, chest_twist=4, lean=61,
    arm=(38, 13), elbow=(82, 9), arm_spread=38, hips_back=0.19)

# Backwards, a foot lands on its ball. The leading leg is behind the body, so twists and arm swings are negative.
WALK_BACK = Gait(
    "walk_back", speed=1.3, cycle_keys=54, stance_keys=30, landing_lead=0.385, foot_x=0.13, toe_out=5,
    foot_roll=[(0, 36), (0.2, 15), (0.5, 0), (0.8, 0), (1, -13)],
    swing_path=[(0.2, 0.135, -0.245, -8), (0.52, 0.175, 0.05, 20), (0.82, 0.205, 0.32, 41)], ground_matching=1.0,
    hips_drop=0.032, bob=0.016, lowest_phase=0.06, sway=0.020, hips_twist=-6, hips_roll=2.5, chest_twist=-4, lean=5,
    arm=(2, -14), elbow=(32, -9), arm_spread=14, heading=180)

JOG_BACK = Gait(
    "jog_back", speed=4.0, cycle_keys=36, stance_keys=9, landing_lead=0.37, foot_x=0.135, toe_out=4,
    foot_roll=[(0, 42), (3 / 9, 19), (5 / 9, 9), (7 / 9, 9), (1, 14)],
    swing_path=[(0.15, 0.19, -0.33, 8), (0.38, 0.27, -0.09, 28), (0.62, 0.36, 0.27, 66), (0.84, 0.31, 0.46, 62)],
    ground_matching=0.85,
    hips_drop=0.060, bob=0.026, lowest_phase=0.13, sway=0.012, hips_twist=-7, hips_roll=3, chest_twist=-8, lean=7,
    arm=(-2, -26), elbow=(84, -11), arm_spread=19, heading=180)

# Sideways, the hips open towards the way of travel and the trailing leg crosses in front, while the head faces ahead.
# These tracks and the backward ones are wide, so that the legs also miss each other when the two are mixed.
WALK_LEFT = Gait(
    "walk_left", speed=1.3, cycle_keys=54, stance_keys=30, landing_lead=0.28, foot_x=0.118, toe_out=3,
    foot_roll=[(0, -8), (0.2, 0), (0.55, 0), (0.8, 11), (1, 34)],
    swing_path=[(0.18, 0.195, -0.33, 42), (0.5, 0.165, -0.03, 16), (0.82, 0.128, 0.285, -4)], ground_matching=1.0,
    hips_drop=0.052, bob=0.022, lowest_phase=0.02, sway=0.0, hips_twist=10, hips_roll=2, chest_twist=3, lean=4,
    arm=(2, 9), elbow=(34, 8), arm_spread=16, heading=90, hips_turn=42, feet_turn=48, stagger=-0.10)

JOG_LEFT = Gait(
    "jog_left", speed=4.0, cycle_keys=36, stance_keys=9, landing_lead=0.22, foot_x=0.125, toe_out=3,
    foot_roll=[(0, -4), (2 / 9, 0), (4 / 9, 0), (0.7, 12), (1, 38)],
    swing_path=[(0.14, 0.28, -0.47, 64), (0.36, 0.39, -0.33, 76), (0.56, 0.33, -0.05, 52), (0.74, 0.23, 0.22, 16),
                (0.88, 0.17, 0.34, -2)], ground_matching=0.85,
    hips_drop=0.072, bob=0.028, lowest_phase=0.12, sway=0.0, hips_twist=10, hips_roll=3, chest_twist=7, lean=9,
    arm=(0, 22), elbow=(86, 11), arm_spread=19, heading=90, hips_turn=48, feet_turn=58, stagger=-0.088)

DIRECTIONAL = [WALK_BACK, WALK_LEFT, WALK_LEFT.mirrored("walk_right"), JOG_BACK, JOG_LEFT,
               JOG_LEFT.mirrored("jog_right")]
