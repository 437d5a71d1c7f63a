"""The gaits. The left foot lands at phase 0 and the right at 0.5, so that all of them can share a phase."""

from dataclasses import dataclass
from functools import cached_property

from .clip import Clip, loop
from .maths import Curve, smoothstep, vec, wave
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
    landing_z: float
    foot_x: float
    toe_out: float
    # Fraction of the stance, and the foot's pitch.
    foot_roll: list[tuple[float, float]]
    # Fraction of the swing, the ankle's y and z, and the foot's pitch.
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

    @property
    def duration(self) -> float:
        return self.cycle_keys / KEYS_PER_SECOND

    @property
    def stance_share(self) -> float:
        return self.stance_keys / self.cycle_keys

    def _stance(self, fraction: float) -> Foot:
        travel = self.speed * self.stance_keys / KEYS_PER_SECOND
        (before, low), (_, high) = self.foot_roll[-2:]
        # The heel is still rising at toe-off; easing it out would snap the knee straight.
        pitch = Curve(self.foot_roll, end_slope=vec(1.2 * (high - low) / (1 - before))).at(fraction)[0]
        return planted_foot(self.foot_x, self.landing_z - travel * fraction, pitch, self.toe_out)

    @cached_property
    def _swing(self) -> Curve:
        leaving, landing = self._stance(1), self._stance(0)
        stride = self.speed * self.duration * (1 - self.stance_share) * self.ground_matching
        keys = [(0, leaving.ankle[1], leaving.ankle[2], leaving.pitch), *self.swing_path,
                (1, landing.ankle[1], landing.ankle[2], landing.pitch)]
        descent = (keys[-1][1] - keys[-2][1]) / (1 - keys[-2][0])
        # The foot leaves at the velocity that it had on the ground, or the knee would jerk.
        earlier, per_swing = self._stance(0.999), 1000 * (1 / self.stance_share - 1)
        velocity = vec(*(leaving.ankle - earlier.ankle)[1:], leaving.pitch - earlier.pitch) * per_swing
        return Curve(keys, velocity, vec(descent / 2, -stride, 0))

    def _left_foot(self, phase: float) -> Foot:
        if phase <= self.stance_share:
            return self._stance(phase / self.stance_share)
        fraction = (phase - self.stance_share) / (1 - self.stance_share)
        leaving, landing = self._stance(1), self._stance(0)
        y, z, pitch = self._swing.at(fraction)
        clearance = 0.01 * (1 - wave(fraction))
        x = leaving.ankle[0] + (landing.ankle[0] - leaving.ankle[0]) * fraction + clearance
        return Foot(vec(x, y, z), pitch, self.toe_out, leaving.toe_bend * (1 - smoothstep(0, 0.3, fraction)))

    def _pose_side(self, pose: Pose, side: Side, phase: float) -> None:
        foot = self._left_foot(phase)
        pose.place_foot(side, foot._replace(ankle=side.reflect(foot.ankle), yaw=side.sign * foot.yaw))
        peak = self._stride_peak + 0.5
        forward = wave(phase, peak)
        pose.shrug(side, forward * self.arm[1] * 0.16, 0)
        # The elbow trails the shoulder, which loosens the swing.
        pose.swing_arm(side, self.arm[0] + self.arm[1] * forward, self.arm_spread - 3 * forward,
                       self.elbow[0] + self.elbow[1] * wave(phase, peak + 0.06), inward=14 + 8 * forward)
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
        pose.turn_trunk(
            hips=vec(self.lean * 0.5, -self.hips_twist * left_leads, self.hips_roll * wave(phase, 0.14)),
            chest=vec(self.lean + nod, self.chest_twist * left_leads, -0.35 * self.hips_roll * over_left),
            head=vec(self.lean * 0.2 + nod * 0.3, 0.1 * self.chest_twist * left_leads, 0))
        self._pose_side(pose, LEFT, phase)
        self._pose_side(pose, RIGHT, (phase + 0.5) % 1)
        return pose

    def clip(self) -> Clip:
        return loop(self.name, self.duration, KEYS_PER_SECOND * (2 if self.speed > FAST else 1), self.pose)


WALK = Gait(
    "walk", speed=1.5, cycle_keys=60, stance_keys=33, landing_z=0.335, foot_x=0.078, toe_out=5,
    foot_roll=[(0, -20), (0.2, 0), (0.5, 0), (0.8, 17), (1, 50)],
    swing_path=[(0.17, 0.243, -0.40, 64), (0.5, 0.175, -0.05, 17), (0.82, 0.134, 0.315, -13)], ground_matching=1.0,
    hips_drop=0.028, bob=0.017, lowest_phase=0.02, sway=0.018, hips_twist=7, hips_roll=3, chest_twist=6, lean=3,
    arm=(-2, 20), elbow=(25, 13), arm_spread=11)

JOG = Gait(
    "jog", speed=4.5, cycle_keys=40, stance_keys=10, landing_z=0.28, foot_x=0.062, toe_out=4,
    foot_roll=[(0, -12), (0.2, 0), (0.4, 0), (0.7, 16), (1, 50)],
    swing_path=[(0.14, 0.335, -0.545, 82), (0.34, 0.50, -0.42, 100), (0.54, 0.40, -0.10, 68), (0.72, 0.255, 0.22, 16),
                (0.88, 0.18, 0.375, -13)], ground_matching=0.85,
    hips_drop=0.044, bob=0.032, lowest_phase=0.11, sway=0.010, hips_twist=7, hips_roll=4, chest_twist=12, lean=13,
    arm=(-4, 36), elbow=(88, 15), arm_spread=14)

RUN = Gait(
    "run", speed=8.0, cycle_keys=32, stance_keys=6, landing_z=0.27, foot_x=0.056, toe_out=3,
    foot_roll=[(0, -6), (1 / 6, 0), (2 / 6, 0), (4 / 6, 19), (1, 57)],
    swing_path=[(0.13, 0.39, -0.645, 98), (0.32, 0.68, -0.43, 132), (0.50, 0.56, -0.11, 98), (0.70, 0.40, 0.27, 28),
                (0.87, 0.24, 0.46, -10)], ground_matching=0.85,
    hips_drop=0.052, bob=0.028, lowest_phase=0.09, sway=0.006, hips_twist=9, hips_roll=4, chest_twist=15, lean=23,
    arm=(8, 56), elbow=(86, 22), arm_spread=15)

CROUCH_WALK = Gait(
    "crouch_walk", speed=1.2, cycle_keys=48, stance_keys=27, landing_z=0.22, foot_x=0.125, toe_out=9,
    foot_roll=[(0, -14), (5 / 27, 0), (11 / 27, 0), (0.75, 21), (1, 46)],
    swing_path=[(0.2, 0.212, -0.27, 43), (0.52, 0.168, -0.02, 11), (0.82, 0.13, 0.235, -9)], ground_matching=1.0,
    hips_drop=0.50, bob=0.010, lowest_phase=0.06, sway=0.020, hips_twist=7, hips_roll=3, chest_twist=4, lean=61,
    arm=(38, 13), elbow=(82, 9), arm_spread=38, hips_back=0.19)
