"""The benchmark's scenes. Each starts with its floor, and none lets bodies sleep.

    scenes.py FOLDER [--scale S] [--seed N]
"""

import argparse
import itertools
import json
import math
import random
from pathlib import Path

PILE_PITCH = 1.3
LAYER_HEIGHT = 1.25
SLAB = 2  # the thickness of floors and walls


def slab(size, position):
    return {"type": "static", "shape": {"box": size}, "position": position}


def pyramid(rows, x, y, *z):
    """Unit boxes, starting at the centre of the base of the bottom left one."""
    for row in range(rows):
        for column in range(rows - row):
            position = [x + column + row / 2, y + row + 0.5, *z]
            yield {"shape": {"box": [1] * len(position)}, "position": position}


def heap(layers, grid, shapes, rng):
    """Random shapes on a jittered grid, which has a size for each horizontal axis."""
    for layer in range(layers):
        for cell in itertools.product(*map(range, grid)):
            x, *z = [round((k - (n - 1) / 2) * PILE_PITCH + rng.uniform(-0.1, 0.1), 3) for k, n in zip(cell, grid)]
            yield {"shape": rng.choice(shapes), "position": [x, 1 + LAYER_HEIGHT * layer, *z]}


def bin_extent(columns):
    """The floor's width, and the distance from its centre to each wall's."""
    inside = columns * PILE_PITCH + 2
    return inside + 2 * SLAB, inside / 2 + SLAB / 2


def pyramids3d(scale, _rng):
    """100 pyramids of 55 cubes."""
    count = max(round(100 * scale), 1)
    across = math.ceil(math.sqrt(count))
    yield slab([12 * across + 20, SLAB, 4 * across + 20], [6 * across, -1, 2 * across])
    for number in range(count):
        line, place = divmod(number, across)
        yield from pyramid(10, 12 * place, 0, 4 * line)


def pile3d(scale, rng):
    """8,000 boxes, spheres and capsules that fall into a bin."""
    columns = max(round(20 * math.sqrt(scale)), 1)
    width, wall = bin_extent(columns)
    yield slab([width, SLAB, width], [0, -1, 0])
    for offset in (-wall, wall):
        yield slab([SLAB, 40, width], [offset, 20, 0])
        yield slab([width, 40, SLAB], [0, 20, offset])
    shapes = [{"box": [0.9] * 3}, {"sphere": 0.5}, {"capsule": {"radius": 0.3, "height": 1.1}}]
    yield from heap(20, (columns, columns), shapes, rng)


def pyramids2d(scale, _rng):
    """50 pyramids of 210 squares, ten to a shelf."""
    count = max(round(50 * scale), 1)
    for shelf in range(math.ceil(count / 10)):
        yield slab([230, SLAB], [110, 25 * shelf - 1])
    for number in range(count):
        shelf, place = divmod(number, 10)
        yield from pyramid(20, 22 * place, 25 * shelf)


def pile2d(scale, rng):
    """10,000 squares and circles that fall into a bin."""
    columns = max(round(250 * scale), 1)
    width, wall = bin_extent(columns)
    yield slab([width, SLAB], [0, -1])
    for offset in (-wall, wall):
        yield slab([SLAB, 80], [offset, 40])
    yield from heap(40, (columns,), [{"box": [0.9] * 2}, {"circle": 0.5}], rng)


SCENES = {make.__name__: make for make in (pyramids3d, pile3d, pyramids2d, pile2d)}


def write_bodies(path, bodies, **more):
    dimensions = len(bodies[0]["position"])
    head = {"format": 1, "dimensions": dimensions, "gravity": [0, -10, 0][:dimensions], "sleep": False}
    path.write_text(json.dumps({**head, "bodies": bodies, **more}) + "\n")
    return path


def write(name, folder, scale=1, seed=1):
    """Writes one scene, with `scale` times the bodies, and returns its path and its number of dimensions."""
    bodies = list(SCENES[name](scale, random.Random(seed)))
    return write_bodies(Path(folder) / f"{name}.json", bodies), len(bodies[0]["position"])


def boxes(dimensions, count):
    """The pyramids, cut off at an exact number of boxes."""
    bodies = list(pyramids3d(math.ceil(count / 55) / 100, None) if dimensions == 3 else
                  pyramids2d(math.ceil(count / 210) / 50, None))
    return bodies[:sum("type" in body for body in bodies) + count]


def write_boxes(folder, dimensions, count):
    return write_bodies(Path(folder) / f"boxes{dimensions}d_{count}.json", boxes(dimensions, count))


def write_small(folder, dimensions):
    """A character runs to and fro beside 100 boxes."""
    way = [1, 0] if dimensions == 3 else 1
    back = [-1, 0] if dimensions == 3 else -1
    runner = {"position": [0, 0, 5] if dimensions == 3 else [30, 0],
              "input": [{"at": second, "move": back if second % 2 else way} for second in range(60)]}
    return write_bodies(Path(folder) / f"small{dimensions}d.json", boxes(dimensions, 100), characters=[runner])


def main():
    parser = argparse.ArgumentParser(description="Writes the benchmark's scenes.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of bodies")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in SCENES:
        print(write(name, options.folder, options.scale, options.seed)[0])


if __name__ == "__main__":
    main()
