"""The soft and hard landings. The hips stop first; the chest, head and arms follow through after them."""

from .clip import Clip
from .recovery import FIST_HEIGHT, Recovery, on_footprint
from .skeleton import LEFT, RIGHT


def land() -> Clip:
    move = Recovery(
        0.35,
        hips=[(0, 0, 0.93, -0.02, 6, -3, 0, 0), (0.035, 0.003, 0.84, -0.05, 13, -4, 0, 0),
              (0.10, 0.012, 0.77, -0.08, 20, -6, 2, 0)],
        chest=[(0, 8, 0, 0, 0), (0.13, 31, 2, -2, 3)],
        head=[(0, 10, 0, 0, 0), (0.16, 19, 0, 0, 0)],
        feet={LEFT: [(0, *on_footprint(LEFT, 8)), (0.05, *on_footprint(LEFT)), (0.1, *on_footprint(LEFT, 0, 5))],
              RIGHT: [(0, *on_footprint(RIGHT, 16)), (0.1, *on_footprint(RIGHT, 0, 5))]},
        arms={LEFT: [(0, 6, 44, 46, 0, 9), (0.15, 20, 27, 44, 3, -5)],
              RIGHT: [(0, 14, 40, 50, 0, 9), (0.13, 34, 22, 56, 5, -5)]},
        props={}, impact_speed=2.6)
    return move.clip("land")


def hard_land() -> Clip:
    """Down on to both feet and the right fist, a beat with the head hung, and up, the head leading."""
    fist, behind, elbow = (-0.26, FIST_HEIGHT, 0.29), (-0.15, 0, -0.56), (-1, 0.2, -0.8)
    move = Recovery(
        0.75,
        hips=[(0, 0, 0.82, -0.12, 16, -8, 0, 0), (0.09, 0, 0.455, -0.21, 46, -10, 4, 0),
              (0.14, 0, 0.43, -0.22, 50, -10, 5, 0), (0.30, 0.01, 0.47, -0.20, 49, -10, 4, 0),
              (0.47, 0.045, 0.70, -0.11, 29, -8, 2, 0), (0.63, 0.025, 0.925, -0.02, 8, -4, 1, 0)],
        chest=[(0, 22, 0, 0, 0), (0.09, 70, -4, 4, 18), (0.16, 79, -4, 4, 22), (0.30, 73, -4, 4, 20),
               (0.48, 44, -2, 0, 6), (0.65, 8, 0, 0, -1)],
        head=[(0, 18, 0, 0, 0), (0.08, 34, 0, 0, 0), (0.19, 50, 0, 0, 4), (0.36, 24, 0, 0, 0), (0.56, 9, 0, 0, 0)],
        feet={LEFT: [(0, *on_footprint(LEFT, 10)), (0.05, *on_footprint(LEFT, 0, 10)),
                     (0.12, *on_footprint(LEFT, 0, 22)), (0.32, *on_footprint(LEFT, 0, 20))],
              RIGHT: [(0, *behind, 42, -8, 0), (0.12, *behind, 60, -8, 0), (0.30, *behind, 56, -8, 0),
                      (0.40, *behind, 52, -8, 0), (0.45, -0.15, 0.02, -0.53, 54, -8, 0),
                      (0.57, -0.14, 0.06, -0.25, 38, -10, 0), (0.69, *on_footprint(RIGHT, 8))]},
        arms={LEFT: [(0, -8, 62, 46, 0, 14), (0.13, -30, 48, 28, -8, 4), (0.21, -42, 52, 28, -10, 6),
                     (0.36, -30, 42, 34, -6, 3), (0.60, 8, 17, 38, 2, 0)],
              RIGHT: [(0, 46, 36, 64, 4, 10), (0.09, 66, 14, 30, 16, -4), (0.32, 62, 14, 34, 16, -4),
                      (0.48, 26, 26, 46, 6, -2), (0.64, -8, 17, 28, 0, -2)]},
        props={RIGHT: [(0, 1, 0, -0.36, 0.86, 0.26, *elbow), (0.055, 1, 0.6, -0.31, 0.50, 0.32, *elbow),
                       (0.125, 1, 1, *fist, *elbow), (0.3, 1, 1, *fist, *elbow),
                       (0.39, 0.95, 0.7, -0.31, 0.27, 0.26, *elbow), (0.56, 0, 0, -0.34, 0.66, 0.14, *elbow)]},
        impact_speed=5.0)
    return move.clip("hard_land", 120)
