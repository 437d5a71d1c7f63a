#!/usr/bin/python3
"""Generate the demo's guard: a tin soldier on the hero's skeleton, which borrows the hero's clips."""

import argparse
from pathlib import Path

from hero import glb
from hero.maths import vec
from hero.palette import Material
from hero.shapes import level_oval, loft, oval
from hero.skeleton import LEFT, LEG_X, arm_frame, on_left_arm, skin
from hero.surface import Surface

DEFAULT_OUTPUT = Path(__file__).resolve().parent.parent / "characters" / "guard.glb"
CRIMSON, TIN, BRASS, DARK = Material.CRIMSON, Material.TIN, Material.BRASS, Material.CHARCOAL


def upright(joint: str, rows: list[tuple[float, float, float, float, Material]], x: float = 0.0,
            sides: int = 10) -> Surface:
    """One rigid part. A row is a height, a half-width, a back, a front, and the material above it."""
    return loft([(level_oval(y, half_width, back, front, sides, 2.6, x), skin(**{joint: 1}), material)
                 for y, half_width, back, front, material in rows])


def on_arm(joint: str, rows: list[tuple[float, float, Material]]) -> Surface:
    """A row is a distance from the shoulder, a radius, and the material beyond it."""
    return loft([(oval(on_left_arm(along), arm_frame(LEFT) @ vec(radius, 0, 0), vec(0, 0, radius), 8),
                  skin(**{joint: 1}), material) for along, radius, material in rows])


def build_surfaces() -> list[Surface]:
    left = [
        on_arm("upper_arm_l", [(-0.09, 0.05, BRASS), (-0.03, 0.1, BRASS), (0.07, 0.1, CRIMSON), (0.08, 0.062, CRIMSON),
                               (0.28, 0.052, CRIMSON)]),
        on_arm("forearm_l", [(0.26, 0.045, TIN), (0.33, 0.058, TIN), (0.5, 0.072, DARK), (0.53, 0.04, DARK)]),
        on_arm("hand_l", [(0.52, 0.04, CRIMSON), (0.56, 0.078, CRIMSON), (0.63, 0.078, CRIMSON),
                          (0.67, 0.04, CRIMSON)]),
        upright("thigh_l", [(0.5, 0.058, -0.06, 0.06, DARK), (0.95, 0.085, -0.09, 0.09, DARK)], LEG_X, 8),
        upright("shin_l", [(0.09, 0.058, -0.06, 0.06, TIN), (0.44, 0.074, -0.075, 0.075, BRASS),
                           (0.52, 0.076, -0.06, 0.1, BRASS), (0.58, 0.045, -0.03, 0.06, BRASS)], LEG_X, 8),
        upright("foot_l", [(0, 0.066, -0.085, 0.2, DARK), (0.06, 0.066, -0.085, 0.19, DARK),
                           (0.13, 0.055, -0.07, 0.07, DARK)], LEG_X, 8),
        upright("head", [(1.655, 0.022, 0.1, 0.136, BRASS), (1.685, 0.022, 0.1, 0.136, BRASS)], 0.048, 6),
    ]
    return [
        upright("hips", [(0.85, 0.19, -0.13, 0.13, CRIMSON), (1.0, 0.165, -0.115, 0.115, BRASS),
                         (1.06, 0.16, -0.11, 0.11, BRASS)]),
        upright("spine", [(1.03, 0.12, -0.085, 0.085, DARK), (1.25, 0.13, -0.09, 0.09, DARK)]),
        upright("chest", [(1.14, 0.155, -0.11, 0.12, CRIMSON), (1.3, 0.2, -0.135, 0.16, Material.CREAM),
                          (1.35, 0.205, -0.137, 0.162, CRIMSON), (1.45, 0.19, -0.125, 0.13, CRIMSON),
                          (1.51, 0.08, -0.07, 0.06, CRIMSON)]),
        upright("head", [(1.48, 0.05, -0.06, 0.04, DARK), (1.55, 0.06, -0.07, 0.06, TIN),
                         (1.56, 0.12, -0.125, 0.125, TIN), (1.635, 0.125, -0.13, 0.13, DARK),
                         (1.64, 0.118, -0.123, 0.123, DARK), (1.7, 0.118, -0.123, 0.123, TIN),
                         (1.705, 0.15, -0.15, 0.17, TIN), (1.73, 0.125, -0.13, 0.13, TIN),
                         (1.8, 0.08, -0.085, 0.085, CRIMSON), (1.81, 0.022, -0.1, 0.08, CRIMSON),
                         (1.88, 0.018, -0.13, 0.05, CRIMSON)]),
        *left, *(part.mirrored() for part in left),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=DEFAULT_OUTPUT, help="the .glb file to write")
    output = parser.parse_args().output
    surfaces = build_surfaces()
    try:
        output.write_bytes(glb.encode(surfaces, [], "guard"))
    except OSError as error:
        parser.error(f"cannot write {output}: {error.strerror}")
    print(f"{output}: {sum(len(surface.triangles()[0]) for surface in surfaces)} triangles")


if __name__ == "__main__":
    main()
