"""Keel against other engines. To add a comparison, write a function that returns its two sides, and list it below."""

from collections import namedtuple
from functools import partial

import scenes
from runner import PEERS, TITLES, print_table

# `quality` describes a job's result, other than its time.
Side = namedtuple("Side", "title job quality")


def scene_side(bench, engine, name):
    job = bench.scene_job(engine, name)

    def quality(result):
        kept = f"{result['lost']} lost"
        if name.startswith("pyramids"):
            kept = f"moved at most {1000 * result['furthest_moved']:.1f} mm"
        elif name.startswith("world"):
            kept += f", loaded in {result['loading_seconds']:.1f} s, slowest tick {result['slowest_ms']:.1f} ms"
        elif result["joints"]:
            kept += (f", {result['joints']:,} joints open by {1000 * result['mean_gap']:.2f} mm on average and "
                     f"{1000 * result['widest_gap']:.0f} mm at most")
        return (f"{result['bodies']:,} bodies, {kept}; peak {result['peak_memory_mb']:.0f} MB, "
                f"{bench.kilobytes_per_body(job, result):.2f} KB a body")

    return Side(TITLES[engine], job, quality)


def reference_side(bench, engine, name):
    """A peer's time on one of the scenes, as a reference for work that no peer does."""
    return Side(f"{TITLES[engine]} on {name}", bench.scene_job(engine, name), lambda result: "")


def scene(name, bench):
    return [scene_side(bench, engine, name) for engine in ("keel", PEERS[bench.scene(name)[1]])]


def crowd(bench):
    def quality(result):
        return (f"{result['characters']:,} characters of {result['joints']} joints, {result['share_fading']:.0%} "
                f"fading; {result['bytes_per_character'] / 1024:.1f} KB each")

    job = bench.job("skeletal_animation", bench.scaled(10000), bench.options.ticks)
    return Side("Keel", job, quality), reference_side(bench, "jolt", "pyramids3d")


def movers(timed, bench):
    def quality(result):
        return (f"{result['characters']:,} characters at {result['mean_speed']:.2f} m/s, "
                f"{result['share_grounded']:.0%} grounded, {result['fallen']} fallen")

    arguments = timed, bench.scaled(1000), bench.options.ticks
    return [Side(TITLES[engine], bench.job(f"{engine}_movers", *arguments), quality) for engine in ("keel", "jolt")]


def npcs(bench):
    def quality(result):
        return f"{result['npcs']:,} NPCs, {result['share_moving']:.0%} moving; {result['whole_ms']:.2f} ms in all"

    job = bench.job("npcs", bench.scaled(10000), bench.options.ticks)
    return Side("Keel's host thread", job, quality), reference_side(bench, "box2d", "pyramids2d")


COMPARISONS = {**{name: partial(scene, name) for name in scenes.SCENES}, "crowd": crowd, "npcs": npcs,
               "movers": partial(movers, "moves"), "movers_tick": partial(movers, "whole")}


def run(bench, names):
    comparisons = {name: COMPARISONS[name](bench) for name in names}
    results = bench.best(side.job for sides in comparisons.values() for side in sides)
    rows = []
    for name, (keel, peer) in comparisons.items():
        for side in (side for side in (keel, peer) if side.job):
            time = results[side.job]["ms_per_tick"]
            ratio = f"{time / results[peer.job]['ms_per_tick']:.3f}" if side is keel and peer.job else ""
            rows.append([name, side.title, f"{time:.2f}", ratio, side.quality(results[side.job])])
    print_table("Against the peers", ["Benchmark", "Engine", "ms a tick", "Share of the peer's", "Quality"], rows)
