"""Runs the benchmark's programs in turns, and keeps the fastest round of each."""

import json
import os
import subprocess
import sys
from pathlib import Path

import scenes

THREADS = 2
SETTLING_TICKS = 10
TITLES = {"keel": "Keel", "jolt": "Jolt 5.5", "box2d": "Box2D 2.4"}
PEERS = {3: "jolt", 2: "box2d"}


def keep_to_two_cores():
    """A CPU device would otherwise take every core, against Jolt's two threads. Box2D 2.4 has one."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
    for variable in ("POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"):
        os.environ.setdefault(variable, str(THREADS))


def output_of(job, **variables):
    result = subprocess.run(job, stdout=subprocess.PIPE, text=True, env={**os.environ, **variables})
    if result.returncode != 0:
        sys.exit(f"{' '.join(job)} failed with status {result.returncode}")
    return result.stdout


def print_table(title, head, rows):
    widths = [max(map(len, column)) for column in zip(head, *rows)]
    print(f"\n{title}\n")
    for row in (head, ["-" * width for width in widths], *rows):
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |", flush=True)


class Bench:
    """A job is a command that prints one JSON object with an `ms_per_tick`, or None if its program is not built."""

    def __init__(self, options, folder):
        self.options, self.folder = options, Path(folder)
        self.programs = options.programs.resolve()
        self.written = {}

    def job(self, name, *arguments):
        program = self.programs / f"bench_{name}"
        return (str(program), *map(str, arguments)) if program.is_file() else None

    def sim_job(self, scene, *flags):
        return (str(self.programs.parents[1] / "keel"), "sim", str(scene), "--ticks", str(self.options.ticks), *flags)

    def scaled(self, count):
        return max(round(count * self.options.scale), 1)

    def scene(self, name, times=1):
        """Its path and its number of dimensions."""
        if (name, times) not in self.written:
            folder = self.folder / f"times{times}"
            folder.mkdir(exist_ok=True)
            self.written[name, times] = scenes.write(name, folder, self.options.scale * times)
        return self.written[name, times]

    def scene_job(self, engine, name, times=1):
        """A large world's first ticks count as its loading."""
        untimed = [SETTLING_TICKS] if name.startswith("world") else []
        return self.job(engine, self.scene(name, times)[0], self.options.ticks, *untimed)

    def best(self, jobs):
        """Each job's fastest round. Taking turns spreads the machine's noise over all of them."""
        rounds = {job: [] for job in jobs if job}
        for number in range(1, self.options.rounds + 1):
            for job, results in rounds.items():
                results.append(json.loads(output_of(job)))
                words = " ".join(Path(word).stem for word in job)
                print(f"round {number}, {words}: {results[-1]['ms_per_tick']:.2f} ms", file=sys.stderr)
        return {job: min(results, key=lambda result: result["ms_per_tick"]) for job, results in rounds.items()}

    def kilobytes_per_body(self, job, result):
        """Peak memory for each body, beyond that of a scene with only the floor and the last body."""
        program, scene = job[:2]
        bare, contents = self.folder / "bare.json", json.loads(Path(scene).read_text())
        bodies = contents["bodies"]
        bare.write_text(json.dumps({**contents, "bodies": [bodies[0], bodies[-1]], "joints": []}))
        baseline = json.loads(output_of((program, str(bare), "2")))["peak_memory_mb"]
        return 1024 * (result["peak_memory_mb"] - baseline) / result["bodies"]
