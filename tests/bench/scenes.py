"""The benchmark's scenes. Each starts with what holds its bodies, a floor, terrain or drum. None lets bodies sleep.

    scenes.py FOLDER [SCENE...] [--scale S] [--seed N]
"""

import argparse
import itertools
import json
import math
import random
from functools import partial
from pathlib import Path

import shapes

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


def heap(layers, grid, kinds, rng):
    """Random shapes on a jittered grid, which has a size for each horizontal axis."""
    for layer in range(layers):
        for cell in itertools.product(*map(range, grid)):
            x, *z = [round((k - (n - 1) / 2) * PILE_PITCH + rng.uniform(-0.1, 0.1), 3) for k, n in zip(cell, grid)]
            yield {"shape": rng.choice(kinds), "position": [x, 1 + LAYER_HEIGHT * layer, *z]}


def open_bin(dimensions, inside):
    width, wall = inside + 2 * SLAB, inside / 2 + SLAB / 2
    yield slab([width, SLAB, width][:dimensions], [0, -1, 0][:dimensions])
    for offset in (-wall, wall):
        if dimensions == 2:
            yield slab([SLAB, 80], [offset, 40])
        else:
            yield slab([SLAB, 40, width], [offset, 20, 0])
            yield slab([width, 40, SLAB], [0, 20, offset])


def ground_grid(dimensions, count, scale):
    """The size of each horizontal axis of a grid of about `count * scale` cells."""
    return (max(round((count * scale) ** (1 / (dimensions - 1))), 1),) * (dimensions - 1)


def centred_cells(grid, pitch):
    return ([round((k - (n - 1) / 2) * pitch, 4) for k, n in zip(cell, grid)]
            for cell in itertools.product(*map(range, grid)))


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
    yield from open_bin(3, columns * PILE_PITCH + 2)
    kinds = [{"box": [0.9] * 3}, {"sphere": 0.5}, {"capsule": {"radius": 0.3, "height": 1.1}}]
    yield from heap(20, (columns, columns), kinds, rng)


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
    yield from open_bin(2, columns * PILE_PITCH + 2)
    yield from heap(40, (columns,), [{"box": [0.9] * 2}, {"circle": 0.5}], rng)


def net(dimensions, scale, _rng):
    """6,400 beads, each joined to four others. It is a hammock in 3D, and in 2D a slanting curtain."""
    across, pitch = max(round(80 * math.sqrt(scale)), 2), 0.5
    width = across * pitch
    yield slab([4 * width, SLAB, 4 * width][:dimensions], [0, -2 * width, 0][:dimensions])

    def point(column, row):
        x, other = pitch * column - width / 2, pitch * row
        return [x, 0, other - width / 2] if dimensions == 3 else [x + other / 4, -other]

    for column, row in itertools.product(range(across), repeat=2):
        name = f"{column},{row}"
        yield {"name": name, "shape": {"sphere" if dimensions == 3 else "circle": 0.2}, "position": point(column, row)}
        ties = [(f"{column},{row - 1}" if row else None, point(column, row - 0.5))]
        if column:
            ties.append((f"{column - 1},{row}", point(column - 0.5, row)))
        if dimensions == 3 and row == across - 1:
            ties.append((None, point(column, row + 0.5)))
        for other, anchor in ties:
            yield {"type": "ball" if dimensions == 3 else "hinge", "bodies": [other, name], "anchor": anchor}


def ragdolls(dimensions, scale, rng):
    """400 ragdolls that are thrown into a bin."""
    grid = ground_grid(dimensions, 25 if dimensions == 3 else 40, scale)
    yield from open_bin(dimensions, grid[0] * shapes.RAGDOLL_WIDTH + 1)
    rows = (-0.5, 0.5) if dimensions == 3 else (0,)
    places = itertools.product(range(8 if dimensions == 3 else 10), centred_cells(grid, shapes.RAGDOLL_WIDTH), rows)
    for number, (layer, (x, *z), row) in enumerate(places):
        feet = [x, 0.5 + layer * shapes.RAGDOLL_HEIGHT, *(depth + row for depth in z)]
        yield from shapes.ragdoll(number, feet, shapes.rounded(rng.uniform(-1, 1) for _ in feet))


def hulls(dimensions, scale, rng):
    """Rocks of 32 kinds that fall into a bin: 4,000 in 3D, and 8,000 in 2D."""
    grid = ground_grid(dimensions, 400 if dimensions == 3 else 250, scale)
    yield from open_bin(dimensions, grid[0] * PILE_PITCH + 2)
    yield from heap(10 if dimensions == 3 else 32, grid, [shapes.rock(dimensions, 0.55, rng) for _ in range(32)], rng)


def terrain(dimensions, scale, rng):
    """Rocks, crates and balls, about 1.5 m wide, tumble over hills that have a vertex every 25 cm, or 10 cm in 2D."""
    grid, pitch = ground_grid(dimensions, 400 if dimensions == 3 else 1000, scale), 2.5
    spacing, inner, rim = 0.25 if dimensions == 3 else 0.1, grid[0] * pitch / 2, 7

    def height(x, z=0):
        hills = math.sin(x / 2.5) * math.cos(z / 3) + 0.06 * math.sin(4 * x + z) * math.cos(3 * z)
        return round(hills + 0.2 * max(abs(x) - inner, abs(z) - inner, 0) ** 2, 4)

    marks = [x for x, in centred_cells([round(2 * (inner + rim) / spacing)], spacing)]
    if dimensions == 3:
        ground = {"height_field": {"heights": [[height(x, z) for x in marks] for z in marks], "spacing": spacing}}
    else:
        ground = {"chain": [[x, height(x)] for x in reversed(marks)]}  # Box2D's chains face to their right
    yield {"type": "static", "shape": ground, "position": [0] * dimensions}
    kinds = [*(shapes.rock(dimensions, 0.9, rng) for _ in range(6)), {"box": [1.6, 0.8, 1.2][:dimensions]},
             {"sphere" if dimensions == 3 else "circle": 0.6}]
    for layer, (x, *z) in itertools.product(range(2), centred_cells(grid, pitch)):
        yield {"shape": rng.choice(kinds), "position": [x, 2.2 + 2 * layer, *z],
               "velocity": shapes.rounded(rng.uniform(-2, 2) for _ in range(dimensions))}


def drum(dimensions, scale, rng):
    """About 4,000 boxes and balls that never rest, in a kinematic drum with paddles."""
    across = max(round((20 if dimensions == 3 else 63) * math.sqrt(scale)), 2)
    grid, pitch = (across, across, 10)[:dimensions], 0.5
    radius = 0.9 * across * pitch + 0.5
    yield {"type": "kinematic", "shape": shapes.drum(dimensions, radius, 10 * pitch + 0.5, 1),
           "position": [0] * dimensions, "angular_velocity": [0, 0, 30] if dimensions == 3 else 15}
    kinds = [{"box": [0.45] * dimensions}, {"sphere" if dimensions == 3 else "circle": 0.24}]
    for position in centred_cells(grid, pitch):
        yield {"shape": rng.choice(kinds), "position": position}


def world(dimensions, scale, rng):
    """200 bodies are thrown among 250,000 static blocks. In 2D the blocks are ledges, one row above another."""
    across, pitch = max(round(500 * math.sqrt(scale)), 2), 4
    width = across * pitch
    yield slab([width + 200, SLAB, width + 200][:dimensions], [0, -1, 0][:dimensions])

    def point(x, y, other):
        return shapes.rounded([x, y, other] if dimensions == 3 else [x, y + 2 * (other + width / 2)])

    sizes = [[3.5, 1, 3.5], [3, 2, 2], [2, 1.5, 3]]
    cells = list(centred_cells((across, across), pitch))
    for x, other in cells:
        size = rng.choice(sizes)
        yield slab(size[:dimensions], point(x, size[1] / 2, other))
    kinds = [{"box": [1] * dimensions}, {"sphere" if dimensions == 3 else "circle": 0.5}]
    for x, other in rng.sample(cells, min(200, len(cells))):
        yield {"shape": rng.choice(kinds), "position": point(x, 4, other),
               "velocity": shapes.rounded(rng.uniform(-5, 5) for _ in range(dimensions))}


STACKS_AND_PILES = {make.__name__: make for make in (pyramids3d, pile3d, pyramids2d, pile2d)}
SCENES = {**STACKS_AND_PILES, **{f"{make.__name__}{dimensions}d": partial(make, dimensions)
                                 for make in (net, ragdolls, hulls, terrain, drum, world) for dimensions in (3, 2)}}


def write_bodies(path, bodies, **more):
    dimensions = len(bodies[0]["position"])
    head = {"format": 1, "dimensions": dimensions, "gravity": [0, -10, 0][:dimensions], "sleep": False}
    path.write_text(json.dumps({**head, "bodies": bodies, **more}) + "\n")
    return path


def write(name, folder, scale=1, seed=1):
    """Writes one scene, with `scale` times the bodies, and returns its path and its number of dimensions."""
    items = list(SCENES[name](scale, random.Random(seed)))
    bodies, joints = [item for item in items if "shape" in item], [item for item in items if "bodies" in item]
    return write_bodies(Path(folder) / f"{name}.json", bodies, joints=joints), len(bodies[0]["position"])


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
    parser.add_argument("names", nargs="*", metavar="scene", help=f"by default all: {', '.join(SCENES)}")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of bodies")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for name in set(options.names) - set(SCENES):
        parser.error(f"there is no scene '{name}'; the scenes are {', '.join(SCENES)}")
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.names or SCENES:
        print(write(name, options.folder, options.scale, options.seed)[0])


if __name__ == "__main__":
    main()
