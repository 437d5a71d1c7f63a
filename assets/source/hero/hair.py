"""A close cap of hair under windswept locks."""

from .head import HEAD
from .maths import Array, rotation, unit, vec
from .palette import Material
from .shapes import loft, strand
from .surface import Surface

CENTRE = vec(0, 1.6778, -0.002)
RADII = vec(0.098, 0.098, 0.112)

# Azimuth from the face, and the hairline's elevation there.
HAIRLINE = [(0, 30), (25, 30), (48, 24), (64, 2), (74, -24), (84, -10), (100, -10), (118, -38), (148, -56), (180, -60)]

# Azimuth and elevation of the root, the same for the tip, how far the tip stands off, and the half-width.
LOCKS = [
    (-38, 62, 48, 14, 0.018, 0.030), (-44, 52, 16, 18, 0.024, 0.028), (-42, 50, -16, 22, 0.020, 0.022),
    (-38, 58, -58, 12, 0.012, 0.024), (-30, 70, 72, 26, 0.022, 0.032),
    (-20, 48, 110, 62, 0.030, 0.034), (-40, 50, -140, 58, 0.028, 0.032), (0, 75, 175, 46, 0.038, 0.034),
    (52, 44, 122, 14, 0.022, 0.030), (-52, 44, -122, 14, 0.022, 0.030),
    (85, 62, 148, 20, 0.028, 0.032), (-85, 62, -150, 24, 0.028, 0.032), (180, 62, 184, 2, 0.026, 0.034),
    (118, 28, 152, -24, 0.016, 0.030), (-118, 28, -152, -22, 0.016, 0.030), (180, 16, 178, -46, 0.014, 0.032),
]


def _direction(azimuth: float, elevation: float) -> Array:
    return rotation(pitch=-elevation, yaw=azimuth) @ vec(0, 0, 1)


def _on_scalp(direction: Array, lift: float = 0.0) -> Array:
    # The skull narrows less than an ellipsoid does on its way down to the nape.
    fullness = 1 + 0.3 * min(direction[1], 0.0) ** 2
    return CENTRE + direction * (RADII + lift) * vec(fullness, 1, fullness)


def _cap() -> Surface:
    outline = HAIRLINE + [(-azimuth, elevation) for azimuth, elevation in HAIRLINE[-2:0:-1]]
    # The first row tucks into the skull to give the hairline an edge.
    rows = ((0.0, -0.022), (0.02, 0.0), (0.22, 0.004), (0.46, 0.004), (0.72, 0.002))
    sections = [([_on_scalp(_direction(azimuth, edge + (90 - edge) * height), lift) for azimuth, edge in outline],
                 HEAD, Material.HAIR) for height, lift in rows]
    return loft(sections, CENTRE, _on_scalp(vec(0, 1, 0)))


def _lock(root: Array, tip: Array, flick: float, half_width: float) -> Surface:
    fractions = (0.0, 0.22, 0.48, 0.75, 1.0)
    lifts = (-0.008, 0.001, 0.005 + 0.2 * flick, 0.004 + 0.5 * flick, flick)
    path = [_on_scalp(unit(root + (tip - root) * fraction), lift) for fraction, lift in zip(fractions, lifts)]
    radii = [(half_width * scale, 0.013 * scale) for scale in (0.85, 1.0, 0.72)]
    return strand(path, radii, unit(root + tip), HEAD, Material.HAIR, sides=6)


def parts() -> list[Surface]:
    return [_cap(), *(_lock(_direction(*lock[:2]), _direction(*lock[2:4]), *lock[4:]) for lock in LOCKS)]
