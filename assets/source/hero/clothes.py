"""The jacket and trousers. Each is one closed cage with its limbs stitched in, subdivided once."""

from .maths import Array, rotation, vec
from .palette import Material
from .shapes import level_oval, oval
from .skeleton import ARM_SPREAD, LEFT, LEG_X, OPPOSITE, SIDES, Side, on_left_arm, skin
from .surface import Loop, Surface

TRUNK_COLUMNS = 12
LIMB_COLUMNS = 8

# Height, half-width, back, front, weights, and the material up to the next row.
JACKET_ROWS = [
    (1.020, 0.140, -0.092, 0.098, skin(hips=3, spine=1), Material.JACKET_TRIM),
    (1.005, 0.164, -0.116, 0.118, skin(hips=3, spine=1), Material.JACKET_TRIM),
    (1.058, 0.153, -0.106, 0.113, skin(hips=1, spine=1), Material.JACKET),
    (1.110, 0.146, -0.104, 0.118, skin(hips=1, spine=6, chest=1), Material.JACKET),
    (1.210, 0.162, -0.116, 0.128, skin(spine=1, chest=1), Material.JACKET),
    (1.305, 0.180, -0.134, 0.146, skin(spine=1, chest=9), Material.JACKET),
    (1.395, 0.190, -0.136, 0.134, skin(chest=1), Material.JACKET),
    (1.468, 0.180, -0.108, 0.084, skin(chest=1), Material.JACKET),
    (1.512, 0.075, -0.072, 0.048, skin(chest=1), Material.JACKET),
]
ARMPIT_ROW = 5

# From the top of the shoulder round by the front.
ARMHOLE = [
    (vec(0.178, 1.488, -0.012), skin(shoulder_l=7, upper_arm_l=2, chest=1)),
    (vec(0.160, 1.468, 0.050), skin(shoulder_l=6, upper_arm_l=1, chest=3)),
    (vec(0.160, 1.395, 0.082), skin(shoulder_l=4, upper_arm_l=1.5, chest=4.5)),
    (vec(0.160, 1.312, 0.072), skin(shoulder_l=1, upper_arm_l=1, chest=8)),
    (vec(0.170, 1.296, -0.008), skin(shoulder_l=1, upper_arm_l=2, chest=7)),
    (vec(0.164, 1.312, -0.080), skin(shoulder_l=1, upper_arm_l=1, chest=8)),
    (vec(0.166, 1.395, -0.096), skin(shoulder_l=4, upper_arm_l=1.5, chest=4.5)),
    (vec(0.162, 1.468, -0.072), skin(shoulder_l=6, upper_arm_l=1, chest=3)),
]

# Distance down the arm, two radii, tilt towards the armhole, weights, and the material from the row before.
SLEEVE_ROWS = [
    (0.050, 0.076, 0.076, 24, skin(upper_arm_l=8, shoulder_l=2), Material.JACKET),
    (0.135, 0.061, 0.067, 6, skin(upper_arm_l=1), Material.JACKET),
    (0.225, 0.055, 0.059, 0, skin(upper_arm_l=19, forearm_l=1), Material.JACKET),
    (0.280, 0.053, 0.060, 0, skin(upper_arm_l=1, forearm_l=1), Material.JACKET),
    (0.332, 0.052, 0.054, 0, skin(upper_arm_l=1, forearm_l=19), Material.JACKET),
    (0.342, 0.062, 0.064, 0, skin(forearm_l=1), Material.JACKET),
    (0.388, 0.059, 0.061, 0, skin(forearm_l=1), Material.CREAM),
    (0.384, 0.034, 0.034, 0, skin(forearm_l=1), Material.CREAM),
]

# Height, half-width, back, front and weights.
TROUSER_LEG_ROWS = [
    (0.800, 0.092, -0.104, 0.104, skin(thigh_l=12, hips=1)),
    (0.690, 0.087, -0.090, 0.100, skin(thigh_l=1)),
    (0.580, 0.074, -0.078, 0.079, skin(thigh_l=19, shin_l=1)),
    (0.515, 0.071, -0.072, 0.080, skin(thigh_l=1, shin_l=1)),
    (0.450, 0.069, -0.078, 0.069, skin(thigh_l=1, shin_l=19)),
    (0.335, 0.080, -0.100, 0.074, skin(shin_l=1)),
    (0.262, 0.050, -0.064, 0.046, skin(shin_l=1)),
]


def _add_limb_ring(surface: Surface, side: Side, left_points: list[Array], left_weights: Array) -> Loop:
    return surface.add_ring(map(side.reflect, left_points), left_weights if side == LEFT else left_weights[OPPOSITE])


def _column(side: Side, left_column: int) -> int:
    return (left_column if side == LEFT else TRUNK_COLUMNS // 2 - left_column) % TRUNK_COLUMNS


def _add_sleeve(surface: Surface, side: Side, rows: list[Loop]) -> None:
    ring = [rows[ARMPIT_ROW + row][_column(side, column)]
            for row, column in ((2, 0), (2, 1), (1, 1), (0, 1), (0, 0), (0, -1), (1, -1), (2, -1))]
    for index, (position, weights) in zip(ring, ARMHOLE):
        surface.vertices[index][:3] = side.reflect(position)
        surface.vertices[index][3:] = weights if side == LEFT else weights[OPPOSITE]
    for along, thickness, depth, tilt, weights, material in SLEEVE_ROWS:
        outward = rotation(roll=ARM_SPREAD + tilt) @ vec(thickness, 0, 0)
        points = oval(on_left_arm(along), outward, vec(0, 0, depth), LIMB_COLUMNS)
        previous, ring = ring, _add_limb_ring(surface, side, points, weights)
        surface.bridge(previous, ring, material)
    surface.add_face(ring, Material.CREAM)


def jacket() -> Surface:
    surface = Surface()
    rows = [surface.add_ring(level_oval(y, half_width, back, front, TRUNK_COLUMNS, 2.4), weights)
            for y, half_width, back, front, weights, _ in JACKET_ROWS]
    armhole_columns = (11, 0, 5, 6)
    for row, (lower, upper) in enumerate(zip(rows, rows[1:])):
        surface.bridge(lower, upper, JACKET_ROWS[row][-1], armhole_columns if row - ARMPIT_ROW in (0, 1) else ())
    surface.add_face(rows[0], Material.JACKET_TRIM)
    surface.add_face(rows[-1], Material.JACKET)
    for side in SIDES:
        _add_sleeve(surface, side, rows)
    return surface.wound_outward().subdivided()


def trousers() -> Surface:
    surface = Surface()
    waist = surface.add_ring(level_oval(1.065, 0.140, -0.094, 0.100, TRUNK_COLUMNS, 2.4), skin(hips=1, spine=1))
    belt_line = surface.add_ring(level_oval(0.985, 0.160, -0.114, 0.106, TRUNK_COLUMNS, 2.4), skin(hips=1))
    seat = []
    for point in level_oval(0.905, 0.186, -0.140, 0.106, TRUNK_COLUMNS, 2.5):
        # The seat follows the thighs less than the front does, so it keeps its volume in a stride.
        thighs = 0.5 if point[2] > -0.05 else 0.3
        left = min(max(0.5 + point[0] / 0.12, 0.0), 1.0)
        seat.append(surface.add_vertex(point, skin(hips=1 - thighs, thigh_l=thighs * left,
                                                   thigh_r=thighs * (1 - left))))
    crotch = surface.add_vertex(vec(0, 0.835, -0.005), skin(hips=2, thigh_l=1, thigh_r=1))
    surface.add_face(waist, Material.TROUSERS)
    surface.bridge(waist, belt_line, Material.TROUSERS)
    surface.bridge(belt_line, seat, Material.TROUSERS)
    for side in SIDES:
        half = [seat[_column(side, column)] for column in (0, 1, 2, 3, -3, -2, -1)]
        ring = half[:4] + [crotch] + half[4:]
        for y, half_width, back, front, weights in TROUSER_LEG_ROWS:
            points = level_oval(y, half_width, back, front, LIMB_COLUMNS, x=LEG_X + 0.003)
            previous, ring = ring, _add_limb_ring(surface, side, points, weights)
            surface.bridge(previous, ring, Material.TROUSERS)
        surface.add_face(ring, Material.TROUSERS)
    return surface.wound_outward().subdivided()
