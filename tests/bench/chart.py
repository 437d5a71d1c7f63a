"""Draws time against body count as SVG: a panel for each kind of world, on logarithmic axes."""

import math

PANEL, HEIGHT = 420, 360
LEFT, RIGHT, TOP, BOTTOM = 64, 24, 40, 52
KEEL, PEER, GRID, INK = "#0b6bcb", "#c2571a", "#e3e3e3", "#333"
FRAME_MS = 1000 / 60


def text(x, y, words, anchor="middle", fill=INK, weight="normal"):
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{fill}" font-weight="{weight}">{words}</text>'


def line(points, colour, extra=""):
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" {extra}/>'


def panel(title, counts, lines, decades):
    def x(count):
        return LEFT + (PANEL - LEFT - RIGHT) * math.log(count / counts[0]) / (math.log(counts[-1] / counts[0]) or 1)

    def y(time):
        return HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * (math.log10(time) - decades[0]) / (len(decades) - 1)

    yield text(LEFT, 24, f"{title}: milliseconds a tick", "start", weight="bold")
    yield text((PANEL + LEFT - RIGHT) / 2, HEIGHT - 12, "Stacked boxes, all awake")
    for time in (10.0 ** decade for decade in decades):
        yield line([(LEFT, y(time)), (PANEL - RIGHT, y(time))], GRID)
        yield text(LEFT - 8, y(time) + 4, f"{time:,g}", "end")
    for count in counts:
        yield text(x(count), HEIGHT - BOTTOM + 18, f"{count:,}")
    yield line([(LEFT, y(FRAME_MS)), (PANEL - RIGHT, y(FRAME_MS))], "#777", 'stroke-dasharray="4 4"')
    yield text(LEFT + 4, y(FRAME_MS) - 5, "60 Hz", "start", "#777")
    for number, (engine, times) in enumerate(lines.items()):
        colour, points = PEER if number else KEEL, [(x(count), y(time)) for count, time in zip(counts, times)]
        yield line(points, colour, 'stroke-width="2.5"')
        yield from (f'<circle cx="{across:.1f}" cy="{down:.1f}" r="3.5" fill="{colour}"/>' for across, down in points)
        yield text(PANEL - RIGHT, HEIGHT - BOTTOM - 10 - 18 * number, engine, "end", colour, "bold")


def draw(counts, lines):
    """`lines` has the times for each world and engine, Keel's first."""
    logs = [math.log10(time) for times in (*lines.values(), [FRAME_MS]) for time in times]
    decades = range(math.floor(min(logs)), math.ceil(max(logs)) + 1)
    worlds = dict.fromkeys(world for world, _ in lines)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{PANEL * len(worlds)}" height="{HEIGHT}" '
             'font-family="sans-serif" font-size="12">', '<rect width="100%" height="100%" fill="white"/>']
    for number, world in enumerate(worlds):
        own = {engine: times for (kind, engine), times in lines.items() if kind == world}
        parts += [f'<g transform="translate({PANEL * number})">', *panel(world, counts, own, decades), "</g>"]
    return "\n".join([*parts, "</svg>\n"])
