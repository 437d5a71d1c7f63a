"""The left forearm, gloved fist and boot. The right ones are their mirror images."""

from .maths import Array, smoothstep, vec
from .palette import Material
from .shapes import Section, loft, oval, strand
from .skeleton import BALL, FOREARM_LENGTH, HEEL, LEFT, LEG_X, UPPER_ARM_LENGTH, arm_frame, on_left_arm, skin
from .surface import Surface

WRIST = UPPER_ARM_LENGTH + FOREARM_LENGTH

# Height, half-width, back, front, how far the outline is a foot's rather than a leg's, and the material above.
BOOT_ROWS = [
    (0.000, 0.055, HEEL[2], 0.198, 1.0, Material.CHARCOAL),
    (0.012, 0.058, -0.082, 0.204, 1.0, Material.CREAM),
    (0.030, 0.056, -0.080, 0.202, 1.0, Material.LEATHER),
    (0.056, 0.052, -0.078, 0.192, 1.0, Material.LEATHER),
    (0.073, 0.047, -0.074, 0.158, 0.8, Material.LEATHER),
    (0.088, 0.046, -0.068, 0.104, 0.5, Material.LEATHER),
    (0.118, 0.045, -0.058, 0.062, 0.1, Material.CHARCOAL),
    (0.120, 0.049, -0.062, 0.065, 0.1, Material.CHARCOAL),
    (0.146, 0.049, -0.061, 0.055, 0.0, Material.CHARCOAL),
    (0.148, 0.045, -0.057, 0.050, 0.0, Material.LEATHER),
    (0.250, 0.057, -0.074, 0.054, 0.0, Material.ORANGE),
    (0.254, 0.064, -0.082, 0.061, 0.0, Material.ORANGE),
    (0.292, 0.068, -0.088, 0.063, 0.0, Material.ORANGE),
]
# Half an outline from toe to heel, as fractions of the half-width and half-length.
FOOT_OUTLINE = [(0, 1), (0.55, 0.93), (0.9, 0.72), (1.0, 0.47), (0.92, 0.0), (0.78, -0.55), (0.56, -0.91), (0, -1)]


def _arm_section(along: float, thickness: float, depth: float, weights: Array, material: Material,
                 squareness: float = 2.0, outward: float = 0.0) -> Section:
    across = arm_frame(LEFT) @ vec(thickness, 0, 0)
    return oval(on_left_arm(along, outward), across, vec(0, 0, depth), 12, squareness), weights, material


def forearm() -> Surface:
    """The bare arm below the rolled sleeve, running on into the glove's cuff and palm."""
    arm, hand, glove = skin(forearm_l=1), skin(hand_l=1), Material.CHARCOAL
    return loft([
        _arm_section(0.360, 0.043, 0.046, arm, Material.SKIN),
        _arm_section(0.420, 0.039, 0.043, arm, Material.SKIN),
        _arm_section(WRIST - 0.050, 0.030, 0.034, skin(forearm_l=4, hand_l=1), glove),
        _arm_section(WRIST - 0.052, 0.038, 0.042, skin(forearm_l=4, hand_l=1), glove),
        _arm_section(WRIST, 0.029, 0.034, skin(forearm_l=1, hand_l=2), glove),
        _arm_section(WRIST + 0.035, 0.034, 0.047, hand, glove, 2.6, -0.003),
        _arm_section(WRIST + 0.082, 0.029, 0.052, hand, glove, 3.5, 0.002),
        _arm_section(WRIST + 0.100, 0.020, 0.045, hand, glove, 3.5, 0.002),
    ])


def fist() -> list[Surface]:
    """Four curled fingers, bare in a fingerless glove, and the thumb that closes over them."""
    hand = skin(hand_l=1)
    parts = []
    for forward, knuckle in ((0.036, 0.103), (0.012, 0.107), (-0.012, 0.104), (-0.035, 0.097)):
        curl = ((-0.030, 0.020), (-0.004, 0.014), (0.0, -0.032), (-0.030, -0.040), (-0.046, -0.026))
        path = [on_left_arm(WRIST + knuckle + along, outward, forward) for along, outward in curl]
        parts.append(strand(path, [(0.018, 0.0155), (0.016, 0.015), (0.014, 0.014)], vec(0, 0, 1), hand, Material.SKIN))
    thumb = ((0.010, -0.006, 0.020), (0.042, -0.018, 0.044), (0.076, -0.044, 0.046), (0.088, -0.056, 0.016),
             (0.088, -0.054, 0.002))
    path = [on_left_arm(WRIST + along, outward, forward) for along, outward, forward in thumb]
    radii = [(0.020, 0.020), (0.016, 0.016), (0.013, 0.013)]
    return [*parts, strand(path, radii, arm_frame(LEFT) @ vec(0.6, -1, 0), hand, Material.SKIN)]


def _boot_weights(point: Array) -> Array:
    shin = smoothstep(0.07, 0.17, point[1])
    # All of the sole ahead of the ball belongs to the toe, or a raised heel would press it into the floor.
    toe = smoothstep(BALL[2] - 0.04, BALL[2] + 0.6 * max(point[1] - 0.012, 0.0), point[2])
    return skin(shin_l=shin, foot_l=(1 - shin) * (1 - toe), toe_l=(1 - shin) * toe)


def boot() -> Surface:
    foot = [vec(x, 0, z) for x, z in FOOT_OUTLINE] + [vec(-x, 0, z) for x, z in FOOT_OUTLINE[-2:0:-1]]
    leg = oval(vec(0, 0, 0), vec(0, 0, 1), vec(1, 0, 0), len(foot))
    surface = Surface()
    rings = []
    for y, half_width, back, front, footness, _ in BOOT_ROWS:
        centre, scale = vec(LEG_X + 0.002, y, (front + back) / 2), vec(half_width, 0, (front - back) / 2)
        points = [centre + scale * (on_leg + (on_foot - on_leg) * footness) for on_foot, on_leg in zip(foot, leg)]
        rings.append([surface.add_vertex(point, _boot_weights(point)) for point in points])
    for lower, upper, row in zip(rings, rings[1:], BOOT_ROWS):
        surface.bridge(lower, upper, row[-1])
    surface.cap(rings[-1], Material.ORANGE)

    # Strips across the sole let it crease at the ball.
    sole, heel = rings[0], len(foot) // 2
    for slot in range(heel):
        corners = [sole[slot], sole[slot + 1], sole[-slot - 1], sole[-slot]]
        surface.add_face(list(dict.fromkeys(corners)), Material.CHARCOAL)
    return surface.wound_outward()
