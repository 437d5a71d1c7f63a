#!/usr/bin/python3
"""Draw the art of the 2D level, and pack it into atlases with `keel pack`."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from sprites import backdrops, fox, frog, plants, props, tiles, water
from sprites.picture import Animations

ASSETS = Path(__file__).resolve().parent.parent


def pack(keel: Path, animations: Animations, atlas: Path, *options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, frames in animations.items():
            for number, frame in enumerate(frames, 1):
                Path(folder, f"{name}_{number}.png" if len(frames) > 1 else f"{name}.png").write_bytes(frame.png())
        subprocess.run([str(keel), "pack", folder, str(atlas), "--force", *options], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=ASSETS / "images", help="the folder to write into")
    parser.add_argument("--keel", type=Path, default=ASSETS.parent / "build/keel", help="the keel executable")
    arguments = parser.parse_args()
    keel, output = arguments.keel.resolve(), arguments.output
    if not keel.is_file():
        parser.error(f"there is no {keel}: run ./run build first, or give --keel")

    pack(keel, fox.animations(), output / "npc/fox/fox.atlas", "--mirror")
    pack(keel, frog.animations(), output / "npc/frog/frog.atlas")
    scenery = tiles.animations() | plants.animations() | props.animations() | water.animations()
    pack(keel, scenery, output / "meadow/meadow.atlas")
    pack(keel, backdrops.animations(), output / "meadow/backdrops.atlas")


if __name__ == "__main__":
    main()
