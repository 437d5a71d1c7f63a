"""Compiles Keel's programs for Intel, AMD and NVIDIA GPUs, and prints each kernel's registers and scratch memory.

It needs no GPU. Intel's compiler is its driver's own. AMD's is the LLVM back end that its driver uses, with ROCm's
libraries. For NVIDIA, LLVM stands in for the driver's front end, and NVIDIA's ptxas assembles its PTX.
"""

import argparse
import hashlib
import inspect
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

from check_kernels import flatten, is_program

# As src/compute/program.c builds for a GPU.
OPTIONS = "-cl-std=CL1.2 -cl-kernel-arg-info -cl-denorms-are-zero -w -DLANES=1 -DGROUP_SIZE=64 -DCPU_DEVICE=0".split()
CLANG = "clang-19 -x cl -O3 -S".split()
SECONDS = 1800

# For each kernel, its registers and the bytes of scratch memory that one work-item takes.
Usage = dict[str, tuple[int, int]]


class CompileError(Exception):
    pass


def run(folder: Path, *command: str) -> str:
    try:
        result = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                                errors="replace", timeout=SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CompileError(error) from error
    if result.returncode != 0:
        raise CompileError(f"{command[0]} ended with status {result.returncode}\n{result.stdout[-4000:]}")
    return result.stdout


def number(pattern: str, text: str) -> int:
    found = re.search(pattern + r"(\d+)", text)
    if not found:
        raise CompileError(f"the compiler's report lacks '{pattern}'")
    return int(found[1])


def compile_intel(folder: Path, chip: str, options: list[str]) -> Usage:
    """The work-items of a thread share its registers, of 32 bytes each, and most of its scratch memory."""
    run(folder, "ocloc", "compile", "-file", "program.cl", "-device", chip, "--format", "zebin", "-output", "program",
        "-output_no_suffix", "-options", " ".join(options))
    # The binary describes its kernels in YAML.
    report = (folder / "program").read_text(errors="replace").partition("\nkernels:")[2]
    usage = {}
    for kernel in re.split(r"\n\w", report)[0].split("\n  - name:")[1:]:
        width = number("simd_size: +", kernel)
        buffers = kernel.partition("per_thread_memory_buffers:")[2].split("- type:")[1:]
        scratch = sum(number("size: +", buffer) // (1 if "is_simt_thread" in buffer else width) for buffer in buffers)
        usage[kernel.split()[0]] = 8 * number("grf_count: +", kernel) // width, scratch
    usage.pop("Intel_Symbol_Table_Void_Program", None)  # it holds the functions that kernels call
    return usage


def compile_amd(folder: Path, chip: str, options: list[str]) -> Usage:
    run(folder, *CLANG, *options, "-target", "amdgcn-amd-amdhsa", f"-mcpu={chip}",
        f"--rocm-device-lib-path={os.environ['ROCM_DEVICE_LIBS']}", "program.cl")
    kernels = (folder / "program.s").read_text().split(".amdhsa_kernel ")[1:]
    return {kernel.split()[0]: (number("; NumVgprs: ", kernel), number("; ScratchSize: ", kernel))
            for kernel in kernels}


def compile_nvidia(folder: Path, chip: str, options: list[str]) -> Usage:
    internal = ["-target-feature", "+ptx78", "-mlink-builtin-bitcode", "/usr/lib/clc/nvptx64--nvidiacl.bc"]
    run(folder, *CLANG, *options, "-target", "nvptx64-nvidia-nvcl", f"-march={chip}", "-nocudalib",
        *(word for option in internal for word in ("-Xclang", option)), "program.cl", "-o", "program.ptx")
    kernels = run(folder, "ptxas", "-v", f"-arch={chip}", "program.ptx").split("Compiling entry function '")[1:]
    return {kernel.split("'")[0]: (number("Used ", kernel), int(re.findall(r"(\d+) bytes stack frame", kernel)[0]))
            for kernel in kernels}


class Target(NamedTuple):
    vendor: str
    chip: str
    compile: Callable[[Path, str, list[str]], Usage]


TARGETS = [Target("intel", "tgllp", compile_intel), Target("intel", "dg2-g10", compile_intel),
           Target("amd", "gfx1030", compile_amd), Target("nvidia", "sm_86", compile_nvidia)]


class Program(NamedTuple):
    name: str
    dimensions: str  # "2d", "3d", or "" if one build serves both
    source: str

    def __str__(self) -> str:
        return f"{self.name} {self.dimensions}".strip()


def programs() -> Iterator[Program]:
    for path in filter(is_program, sorted(Path("kernels").rglob("*.cl"))):
        source = "\n".join(flatten(path, set())) + "\n"
        for dimensions in ("3d", "2d") if re.search(r"\bDIMENSIONS\b", source) else ("",):
            yield Program(path.stem, dimensions, source)


@cache
def tools_identity(vendor: str) -> str:
    commands = {"intel": ["dpkg-query --show libigc1"], "amd": ["clang-19 --version"],
                "nvidia": ["clang-19 --version", "ptxas --version"]}
    return "".join(run(Path(), *command.split()) for command in commands[vendor])


def usage_of(program: Program, target: Target, results: Path) -> Usage:
    options = OPTIONS + ([f"-DDIMENSIONS={program.dimensions[0]}"] if program.dimensions else [])
    method = inspect.getsource(target.compile), CLANG, tools_identity(target.vendor)
    key = repr((program.source, options, target.chip, method))
    entry = results / hashlib.sha256(key.encode()).hexdigest()
    if not entry.is_file():
        with tempfile.TemporaryDirectory(dir=results) as name:
            folder = Path(name)
            (folder / "program.cl").write_text(program.source, encoding="utf-8")
            usage = target.compile(folder, target.chip, options)
            if not usage:
                raise CompileError("the compiler reported no kernels")
            (folder / "usage").write_text(json.dumps(usage))
            (folder / "usage").replace(entry)
    return {kernel: (registers, scratch) for kernel, (registers, scratch) in json.loads(entry.read_text()).items()}


def print_table(program: Program, usages: dict[Target, Usage]) -> None:
    print(f"\n{str(program):32}" + "".join(f"{f'{target.vendor} {target.chip}':>16}" for target in usages))
    for kernel in sorted(set().union(*usages.values())):
        cells = ("{:>9},{:>6}".format(*usage.get(kernel, "--")) for usage in usages.values())
        print(f"  {kernel:30}" + "".join(cells), flush=True)


def main() -> int:
    every = list(programs())
    names = sorted({program.name for program in every})
    hardware = list(dict.fromkeys(word for target in TARGETS for word in target[:2]))
    parser = argparse.ArgumentParser(prog=".ci/run gpu_compilers", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD",
                        help=f"only these programs ({', '.join(names)}), GPUs ({', '.join(hardware)}), or 2d or 3d")
    parser.add_argument("--results", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    words = set(options.words)
    for word in words - {*names, *hardware, "2d", "3d"}:
        parser.error(f"'{word}' is none of {', '.join([*names, *hardware])}, 2d or 3d")
    chosen = [program for program in every if program.name in (words & set(names) or names)
              and program.dimensions in {"", *(words & {"2d", "3d"} or {"2d", "3d"})}]
    targets = [target for target in TARGETS if set(target[:2]) & (words & set(hardware) or set(hardware))]
    options.results.mkdir(parents=True, exist_ok=True)

    print("Each cell has a work-item's registers, and then its bytes of scratch memory")
    failures = []
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [{target: pool.submit(usage_of, program, target, options.results) for target in targets}
                for program in chosen]
        for program, futures in zip(chosen, jobs):
            usages: dict[Target, Usage] = {}
            for target, future in futures.items():
                try:
                    usages[target] = future.result()
                except CompileError as error:
                    usages[target] = {}
                    failures.append(f"{program} fails for {target.vendor} {target.chip}: {error}")
            print_table(program, usages)
    for failure in failures:
        print(f"\n{failure}", file=sys.stderr)
    print(f"\n{len(chosen) * len(targets) - len(failures)} of {len(chosen) * len(targets)} builds pass")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
