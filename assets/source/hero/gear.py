"""What the hero wears over the clothes: scarf, zip, emblem, pockets and satchel."""

import numpy as np

from .decals import BACK, FRONT, Projector
from .maths import Array, rotation, vec
from .palette import Material
from .shapes import level_oval, loft, rounded_box, strand
from .skeleton import skin
from .surface import Surface


def _scarf() -> list[Surface]:
    # Height, radius, and how far the front droops. The waist in the middle reads as two turns of cloth.
    profile = ((1.470, 0.092, 0.022), (1.486, 0.108, 0.022), (1.508, 0.104, 0.020), (1.520, 0.087, 0.020),
               (1.536, 0.089, 0.022), (1.556, 0.076, 0.024), (1.552, 0.050, 0.022))
    sections = []
    for row, (y, radius, droop) in enumerate(profile):
        points = [point - vec(0, droop * (point[2] + 0.03) / radius + 0.07 * point[0] * (row in (2, 3)), 0)
                  for point in level_oval(y, radius, -0.004 - radius, radius + 0.006, 18)]
        sections.append((points, skin(chest=8 - row, neck=row), Material.ORANGE))
    chest = skin(chest=1)
    long_tail = [vec(0.030, 1.520, -0.085), vec(0.040, 1.495, -0.122), vec(0.062, 1.445, -0.152),
                 vec(0.078, 1.385, -0.166), vec(0.100, 1.330, -0.182), vec(0.135, 1.280, -0.200)]
    short_tail = [vec(0.030, 1.520, -0.085), vec(0.058, 1.502, -0.112), vec(0.100, 1.474, -0.136),
                  vec(0.138, 1.440, -0.158), vec(0.182, 1.412, -0.186)]
    return [
        loft(sections),
        rounded_box(vec(0.038, 1.512, -0.108), vec(0.026, 0.023, 0.020), rotation(roll=25), chest, Material.ORANGE, 8),
        strand(long_tail, [(0.016, 0.009), (0.028, 0.009), (0.035, 0.008), (0.030, 0.007)], BACK, chest,
               Material.ORANGE),
        strand(short_tail, [(0.014, 0.008), (0.025, 0.008), (0.026, 0.007)], BACK, chest, Material.ORANGE),
    ]


def _chevron(cloth: Projector, outward: Array, point_y: float, rise: float, height: float) -> Surface:
    """A ship's keel, seen end on."""
    rungs = [[vec(x, point_y + rise * abs(x) + height * row, 0) for row in (0, 0.5, 1)]
             for x in np.linspace(-0.135, 0.135, 11)]
    return cloth.ribbon(rungs, outward, 0.003, Material.CREAM)


def _satchel() -> list[Surface]:
    hips, frame = skin(hips=1), rotation(yaw=22, pitch=9)
    centre = vec(-0.078, 0.980, -0.126)
    return [
        rounded_box(centre, vec(0.078, 0.062, 0.034), frame, hips, Material.LEATHER),
        rounded_box(centre + frame @ vec(0, 0.030, -0.004), vec(0.083, 0.038, 0.038), frame, hips, Material.LEATHER),
        rounded_box(centre + frame @ vec(0, 0, -0.040), vec(0.013, 0.018, 0.006), frame, hips, Material.ORANGE, 8),
    ]


def _left_thigh_pocket() -> list[Surface]:
    thigh, frame, centre = skin(thigh_l=1), rotation(yaw=90, pitch=6), vec(0.172, 0.690, 0.004)
    return [
        rounded_box(centre, vec(0.050, 0.064, 0.019), frame, thigh, Material.TROUSERS),
        rounded_box(centre + frame @ vec(0, 0.046, 0.001), vec(0.055, 0.023, 0.023), frame, thigh, Material.TROUSERS),
    ]


def worn_over(jacket: Surface) -> list[Surface]:
    cloth = Projector(jacket)
    zip_path = [(0.0, y, 0.012) for y in np.linspace(1.025, 1.46, 13)]
    pocket = cloth.stroke([(0.070, 1.175, 0.012), (0.086, 1.140, 0.014), (0.102, 1.105, 0.012)], FRONT, 0.002,
                          Material.JACKET_TRIM)
    left_side = [pocket, *_left_thigh_pocket()]
    return [
        *_scarf(), *_satchel(), *left_side, *(part.mirrored() for part in left_side),
        cloth.stroke(zip_path, FRONT, 0.005, Material.JACKET_TRIM),
        _chevron(cloth, BACK, 1.205, 0.7, 0.052), _chevron(cloth, FRONT, 1.290, 0.45, 0.036),
    ]
