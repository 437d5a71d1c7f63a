"""A frog that faces the viewer, so it needs no left and right."""

from .picture import Animations, Picture, Ramp
from .shapes import around, box, oval, rim, stroke

WIDTH, HEIGHT, GROUND, MIDDLE = 36, 40, 39, 18
SKIN = Ramp(0xF0FA8C, 0xBFE23E, 0x84B838, 0x2F4228)
FEET = 0xFF9A3C
BELLY = Ramp(0xFFFFF0, 0xFFF8D8, 0xEBD9A0, SKIN.line)
LEGEND = {"n": 0x1B2438, "w": 0xFFFFFF, "l": SKIN.line, "r": 0xF0647A, "m": 0x8C2A44, "p": 0xFF8A8A}
EYES = {"open": ".www. wwnnw wnnnw wnnnw .www.", "shut": "..... ..... l...l .lll.", "happy": "..... .lll. l...l",
        "out": "..... .n.n. ..n.. .n.n.", "wide": ".www. wwwww wwnww wwwww .www."}
MOUTHS = {"smile": "l......l .llllll.", "open": "llllllll .mmmmmm. ..mrrm..", "sad": "..llll.. .l....l.",
          "tongue": ".llllll. ....rr.. ....rr.."}


def draw(squash: float = 0, lift: int = 0, eye: str = "open", mouth: str = "smile", throat: float = 0) -> Picture:
    """`squash` is in pixels, and stretches it when negative."""
    picture = Picture(WIDTH, HEIGHT)
    across, down = 9.5 + squash, 7.5 - squash
    y = GROUND - 1 - lift - down
    foot = min(GROUND - 1, GROUND - 1 - lift + 4)
    eye_y = round(y - down) + 0.5
    for side in (-1, 1):
        knee = (MIDDLE + side * (across + 0.5), y + down - (5 if lift == 0 else 2))
        heel = (MIDDLE + side * (across - 1), foot)
        leg = stroke([knee, heel, (heel[0] + side * 4, foot)], [3 if lift == 0 else 2.2, 1.4, 1])
        picture.model(leg, Ramp(SKIN.base, SKIN.shade, SKIN.shade, SKIN.line))
        picture.fill(leg & box(0, foot - 1, WIDTH, 2), FEET)
    body = oval(MIDDLE, y, across, down) | oval(MIDDLE - 5.5, eye_y, 3.9, 3.9) | oval(MIDDLE + 5.5, eye_y, 3.9, 3.9)
    picture.fill(around(body) & picture.painted(), SKIN.line)
    picture.model(body, SKIN)
    belly = body & oval(MIDDLE, y + down - 2, across - 4, down - 2.5)
    picture.model(belly, BELLY)
    for side in (-1, 1):
        hand = (MIDDLE + side * (across - 4 + (lift > 0) * 2), GROUND - 1 - lift - (lift > 0) * 2)
        arm = stroke([(MIDDLE + side * (across - 3), y + down - 4), hand], [1.3, 1.2]) | oval(*hand, 2.2, 1.1)
        picture.fill(arm, SKIN.base)
        picture.fill(rim(arm, -side, 0), SKIN.shade)
        picture.fill(arm & box(0, hand[1] - 1, WIDTH, 1), FEET)
        picture.stamp(EYES[eye], MIDDLE - 8 if side < 0 else MIDDLE + 3, round(eye_y - 2.5), LEGEND)
        picture.stamp("pp", MIDDLE - 1 + side * 7, round(eye_y + 4.5), LEGEND)
    if throat:
        bubble = oval(MIDDLE, eye_y + 5 + throat, throat + 3, throat)
        picture.fill(around(bubble), SKIN.shade)
        picture.model(bubble, Ramp(0xFFFFFF, 0xFFE9DC, 0xFFC0B0, SKIN.line))
    picture.stamp(MOUTHS[mouth], MIDDLE - 4, round(eye_y + 3.5), LEGEND)
    picture.erase(box(0, GROUND, WIDTH, 1))
    picture.outline(SKIN.line)
    return picture


def animations() -> Animations:
    return {
        "idle": [draw(squash=0.5 * (frame % 4 > 1), eye="shut" if frame == 6 else "open") for frame in range(8)],
        "walk": [draw(1.5), draw(-1.5, 3), draw(-1, 8, mouth="open"), draw(0, 10, mouth="open"), draw(-0.5, 7),
                 draw(-1, 2), draw(1), draw()],
        "gesture": [draw(eye="happy", throat=throat) for throat in (2, 3.5, 4.5, 3, 4.5, 2)],
        "hurt": [draw(-1.5, 2, "wide", "open").flash(0.7), draw(1.5, 0, "shut", "sad"), draw(0.5, 0, "wide", "sad")],
        "death": [draw(-1.5, 3, "wide", "open").flash(0.7), draw(-1, 6, "out", "open"), draw(0, 3, "out", "open"),
                  draw(3, 0, "out", "tongue"), draw(2, 0, "out", "tongue"), draw(3, 0, "out", "tongue")],
    }
