"""The neck, head and face."""

from .decals import FRONT, Projector
from .maths import rotation, vec
from .palette import Material
from .shapes import level_oval, loft, oval, strand
from .skeleton import skin
from .surface import Surface

HEAD = skin(head=1)
EYE_X = 0.039
EYE_Y = 1.655

# Height, half-width, back, front and squareness.
SKULL_ROWS = [
    (1.538, 0.024, 0.040, 0.088, 2.0),
    (1.549, 0.043, 0.000, 0.098, 2.0),
    (1.568, 0.064, -0.035, 0.101, 2.0),
    (1.592, 0.077, -0.062, 0.103, 2.1),
    (1.622, 0.085, -0.080, 0.103, 2.3),
    (1.655, 0.087, -0.092, 0.099, 2.5),
    (1.688, 0.087, -0.092, 0.102, 2.5),
    (1.720, 0.078, -0.084, 0.093, 2.2),
    (1.748, 0.054, -0.060, 0.062, 2.0),
]


def _skull() -> Surface:
    return loft([(level_oval(y, half_width, back, front, 20, squareness), HEAD, Material.SKIN)
                 for y, half_width, back, front, squareness in SKULL_ROWS], first_tip=vec(0, 1.535, 0.066))


def _neck() -> Surface:
    return loft([
        (level_oval(1.48, 0.054, -0.066, 0.042, 10), skin(chest=1, neck=1), Material.SKIN),
        (level_oval(1.55, 0.048, -0.058, 0.042, 10), skin(neck=3, head=1), Material.SKIN),
        (level_oval(1.61, 0.054, -0.066, 0.050, 10), HEAD, Material.SKIN),
    ])


def _nose() -> Surface:
    rows = ((1.610, 0.012, 0.111), (1.618, 0.017, 0.123), (1.630, 0.012, 0.119), (1.652, 0.007, 0.104))
    return loft([(level_oval(y, half_width, 0.090, front, 8), HEAD, Material.SKIN) for y, half_width, front in rows],
                last_tip=vec(0, 1.668, 0.097))


def _left_ear() -> Surface:
    path = [vec(0.082, 1.612, 0.008), vec(0.088, 1.621, 0.004), vec(0.094, 1.642, -0.003), vec(0.097, 1.660, -0.007),
            vec(0.093, 1.671, -0.007)]
    radii = [(0.011, 0.007), (0.018, 0.009), (0.015, 0.008)]
    return strand(path, radii, rotation(yaw=-35) @ vec(1, 0, 0), HEAD, Material.SKIN)


def _left_eye(face: Projector) -> list[Surface]:
    def disc(x: float, y: float, half_width: float, half_height: float, count: int, lift: float,
             material: Material) -> Surface:
        outline = oval(vec(EYE_X + x, EYE_Y + y, 0), vec(half_width, 0, 0), vec(0, half_height, 0), count)
        return face.patch(outline, FRONT, lift, material)

    lashes = [(-0.019, 0.001, 0.001), (-0.012, 0.0095, 0.004), (0, 0.0125, 0.005), (0.012, 0.010, 0.005),
              (0.022, 0.002, 0.002)]
    brow = [(-0.021, 0.025, 0.009), (-0.005, 0.030, 0.010), (0.013, 0.032, 0.008), (0.027, 0.026, 0.002)]
    return [
        disc(0, 0, 0.019, 0.0125, 12, 0.0014, Material.CREAM),
        disc(-0.002, 0.0005, 0.0098, 0.0118, 12, 0.0022, Material.CHARCOAL),
        disc(0.001, 0.005, 0.0028, 0.0028, 6, 0.003, Material.CREAM),
        face.stroke([(EYE_X + x, EYE_Y + y, width) for x, y, width in lashes], FRONT, 0.003, Material.CHARCOAL),
        face.stroke([(EYE_X + x, EYE_Y + y, width) for x, y, width in brow], FRONT, 0.002, Material.HAIR),
    ]


def parts() -> list[Surface]:
    skull = _skull()
    face = Projector(skull)
    smile = [(-0.025, 1.592, 0.001), (-0.014, 1.587, 0.004), (0, 1.5855, 0.005), (0.015, 1.588, 0.004),
             (0.028, 1.596, 0.001)]
    left_side = [_left_ear(), *_left_eye(face)]
    return [skull, _neck(), _nose(), face.stroke(smile, FRONT, 0.001, Material.LIPS),
            *left_side, *(part.mirrored() for part in left_side)]
