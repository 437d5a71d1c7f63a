"""What the hero wears over the jacket: scarf, zip, emblem and satchel."""

import numpy as np

from .decals import BACK, FRONT, Projector
from .maths import rotation, vec
from .palette import Material
from .shapes import level_oval, loft, rounded_box, strand
from .skeleton import skin
from .surface import Surface


def _scarf() -> list[Surface]:
    # Height, radius, and how far the front droops. The waist in the middle reads as two turns of cloth.
    profile = ((1.478, 0.088, 0.040), (1.492, 0.103, 0.036), (1.512, 0.095, 0.026), (1.518, 0.082, 0.022),
               (1.534, 0.084, 0.020), (1.552, 0.071, 0.020), (1.548, 0.050, 0.018))
    sections = []
    for row, (y, radius, droop) in enumerate(profile):
        points = [point - vec(0, droop * (point[2] + 0.03) / radius + 0.07 * point[0] * (row in (2, 3)), 0)
                  for point in level_oval(y, radius, -0.008 - radius, radius + 0.002, 14)]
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


def _chevron(cloth: Projector, outward_z: float, point_y: float, rise: float, height: float) -> Surface:
    """A ship's keel, seen end on."""
    rungs = [[vec(x, point_y + rise * abs(x) + height * row, 0) for row in (0, 0.5, 1)]
             for x in np.linspace(-0.135, 0.135, 11)]
    return cloth.ribbon(rungs, vec(0, 0, outward_z), 0.003, Material.CREAM)


def _satchel() -> list[Surface]:
    hips, frame = skin(hips=1), rotation(yaw=24, pitch=6)
    centre = vec(-0.075, 0.985, -0.140)
    return [
        rounded_box(centre, vec(0.078, 0.062, 0.034), frame, hips, Material.LEATHER),
        rounded_box(centre + frame @ vec(0, 0.030, -0.004), vec(0.083, 0.038, 0.038), frame, hips, Material.LEATHER),
        rounded_box(centre + frame @ vec(0, 0, -0.040), vec(0.013, 0.018, 0.006), frame, hips, Material.ORANGE, 8),
    ]


def worn_over(jacket: Surface) -> list[Surface]:
    cloth = Projector(jacket)
    zip_path = [(0.0, y, 0.012) for y in np.linspace(1.025, 1.46, 13)]
    pocket = cloth.stroke([(0.070, 1.175, 0.012), (0.086, 1.140, 0.014), (0.102, 1.105, 0.012)], FRONT, 0.002,
                          Material.JACKET_TRIM)
    return [
        *_scarf(), *_satchel(), pocket, pocket.mirrored(),
        cloth.stroke(zip_path, FRONT, 0.005, Material.JACKET_TRIM),
        _chevron(cloth, -1, 1.215, 0.7, 0.052), _chevron(cloth, 1, 1.290, 0.45, 0.036),
    ]
