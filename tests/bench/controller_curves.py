"""Draws a jump's arc and the speed curves from traces of `keel sim`, as an SVG: controller_curves.py KEEL OUT.svg."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

RATE = 240
WIDTH, HEIGHT, MARGIN = 440, 260, 46
COLOURS = ["#2f6fce", "#e0862a", "#2f9e6e", "#c8475f"]


def trace(keel, inputs, seconds):
    """The time, position and velocity after each tick."""
    scene = {"dimensions": 2, "tick_rate": RATE,
             "bodies": [{"type": "static", "shape": {"box": [200, 1]}, "position": [0, -0.5]}],
             "characters": [{"name": "mover", "character": None, "input": inputs}]}
    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "scene.json"), Path(folder, "trace.jsonl")
        path.write_text(json.dumps(scene))
        subprocess.run([keel, "sim", path, "--ticks", str(round(seconds * RATE)), "--trace", out], check=True,
                       stdout=subprocess.DEVNULL)
        return [(line["time"], line["characters"]["mover"]) for line in map(json.loads, out.read_text().splitlines())]


def arc(keel, gait, held):
    inputs = [{"at": 0, "move": 1, "gait": gait}, {"at": 1, "jump": True}, {"at": 1 + held, "jump": False}]
    states = [state for time, state in trace(keel, inputs, 2.2) if time >= 1]
    landing = next(i for i, state in enumerate(states) if i and state["grounded"])
    return [(state["position"][0] - states[0]["position"][0], state["position"][1]) for state in states[:landing + 1]]


def speeds(keel, gait):
    inputs = [{"at": 0, "move": 1, "gait": gait}, {"at": 0.7, "move": 0}]
    return [(0, 0)] + [(time, state["velocity"][0]) for time, state in trace(keel, inputs, 1)]


def text(x, y, words, anchor="middle", fill="#444"):
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{fill}">{words}</text>'


def panel(left, title, xs, ys, curves):
    """`xs` and `ys` are the values at the grid's lines."""
    def place(x, y):
        return (left + MARGIN + x / xs[-1] * (WIDTH - 1.4 * MARGIN),
                HEIGHT - 0.6 * MARGIN - y / ys[-1] * (HEIGHT - 1.8 * MARGIN))

    def line(points, colour, width):
        path = " ".join("%.1f,%.1f" % place(*point) for point in points)
        return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'

    yield text(left + MARGIN, 20, title, "start", "#111")
    for x in xs:
        yield line([(x, 0), (x, ys[-1])], "#e2e2e2", 1) + text(place(x, 0)[0], HEIGHT - 10, f"{x:g}")
    for y in ys:
        yield line([(0, y), (xs[-1], y)], "#e2e2e2", 1) + text(left + MARGIN - 6, place(0, y)[1] + 4, f"{y:g}", "end")
    for i, (name, points) in enumerate(curves.items()):
        yield line(points[::2] + points[-1:], COLOURS[i], 2)
        yield text(left + MARGIN + 92 * i, 42, name, "start", COLOURS[i])


def main(keel, out):
    arcs = {f"{gait}, {press}": arc(keel, gait, held)
            for gait in ("jog", "run") for press, held in (("tap", 0.001), ("held", 0.6))}
    curves = {gait: speeds(keel, gait) for gait in ("walk", "jog", "run")}
    parts = [*panel(0, "A jump: height against distance, in metres", range(10), [0, 0.5, 1, 1.5, 2, 2.5], arcs),
             *panel(WIDTH, "Speed in m/s against seconds, let go at 0.7", [0, 0.2, 0.4, 0.6, 0.8, 1],
                    [0, 2, 4, 6, 8, 10], curves)]
    Path(out).write_text(f'<svg xmlns="http://www.w3.org/2000/svg" width="{2 * WIDTH}" height="{HEIGHT}" '
                         'font-family="sans-serif" font-size="13">\n<rect width="100%" height="100%" fill="#fff"/>\n'
                         + "\n".join(parts) + "\n</svg>\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
