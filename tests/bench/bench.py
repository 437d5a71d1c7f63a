"""Runs Keel and its peers in turns on the same scenes and the same two cores, and prints each one's best round."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import scenes

CROWD, NPCS, RATIOS = "crowd", "npcs", "ratios"
DEFAULT_SCENES = [*scenes.SCENES, CROWD, NPCS, RATIOS]
CROWD_SIZE = 10000
# Their times are given against a peer's on a scene.
YARDSTICKS = {CROWD: ("jolt", "pyramids3d"), NPCS: ("box2d", "pyramids2d")}
# An engine's program is bench_NAME. One that was not built is left out.
ENGINES = {3: ["keel", "jolt"], 2: ["keel", "box2d"]}
TITLES = {"keel": "Keel", "jolt": "Jolt", "box2d": "Box2D 2.4"}
THREADS = 2


def positive(kind):
    def number(text):
        if not 0 < kind(text) < math.inf:
            raise argparse.ArgumentTypeError(f"must be more than 0, not {text}")
        return kind(text)

    return number


def parse_options():
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", default=DEFAULT_SCENES,
                        help=f"{', '.join(DEFAULT_SCENES)} (default: all). The last is Keel against itself")
    parser.add_argument("--ticks", type=positive(int), default=300, metavar="N", help="in each round (default: 300)")
    parser.add_argument("--rounds", type=positive(int), default=3, metavar="N", help="of each engine (default: 3)")
    parser.add_argument("--scale", type=positive(float), default=1, metavar="S", help="times as many bodies")
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    for name in options.scenes:
        if name not in DEFAULT_SCENES:
            parser.error(f"there is no scene '{name}'; the scenes are {', '.join(DEFAULT_SCENES)}")
    return options


def keep_to_two_cores():
    """A CPU device would otherwise take every core, against Jolt's two threads. Box2D 2.4 has one."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
    for variable in ("POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"):
        os.environ.setdefault(variable, str(THREADS))


def run_once(program, scene, ticks):
    result = subprocess.run([program, scene, str(ticks)], stdout=subprocess.PIPE)
    if result.returncode != 0:
        sys.exit(f"{program.name} failed on {Path(scene).stem}, with status {result.returncode}")
    return json.loads(result.stdout)


def memory_at_rest(program, scene):
    """The peak with only the scene's floor and last body. The first run may compile kernels, so it is dropped."""
    bare, contents = scene.with_name("bare.json"), json.loads(scene.read_text())
    bare.write_text(json.dumps({**contents, "bodies": [contents["bodies"][0], contents["bodies"][-1]]}))
    return [run_once(program, bare, 2) for _ in range(2)][-1]["peak_memory_mb"]


def measure(name, folder, options):
    """Each engine's fastest round. Taking turns spreads the machine's noise over all of them."""
    scene, dimensions = scenes.write(name, folder, options.scale)
    programs = {engine: options.programs.resolve() / f"bench_{engine}" for engine in ENGINES[dimensions]}
    rounds = {engine: [] for engine, program in programs.items() if program.is_file()}
    if not rounds:
        sys.exit(f"no engine for {name} is built in {options.programs}")
    at_rest = {engine: memory_at_rest(programs[engine], scene) for engine in rounds}
    for number in range(1, options.rounds + 1):
        for engine, results in rounds.items():
            results.append({**run_once(programs[engine], scene, options.ticks), "rest_mb": at_rest[engine]})
            print(f"{name}, round {number}, {engine}: {results[-1]['ms_per_tick']:.2f} ms", file=sys.stderr)
    return {engine: min(results, key=lambda result: result["ms_per_tick"]) for engine, results in rounds.items()}


def measure_crowd(name, folder, options):
    """The fastest round of a crowd, and words that set it against its peer's fastest between those rounds, if built."""
    engine, yardstick = YARDSTICKS[name]
    crowd, peer = (options.programs.resolve() / f"bench_{program}" for program in (name, engine))
    scene, _ = scenes.write(yardstick, folder, options.scale)
    size = str(max(round(CROWD_SIZE * options.scale), 1))
    rounds, peers = [], []
    for number in range(1, options.rounds + 1):
        rounds.append(run_once(crowd, size, options.ticks))
        print(f"{name}, round {number}: {rounds[-1]['ms_per_tick']:.2f} ms", file=sys.stderr)
        if peer.is_file():
            peers.append(run_once(peer, scene, options.ticks)["ms_per_tick"])
    best = min(rounds, key=lambda result: result["ms_per_tick"])
    return best, f", {best['ms_per_tick'] / min(peers):.2f} of {TITLES[engine]}'s {yardstick}" if peers else ""


def npcs_row(result, against):
    return [NPCS, str(result["npcs"]), TITLES["keel"], f"{result['ms_per_tick']:.2f}", "", "",
            f"host only{against}; {result['whole_ms']:.2f} ms in all, {result['share_moving']:.0%} moving"]


def crowd_row(result, against):
    return [CROWD, str(result["characters"]), TITLES["keel"], f"{result['ms_per_tick']:.2f}", "",
            f"{result['bytes_per_character'] / 1024:.1f}",
            f"{result['joints']} joints, {result['share_fading']:.0%} fading{against}"]


def describe_quality(name, result):
    if name.startswith("pile"):
        return f"{result['out_of_bin']} out of the bin"
    return f"moved at most {result['furthest_moved']:.3f} m"


def table_rows(name, results):
    keel = results.get("keel")
    for engine, result in results.items():
        ratio = f"{keel['ms_per_tick'] / result['ms_per_tick']:.2f}" if keel and engine != "keel" else ""
        yield [name, str(result["bodies"]), TITLES[engine], f"{result['ms_per_tick']:.2f}", ratio,
               f"{1024 * (result['peak_memory_mb'] - result['rest_mb']) / result['bodies']:.1f}",
               describe_quality(name, result)]


def print_table(rows):
    head = ["Scene", "Bodies", "Engine", "ms a tick", "Keel's time / this", "KB a body", "Quality"]
    widths = [max(map(len, column)) for column in zip(head, *rows)]
    for row in (head, ["-" * width for width in widths], *rows):
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |")


def main():
    options = parse_options()
    keep_to_two_cores()
    compared = [name for name in options.scenes if name in scenes.SCENES]
    with tempfile.TemporaryDirectory(prefix="keel-bench-") as folder:
        rows = [row for name in compared for row in table_rows(name, measure(name, folder, options))]
        for name, row in ((CROWD, crowd_row), (NPCS, npcs_row)):
            if name in options.scenes:
                rows.append(row(*measure_crowd(name, folder, options)))
    if rows:
        print_table(rows)
    if RATIOS in options.scenes:
        sys.stdout.flush()
        sys.exit(subprocess.run([options.programs.resolve() / "bench_ratios"]).returncode)


if __name__ == "__main__":
    main()
