"""Pieces that the benchmark's scenes are made of, as they are written in a scene file."""

import math

RAGDOLL_WIDTH, RAGDOLL_HEIGHT = 1.9, 1.9

# A figure that stands with its arms out. Each limb has a parent, its two ends, a radius and a joint at its first end.
# A ball joint has a cone, and a hinge has an axis and limits, in degrees.
TRUNK = [("pelvis", None, (0, 0.9), (0, 1.15), 0.12, None),
         ("chest", "pelvis", (0, 1.15), (0, 1.55), 0.14, {"cone": 30}),
         ("head", "chest", (0, 1.55), (0, 1.82), 0.11, {"cone": 40})]
SIDE = [("arm", "chest", (0.17, 1.45), (0.5, 1.45), 0.05, {"cone": 80}),
        ("forearm", "arm", (0.5, 1.45), (0.85, 1.45), 0.045, {"axis": [0, 1, 0], "limits": [-5, 130]}),
        ("thigh", "pelvis", (0.1, 0.9), (0.1, 0.47), 0.07, {"cone": 60}),
        ("shin", "thigh", (0.1, 0.47), (0.1, 0), 0.055, {"axis": [1, 0, 0], "limits": [-5, 130]})]


def rounded(numbers):
    return [round(number, 4) for number in numbers]


def rock(dimensions, radius, rng):
    """A hull whose corners lie on an ellipsoid: 12 to 24 of them, or 5 to 8 in 2D."""
    axes = [radius * rng.uniform(0.7, 1) for _ in range(dimensions)]
    count = rng.randint(12, 24) if dimensions == 3 else rng.randint(5, 8)
    points = []
    for number in range(count):
        place = number + rng.uniform(0.25, 0.75)
        z = 1 - 2 * place / count if dimensions == 3 else 0
        angle = place * (math.pi * (3 - math.sqrt(5)) if dimensions == 3 else 2 * math.pi / count)
        ring = math.sqrt(1 - z * z)
        points.append(rounded(axis * unit for axis, unit in
                              zip(axes, (ring * math.cos(angle), ring * math.sin(angle), z))))
    return {"hull" if dimensions == 3 else "polygon": points}


def limbs():
    yield from TRUNK
    for side in (-1, 1):
        for name, parent, start, end, radius, joint in SIDE:
            parent = parent if parent in ("chest", "pelvis") else f"{parent}{side}"
            yield f"{name}{side}", parent, (side * start[0], start[1]), (side * end[0], end[1]), radius, joint


def ragdoll(title, feet, velocity):
    """Eleven limbs and ten joints with limits and friction. Limbs are boxes in 2D, as Box2D 2.4 has no capsule."""
    def placed(x, y):
        return rounded([feet[0] + x, feet[1] + y, *feet[2:]])

    for name, parent, start, end, radius, joint in limbs():
        length = round(math.dist(start, end), 4)
        along = rounded([(end[0] - start[0]) / length, (end[1] - start[1]) / length, 0])
        turn = 90 if along[0] else 0
        body = {"name": f"{title}.{name}", "position": placed((start[0] + end[0]) / 2, (start[1] + end[1]) / 2),
                "velocity": velocity}
        if len(feet) == 3:
            yield {**body, "shape": {"capsule": {"radius": radius, "height": length}}, "rotation": [0, 0, turn]}
        else:
            yield {**body, "shape": {"box": [2 * radius, length]}, "rotation": turn, "density": 150}
        if not joint:
            continue
        if len(feet) == 2:
            joint = {"type": "hinge", "limits": joint.get("limits") or [-joint["cone"], joint["cone"]]}
        elif "cone" in joint:
            joint = {"type": "ball", "axis": along, "limits": [-20, 20], **joint}
        yield {"type": "hinge", **joint, "bodies": [f"{title}.{parent}", body["name"]], "anchor": placed(*start),
               "brake": 0.5}


def drum(dimensions, radius, depth, wall):
    """A compound of 24 staves about z, four paddles and, in 3D, two ends."""
    def radial(size, distance, degrees):
        position = [distance * math.cos(math.radians(degrees)), distance * math.sin(math.radians(degrees)), 0]
        return {"shape": {"box": rounded([*size, depth][:dimensions])}, "position": rounded(position[:dimensions]),
                "rotation": [0, 0, degrees] if dimensions == 3 else degrees}

    stave = 2 * (radius + wall) * math.tan(math.pi / 24)
    parts = [radial([wall, stave], radius + wall / 2, 15 * number) for number in range(24)]
    parts += [radial([0.2 * radius, wall / 2], 0.9 * radius, 90 * number) for number in range(4)]
    if dimensions == 3:
        end = {"box": rounded([2 * (radius + wall), 2 * (radius + wall), wall])}
        parts += [{"shape": end, "position": [0, 0, side * (depth + wall) / 2]} for side in (-1, 1)]
    return {"compound": parts}
