"""A fox, facing right: a drawn head on a body that is posed for each frame."""

import math
from dataclasses import dataclass, replace

from .picture import Animations, Picture, Ramp
from .shapes import Point, Shape, box, oval, rim, stroke

WIDTH, HEIGHT, GROUND = 64, 40, 39
FUR = Ramp(0xFFAE57, 0xF5812E, 0xD4572A, 0x5A2430)
FAR_FUR = Ramp(0xC24C2A, 0xC24C2A, 0xC24C2A, FUR.line)
CREAM = Ramp(0xFFFBF0, 0xFFF3DC, 0xEBC9AE, FUR.line)
SOCK, FAR_SOCK = 0x834642, 0x65343A
LEGEND = {"l": FUR.light, "o": FUR.base, "d": FUR.shade, "c": CREAM.base, "s": CREAM.shade, "k": SOCK, "p": 0xFFC9B0,
          "n": 0x2E1B29, "w": 0xFFFFFF, "r": 0xF0647A, "m": 0x8C2A44}

HEAD = """
    ..k......k........
    ..kk....kkk.......
    .kkkk...kkk.......
    .oppoo..dddd......
    .opppol.dddd......
    .opppolllldd......
    .ooppooollll......
    .oooooooooool.....
    .ooooooooooool....
    doooooooooooool...
    cddoooooooooooolnn
    ccccooocccccccccnn
    .ccccccccccccccs..
    ..sscccccccsss....
    ....sssssss......."""
EYES = {"open": ".wn .nn .nn", "shut": "... n.n .n.", "happy": "... .n. n.n", "cross": "n.. .nn .nn",
        "wince": "nn. ..n nn.", "out": "n.n .n. n.n"}
JAW = """
    ..mmmmwmw
    cmmmmm...
    ccmrrrrw.
    sccccccs.
    .ssssss.."""


@dataclass(frozen=True)
class Pose:
    """Places are offsets from standing still, in pixels."""
    hips: Point = (0, 0)
    chest: Point = (0, 0)
    head: Point = (0, 0)
    paws: tuple[Point, ...] = ((-1, 0), (3, 0), (0, 0), (3, 0))  # near hind, far hind, near fore, far fore
    tail: float = 25  # degrees above level, at its root
    curl: float = 14  # degrees more at each joint
    eye: str = "open"
    is_barking: bool = False


def _leg(picture: Picture, top: Point, paw: Point, is_hind: bool, is_near: bool) -> None:
    span = math.dist(top, paw)
    bend = math.sqrt(max(5.2 ** 2 - (span / 2) ** 2, 0)) * 0.7 / max(span, 1)
    knee = ((top[0] + paw[0]) / 2 - (paw[1] - top[1]) * bend - is_hind,
            min((top[1] + paw[1]) / 2 + (paw[0] - top[0]) * bend + 1, GROUND - 1.5))
    shape = stroke([top, knee, paw, (paw[0] + 1, paw[1])], [3.4 if is_hind else 2.4, 1.4, 1.2, 1.1])
    picture.fill(shape, (FUR if is_near else FAR_FUR).base)
    picture.fill(rim(shape, -1, 0) - oval(*top, 4.5, 3), (FUR if is_near else FAR_FUR).shade)
    picture.fill(shape & oval(*paw, 3.6, 3.6), SOCK if is_near else FAR_SOCK)


def _tail(picture: Picture, root: Point, pose: Pose) -> None:
    points = [root]
    for joint in range(5):
        angle = math.radians(pose.tail + pose.curl * (joint - 1))
        points.append((points[-1][0] - 3.3 * math.cos(angle), min(points[-1][1] - 3.3 * math.sin(angle), GROUND - 3)))
    shape = stroke(points, [1.6, 3, 4.1, 4.1, 2.9, 0.9])
    picture.model(shape, FUR)
    tip = shape & (oval(*points[-1], 5.6, 5.6) | stroke(points[3:5], [0.8, 2]))
    picture.fill(tip, CREAM.base)
    picture.fill(tip & rim(shape, 0, 2), CREAM.shade)


def draw(pose: Pose) -> Picture:
    picture = Picture(WIDTH, HEIGHT)
    hips, chest = (26 + pose.hips[0], 28 + pose.hips[1]), (36 + pose.chest[0], 28 + pose.chest[1])
    head = (round(34 + pose.head[0]), round(12 + pose.head[1]))
    legs = [((top[0] + (i % 2), top[1] + 1), (rest + paw[0], GROUND - 1 + paw[1]), i < 2, i % 2 == 0)
            for i, (top, rest, paw) in enumerate(zip([hips, hips, chest, chest], [25, 25, 37, 37], pose.paws))]
    for leg in legs[1::2]:
        _leg(picture, *leg)
    _tail(picture, (hips[0] - 3, hips[1] - 1.5), pose)
    body: Shape = stroke([hips, chest, (head[0] + 6, head[1] + 11)], [4.4, 4.9, 3.8])
    picture.model(body, FUR)
    for leg in legs[::2]:
        _leg(picture, *leg)
    bib = body & oval(chest[0] + 5, chest[1] - 1, 4, 5)
    picture.fill(bib, CREAM.base)
    picture.fill(bib & (rim(body, 1, 1) | box(head[0], head[1], 14, 16)), CREAM.shade)
    picture.fill(body & oval(head[0] + 4, head[1] + 10, 5.5, 5.5) - bib, FUR.shade)
    picture.stamp(HEAD, *head, LEGEND)
    picture.stamp(EYES[pose.eye], head[0] + 8, head[1] + 8, LEGEND)
    if pose.is_barking:
        picture.stamp(JAW, head[0] + 8, head[1] + 12, LEGEND)
    picture.erase(box(0, GROUND, WIDTH, 1))
    picture.outline(FUR.line)
    return picture


def _paw(phase: float, reach: float, lift: float) -> Point:
    angle = 2 * math.pi * phase
    return (reach * math.cos(angle), min(lift * math.sin(angle), 0))


def _idle(frame: int) -> Pose:
    breath = frame % 6 in (2, 3, 4)
    return Pose(head=(0, breath), tail=25 + 9 * math.sin(frame * math.pi / 6), eye="shut" if frame == 9 else "open",
                curl=14 - 4 * math.cos(frame * math.pi / 6))


def _walk(phase: float) -> Pose:
    bob = math.cos(4 * math.pi * phase) > 0.5
    return Pose(hips=(0, bob), chest=(0, bob), head=(1, bob), tail=15 + 6 * math.sin(2 * math.pi * phase), curl=11,
                paws=tuple(_paw(phase + lag, 4, 2.5) for lag in (0, 0.5, 0.5, 0)))


def _run(phase: float) -> Pose:
    stretch, rock = math.cos(2 * math.pi * phase), math.sin(2 * math.pi * phase)
    paws = [_paw(phase + lag, 7, 4) for lag in (0.5, 0.42, 0, -0.08)]
    flight = 2.5 * max(stretch, 0)
    return Pose(hips=(-stretch, -1.5 * rock - flight / 2), chest=(stretch, 1.2 * rock - flight / 2),
                head=(2 + stretch, 2 + rock - flight / 2), paws=tuple((x, y - flight) for x, y in paws),
                tail=8 + 9 * rock, curl=-6 * stretch, eye="cross")


CROUCH = Pose(hips=(-2, 0), chest=(-2, 3), head=(-2, 5), tail=45, eye="cross")
POUNCE = Pose(hips=(3, -2), chest=(5, -4), head=(6, -3), paws=((-3, 0), (-1, 0), (12, -6), (10, -4)), tail=5, curl=5,
              eye="cross", is_barking=True)
BITE = Pose(hips=(5, -2), chest=(7, 1), head=(9, 4), paws=((1, -2), (3, -1), (10, 0), (12, 0)), tail=30, eye="cross")
RECOIL = Pose(hips=(-3, 1), chest=(-4, -2), head=(-5, -3), paws=((-2, 0), (1, 0), (0, -4), (2, -3)), tail=-5, curl=-6,
              eye="wince", is_barking=True)
BOW = Pose(hips=(0, -1), chest=(0, 4), head=(1, 6), paws=((-1, 0), (2, 0), (6, 0), (8, 0)), tail=60, eye="happy")
FALLEN = Pose(hips=(0, 7), chest=(0, 7), head=(3, 12), paws=((-6, 0), (-4, 0), (7, 0), (9, 0)), tail=-5, curl=-3,
              eye="out")


def animations() -> Animations:
    half_bow = replace(BOW, chest=(0, 2), head=(0, 3), tail=40, paws=Pose.paws)
    wagging = [replace(BOW, tail=tail, curl=curl, is_barking=True) for tail, curl in [(70, 10), (45, 4)] * 3]
    sinking = [replace(FALLEN, hips=(-1, 3), chest=(-1, 2), head=(0, 3), paws=Pose.paws, eye="wince"),
               replace(FALLEN, chest=(0, 5), head=(2, 8), tail=25, eye="wince"), replace(FALLEN, tail=15),
               replace(FALLEN, head=(3, 11), tail=5), FALLEN]
    poses = {
        "idle": [_idle(frame) for frame in range(12)],
        "walk": [_walk(frame / 8) for frame in range(8)],
        "run": [_run(frame / 6) for frame in range(6)],
        "jump": [replace(POUNCE, is_barking=False, eye="open"), _run(0), _run(0.15)],
        "attack": [CROUCH, replace(CROUCH, head=(-3, 6), tail=55), POUNCE, BITE, replace(_walk(0), eye="cross")],
        "gesture": [half_bow, BOW, *wagging, half_bow],
        "hurt": [RECOIL, RECOIL, Pose(hips=(-1, 1), chest=(-2, 1), head=(-2, 2), tail=5, eye="wince")],
        "death": [RECOIL, *sinking],
    }
    frames = {name: [draw(pose) for pose in sequence] for name, sequence in poses.items()}
    frames["hurt"][0].flash(0.7)
    frames["death"][0].flash(0.7)
    return frames
