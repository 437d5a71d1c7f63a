"""Runs Keel and its peers in turns on the same scenes and the same two cores, and prints each one's best round."""

import argparse
import json
import math
import os
import tempfile
from pathlib import Path

import comparisons
import measurements
import scenes
from runner import Bench, keep_to_two_cores, output_of

MEASUREMENTS = {**measurements.QUICK, **measurements.LONG}
DEFAULT_PARTS = [*comparisons.COMPARISONS, *measurements.QUICK]
PARTS = [*DEFAULT_PARTS, *measurements.LONG]


def positive(kind):
    def number(text):
        if not 0 < kind(text) < math.inf:
            raise argparse.ArgumentTypeError(f"must be more than 0, not {text}")
        return kind(text)

    return number


def parse_options():
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=DEFAULT_PARTS,
                        help=f"by default {', '.join(DEFAULT_PARTS)}; also {', '.join(measurements.LONG)}; or all")
    parser.add_argument("--ticks", type=positive(int), default=300, metavar="N", help="in each round (default: 300)")
    parser.add_argument("--rounds", type=positive(int), default=3, metavar="N", help="of each engine (default: 3)")
    parser.add_argument("--scale", type=positive(float), default=1, metavar="S", help="times as many bodies")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="where `sizes` draws (default: build/speed.svg)")
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    for name in options.parts:
        if name not in [*PARTS, "all"]:
            parser.error(f"there is no part '{name}'; the parts are {', '.join(PARTS)}, or all")
    options.parts = [name for name in PARTS if name in options.parts or "all" in options.parts]
    options.chart = options.chart or options.programs.resolve().parents[1] / "speed.svg"
    if not options.chart.parent.is_dir() or options.chart.is_dir():
        parser.error(f"--chart: cannot write a file at {options.chart}")
    return options


def warm_up(bench):
    """Compiles the kernels, so that no round has the compiler's memory in its peak."""
    for dimensions in (2, 3):
        summary = json.loads(output_of(bench.sim_job(scenes.write_boxes(bench.folder, dimensions, 1))))
    print(f"Keel runs on {summary['device']}, with {summary['lanes']} lanes")


def main():
    options = parse_options()
    keep_to_two_cores()
    os.environ.setdefault("KEEL_ASSETS", str(Path(__file__).resolve().parents[2] / "assets"))
    with tempfile.TemporaryDirectory(prefix="keel-bench-") as folder:
        bench = Bench(options, folder)
        warm_up(bench)
        if names := [name for name in options.parts if name in comparisons.COMPARISONS]:
            comparisons.run(bench, names)
        for name in options.parts:
            if name in MEASUREMENTS:
                MEASUREMENTS[name](bench)


if __name__ == "__main__":
    main()
