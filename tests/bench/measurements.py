"""Measurements of Keel besides the comparisons. Each prints its own table."""

import json
import os
import re
import shutil
from unittest import mock

import chart
import rooms
import scenes
from runner import PEERS, SETTLING_TICKS, TITLES, output_of, print_table

SIZES = [1, 10, 100, 1000, 10000, 100000]


def stages(bench):
    jobs = {name: bench.sim_job(bench.scene(name)[0], "--profile") for name in scenes.SCENES}
    results = bench.best(jobs.values())
    times = {name: results[job]["stage_ms"] for name, job in jobs.items()}
    head = list(dict.fromkeys(stage for time in times.values() for stage in time))
    rows = [[name, *(f"{time.get(stage, 0):.2f}" for stage in head)] for name, time in times.items()]
    print_table("Milliseconds by stage, with a wait after each", ["Scene", *head], rows)


def small(bench):
    jobs = {f"{dimensions}D": bench.sim_job(scenes.write_small(bench.folder, dimensions)) for dimensions in (3, 2)}
    results = bench.best(jobs.values())
    print_table("100 awake bodies and a running character", ["World", "ms a tick"],
                [[name, f"{results[job]['ms_per_tick']:.2f}"] for name, job in jobs.items()])


def ratios(bench):
    print("\n" + output_of(bench.job("ratios")), end="", flush=True)


def particles(bench):
    results = json.loads(output_of(bench.job("particles", bench.scaled(100000), bench.options.ticks)))
    print_table("Particles from 100 emitters", ["Preset", "Alive", "ms a tick", "With a snapshot"],
                [[result["name"], f"{result['alive']:,}", f"{result['ms_per_tick']:.2f}",
                  f"{result['with_snapshot']:.2f}"] for result in results])


def costs(bench):
    print("\n" + output_of(bench.job("costs")), end="", flush=True)


def drawing(bench):
    """At the quality of a window drawn by software. On a GPU the room's rate is that GPU's."""
    count, model = bench.scaled(200000), rooms.write_block(bench.folder)
    fields = {"100 static boxes": [100], f"{count:,} static boxes": [count], f"{count:,} props": [count, model]}
    jobs = {name: bench.job("drawing", "still", *words) for name, words in fields.items()}
    path = rooms.write_torch_lit(bench.folder)
    room = path and bench.job("drawing", "scene", path)
    with mock.patch.dict(os.environ, KEEL_QUALITY="low"):
        results = bench.best([*jobs.values(), room])
    rows = [[name, f"{results[job]['cpu_ms']:.2f}", f"{results[job]['ms_per_tick']:.2f}",
             *(f"{results[job][key]:,}" for key in ("instances", "draws", "uploaded_bytes"))]
            for name, job in jobs.items()]
    print_table("The host's share of a frame",
                ["World", "ms of CPU", "ms with waits", "Instances drawn", "Draws", "Bytes uploaded"], rows)
    if room:
        print(f"\nA torch-lit room at 960x540: {1000 / results[room]['ms_per_tick']:.1f} frames a second,",
              f"and {results[room]['cpu_ms']:.0f} ms of CPU a frame")
    else:
        print(f"\nThe torch-lit room is skipped: it needs {rooms.KIT} in the folder that KEEL_SAMPLES names")


def growth(bench):
    jobs = {name: [bench.scene_job("keel", name, times) for times in (1, 10)] for name in scenes.STACKS_AND_PILES}
    results = bench.best(job for pair in jobs.values() for job in pair)
    rows = []
    for name, pair in jobs.items():
        few, many = (results[job] for job in pair)
        memory = [bench.kilobytes_per_body(job, results[job]) * results[job]["bodies"] for job in pair]
        rows.append([name, f"{many['bodies']:,}", f"{many['ms_per_tick']:.1f}",
                     f"{many['ms_per_tick'] / few['ms_per_tick']:.1f}", f"{memory[1] / max(memory[0], 1):.1f}"])
    print_table("Ten times the bodies", ["Scene", "Bodies", "ms a tick", "Times the time", "Times the memory"], rows)


def sizes(bench):
    """Pyramids stand still, so the largest need few ticks."""
    counts = sorted({bench.scaled(count) for count in SIZES})
    jobs = {}
    for dimensions, peer in PEERS.items():
        paths = [scenes.write_boxes(bench.folder, dimensions, count) for count in counts]
        for engine in ("keel", peer):
            jobs[f"{dimensions}D", TITLES[engine]] = [
                bench.job(engine, path, min(bench.options.ticks, max(1000000 // count, 1)), SETTLING_TICKS)
                for path, count in zip(paths, counts)]
    results = bench.best(job for line in jobs.values() for job in line)
    lines = {key: [results[job]["ms_per_tick"] for job in line] for key, line in jobs.items() if line[0]}
    print_table("Milliseconds a tick, by the number of stacked boxes", ["Boxes", *map(" ".join, lines)],
                [[f"{count:,}", *(f"{times[i]:.3g}" if times[i] < 100 else f"{times[i]:.0f}"
                                  for times in lines.values())] for i, count in enumerate(counts)])
    bench.options.chart.write_text(chart.draw(counts, lines))
    print(f"\nThe chart is {bench.options.chart}")


def million(bench):
    result = json.loads(output_of(bench.job("stacks", bench.scaled(1000000), min(bench.options.ticks, 20))))
    print_table("Stacked 3D boxes, added in one call",
                ["Bodies", "Seconds to add", "Seconds for the first ticks", "ms a tick", "Peak MB"],
                [[f"{result['bodies']:,}", f"{result['adding_seconds']:.1f}", f"{result['settling_seconds']:.1f}",
                  f"{result['ms_per_tick']:.0f}", f"{result['peak_memory_mb']:.0f}"]])


def global_bytes(job):
    """What kernels load and store, as Oclgrind counts it. It cannot run them optimised."""
    counts = output_of(("oclgrind", "--inst-counts", *job), KEEL_LANES="1", KEEL_DEVICE="",
                       OCLGRIND_BUILD_OPTIONS="-Dalways_inline=noinline -cl-opt-disable")
    return sum(int(re.sub(r"\D", "", size)) for size in re.findall(r"(?:load|store) global \((.*?) bytes", counts))


def traffic(bench):
    rows = []
    for count in map(bench.scaled, (110, 5500, 110000)):
        result = json.loads(output_of(bench.job("stacks", count, 2), KEEL_LANES="1"))
        rows.append([f"{count:,}", *(f"{result[key]:,.0f}" for key in ("launches", "bytes_sent", "bytes_read"))])
    print_table("A tick of stacked 3D boxes, with one lane",
                ["Bodies", "Launches", "Bytes sent", "Bytes read"], rows)
    if shutil.which("oclgrind"):
        once, twice = (global_bytes(bench.job("stacks", 55, ticks)) for ticks in (1, 2))
        print(f"\nKernels load and store {(twice - once) / 55 / 1024:.0f} KB a body in a tick of 55, before any cache")


QUICK = {measure.__name__: measure for measure in (stages, small, ratios, particles, drawing)}
LONG = {measure.__name__: measure for measure in (sizes, growth, million, traffic, costs)}
