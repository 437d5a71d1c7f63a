"""What the benchmark draws."""

import json
import math
import os
from pathlib import Path

KIT = "levels/kaykit_dungeon"


def write_block(folder):
    """A cube of one metre."""
    corners = [f"v {x} {y} {z}" for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
    faces = ["f " + " ".join(face) for face in ("1243", "5786", "1562", "3487", "1375", "2684")]
    path = folder / "block.obj"
    path.write_text("\n".join(corners + faces) + "\n")
    return path


def write_torch_lit(folder):
    """A furnished room of 12 m by 12 m that fills the picture, or None without the samples.

    It has six torches, two of them with shadows, and the hero stands in it.
    """
    kit = Path(os.environ.get("KEEL_SAMPLES", "")).resolve() / KIT
    if not kit.is_dir():
        return None

    def piece(name, x, y, z, heading=0, **keys):
        return {"model": str(kit / f"{name}.glb"), "position": [x, y, z], "rotation": [0, heading, 0], **keys}

    def on_wall(heading, along, inwards, y):
        """A point before the wall that faces `heading`."""
        sine, cosine = math.sin(math.radians(heading)), math.cos(math.radians(heading))
        return along * cosine + (inwards - 6) * sine, y, (inwards - 6) * cosine - along * sine

    fixed = [piece("floor_tile_large", x, -0.05, z) for x in (-4, 0, 4) for z in (-4, 0, 4)]
    fixed += [piece("wall", *on_wall(heading, along, 0, 0), heading)
              for heading in (0, 90, 180, 270) for along in (-4, 0, 4)]
    fixed += [piece("pillar", x, 0, -5.5) for x in (-5.5, 5.5)]
    fixed += [piece("table_medium", -2, 0, -1), piece("chest", 3, 0, -4.3), piece("box_large", -4.3, 0, -4, 10)]
    loose = [piece("chair", -3.6, 0.01, -1, 180), piece("chair", -2, 0.01, -2.6, 90)]
    loose += [piece("barrel_small", 4.7, 0.01, z) for z in (-2.5, -1.3, -0.1)]
    torches = [(heading, along) for heading in (0, 90, 270) for along in (-2, 2)]
    scene = {
        "camera": {"position": [0, 3.6, 5], "look_at": [0, 0.6, -2], "fov": 60},
        "sky": {"sun": None, "ambient": "#303850", "color": "#000000", "bloom": 0.4},
        "bodies": [{**body, "type": "static", "shape": "box"} for body in fixed]
        + [{**body, "shape": "hull"} for body in loose],
        "props": [piece("banner_red", 0, 0, -6)]
        + [piece("torch_mounted", *on_wall(heading, along, 0.4, 2.3), heading, shadows=False)
           for heading, along in torches],
        "lights": [{"position": on_wall(heading, along, 1.1, 3), "color": "#ffa04d", "intensity": 20, "range": 8,
                    "flicker": 0.15, "shadows": heading == 0} for heading, along in torches],
        "characters": [{"position": [1, 0, -1]}],
    }
    path = folder / "room.json"
    path.write_text(json.dumps(scene))
    return path
