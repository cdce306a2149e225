#!/usr/bin/env python3
"""Runs dovetail-bench and spirv2dxil on a list of pipelines, and compares them with Mesa. See README.md."""

import argparse
import csv
import hashlib
import math
import re
import shlex
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import geometric_mean, median, quantiles
from typing import NamedTuple

import plot
import shapes

RUNS = 5
STAGES = {"vert": "vertex", "tesc": "tess-ctrl", "tese": "tess-eval", "geom": "geometry", "frag": "fragment"}
STAGES |= {"comp": "compute", "task": "task", "mesh": "mesh"}
STAGES |= {"rgen": "raygen", "rmiss": "miss", "rchit": "closest-hit", "rahit": "any-hit"}
STAGES |= {"rint": "intersection", "rcall": "callable"}

Table = dict[str, dict[str, float]]


class Pipeline(NamedTuple):
    name: str
    tier: str
    files: list[Path]

    def arguments(self, folder: Path | None) -> list[str]:
        words = []
        for file in self.files:
            stage = STAGES[file.name.split(".")[-2]]
            output = ["-o", f"{folder}/{self.name.replace('/', '-')}.{file.stem}"] if folder else []
            words += ["-s", stage, *output, str(file)]
        return words


class Setup(NamedTuple):
    build: Path
    pipelines: list[Pipeline]
    mesa: dict[str, float]
    mesa_cli: Path | None
    plot: Path | None
    scratch: Path

    def measure(self, mode: str, pipelines: Iterable[Pipeline] | None = None) -> Table:
        rows = (f"{p.name}\t{p.tier}\t{' '.join(map(str, p.files))}\n" for p in pipelines or self.pipelines)
        command = [str(self.build / "dovetail-bench"), mode, "."]
        output = subprocess.check_output(command, input="name\ttier\tfiles\n" + "".join(rows), text=True)
        table = csv.DictReader(output.splitlines(), delimiter="\t")
        return {row["name"]: {key: float(row[key]) for key in row if key != "name"} for row in table}

    def first_call(self, pipeline: Pipeline) -> dict[str, float]:
        return self.measure("first", [pipeline])[pipeline.name]


def describe(ratios: list[float]) -> str:
    if not ratios:
        return "no pipelines"
    return f"{geometric_mean(ratios):.2f}x geometric mean, {min(ratios):.2f}x at least, on {len(ratios)} pipelines"


def hash_microseconds_per_byte() -> float:
    """A container's digest is MD5 with other padding, and cannot be computed in parallel."""
    data = bytes(1 << 16)
    return 1e6 * min(timeit.repeat(lambda: hashlib.md5(data).digest(), number=1, repeat=50)) / len(data)


def describe_times(rows: list[dict[str, float]]) -> str:
    floor = hash_microseconds_per_byte()
    return (
        f"{len(rows)} pipelines; medians {median(row['time'] for row in rows):.0f} us,"
        f" {median(1000 * row['time'] / row['bytes'] for row in rows):.1f} ns a byte out,"
        f" {median(row['time'] / (floor * row['longest']) for row in rows):.1f}x the floor;"
        f" {geometric_mean(1000 * row['time'] / row['words'] for row in rows):.1f} ns a word in, geometric mean"
    )


def warm(setup: Setup) -> None:
    table = setup.measure("time")
    ratios = {name: setup.mesa[name] / row["time"] for name, row in table.items() if name in setup.mesa}
    for tier in ["all", *sorted({p.tier for p in setup.pipelines})]:
        names = [p.name for p in setup.pipelines if tier in ("all", p.tier) and p.name in table]
        if names:
            print(f"{tier}: {describe_times([table[name] for name in names])}")
            print(f"  against Mesa: {describe([ratios[name] for name in names if name in ratios])}")
    if len(ratios) < 2:
        return
    cuts = quantiles(ratios.values(), n=100, method="inclusive")
    print("percentiles:", ", ".join(f"{p}% {cuts[p - 1]:.1f}x" for p in (1, 10, 25, 50, 75, 90, 99)))
    for name in sorted(ratios, key=lambda name: ratios[name])[:10]:
        print(f"  {ratios[name]:5.1f}x {table[name]['time']:8.0f} us {table[name]['words']:7.0f} words  {name}")
    if setup.plot:
        setup.plot.write_text(plot.histogram(list(ratios.values())))


def first(setup: Setup) -> None:
    table = setup.measure("time")
    times = {p.name: min(setup.first_call(p)["time"] for _ in range(RUNS)) for p in setup.pipelines if p.name in table}
    slowdown = median(times[name] / table[name]["time"] for name in times)
    print(f"medians {median(times.values()):.0f} us, {slowdown:.1f}x a warm call")
    print("against Mesa when warm:", describe([setup.mesa[name] / times[name] for name in times if name in setup.mesa]))


def threads(setup: Setup) -> None:
    row = setup.measure("threads")["all"]
    print(f"2 threads against 1: {row['one'] / row['two']:.2f}x")


def compare_columns(table: Table, slow: str, fast: str) -> None:
    print(f"{fast} against {slow}: {describe([row[slow] / row[fast] for row in table.values()])}")
    for column in (slow, fast) if table else ():
        print(f"  median {column}: {median(row[column] for row in table.values()):.1f} us")


def cache(setup: Setup) -> None:
    compare_columns(setup.measure("cache"), "miss", "hit")


def specialize(setup: Setup) -> None:
    compare_columns(setup.measure("specialize"), "unknown", "known")


def memory(setup: Setup) -> None:
    table = setup.measure("time")
    for measure in ("words", "bytes"):
        _, largest = max((table[p.name][measure], p) for p in setup.pipelines if p.name in table)
        row = setup.first_call(largest)
        peaks = f"{row['resident'] / 1e6:.1f} MB resident, {row['allocated'] / 1e6:.1f} MB allocated"
        print(f"most {'SPIR-V' if measure == 'words' else 'DXIL'}: {peaks}, {largest.name}")


def compile_shape(shape: Callable[[int], str], size: int, folder: Path) -> Pipeline:
    output = folder / f"{shape.__name__}-{size}.comp.spv"
    if not output.exists():
        command = ["glslangValidator", "--quiet", "-V", "--stdin", "-S", "comp", "-o", str(output)]
        subprocess.run(command, input=shape(size), text=True, check=True)
    return Pipeline(output.name, "shape", [output])


def growth(setup: Setup) -> None:
    print(f"{'ten times the':24}{'words':>7}{'time':>7}{'memory':>7}   at the larger size")
    for shape, size in shapes.SIZES.items():
        pair = [compile_shape(shape, n, setup.scratch) for n in (size, 10 * size)]
        small, large = (setup.first_call(p) | setup.measure("time", [p])[p.name] for p in pair)
        factors = "".join(f"{large[key] / small[key]:6.1f}x" for key in ("words", "time", "allocated"))
        print(f"{shape.__name__:24}{factors}   {large['time'] / 1000:.1f} ms, {large['allocated'] / 1e6:.1f} MB")


def best_run(program: Path, arguments: list[str], emptied: Path | None = None) -> float:
    """In microseconds, process start included; infinite if the program fails. Each run finds `emptied` empty."""
    best = math.inf
    for _ in range(RUNS):
        for file in emptied.iterdir() if emptied else ():
            file.unlink()
        start = time.perf_counter()
        if subprocess.call([program, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) != 0:
            return math.inf
        best = min(best, 1e6 * (time.perf_counter() - start))
    return best


def quick_for_mesa(setup: Setup) -> list[Pipeline]:
    table = setup.measure("time")
    translated = [p for p in setup.pipelines if p.name in table]
    return [p for p in translated if not setup.mesa or setup.mesa.get(p.name, math.inf) < 10_000]


def single(setup: Setup) -> None:
    ours, ratios = [], []
    for pipeline in quick_for_mesa(setup):
        arguments = ["-m", "7", "-x", "7", *pipeline.arguments(setup.scratch)]
        ours.append(best_run(setup.build / "spirv2dxil", arguments))
        theirs = best_run(setup.mesa_cli, arguments) if setup.mesa_cli else math.inf
        if math.isfinite(ours[-1] + theirs):
            ratios.append(theirs / ours[-1])
    print(f"median {median(ours):.0f} us a run")
    if ratios:
        print(f"against Mesa's program: {median(ratios):.2f}x median, {describe(ratios)}")


def batch(setup: Setup) -> None:
    pipelines = quick_for_mesa(setup)
    mesa = sum(setup.mesa.get(p.name, 0) for p in pipelines)
    outputs = setup.scratch / "batch"
    outputs.mkdir(exist_ok=True)
    for label, folder, emptied in (
        ("no outputs", None, None),
        ("outputs up to date", outputs, None),
        ("new outputs", outputs, outputs),
    ):
        file = setup.scratch / "batch.txt"
        file.write_text("".join(shlex.join(p.arguments(folder)) + "\n" for p in pipelines))
        total = best_run(setup.build / "spirv2dxil", ["--batch", str(file), "-j", "1"], emptied)
        if math.isinf(total):
            sys.exit("the batch failed")
        against = f", {mesa / total:.2f}x Mesa in process" if mesa else ""
        print(f"{label}: {total / 1000:.1f} ms for {len(pipelines)} pipelines{against}")


MODES = {mode.__name__: mode for mode in (warm, first, threads, cache, specialize, memory, growth, single, batch)}


def read_list(file: Path, root: Path, match: str) -> list[Pipeline]:
    rows = csv.DictReader(file.read_text().splitlines(), delimiter="\t")
    pipelines = (Pipeline(row["name"], row["tier"], [root / f for f in row["files"].split()]) for row in rows)
    return [pipeline for pipeline in pipelines if re.search(match, pipeline.name)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modes", nargs="+", choices=[*MODES, "all"])
    parser.add_argument("--build", type=Path, default=Path("build"), help="a release build")
    parser.add_argument("--list", type=Path, help="the pipelines; by default, the samples of the build")
    parser.add_argument("--root", type=Path, help="the folder that the list's paths start from; by default, its own")
    parser.add_argument("--match", default="", help="only pipelines whose name matches this regular expression")
    parser.add_argument("--mesa", type=Path, help="lines of a pipeline's name and Mesa's microseconds")
    parser.add_argument("--mesa-cli", type=Path, help="Mesa's spirv2dxil")
    parser.add_argument("--plot", type=Path, help="where `warm` draws its ratios, as SVG")
    parser.add_argument("--keep", type=Path, help="a folder for generated shaders and outputs, which later runs reuse")
    args = parser.parse_args()

    file = args.list or args.build / "samples" / "pipelines.tsv"
    pipelines = read_list(file, args.root or file.parent, args.match)
    if not pipelines:
        sys.exit(f"no pipeline of {file} matches")
    mesa = {name: float(us) for name, us in map(str.split, args.mesa.read_text().splitlines())} if args.mesa else {}
    with tempfile.TemporaryDirectory() as temporary:
        setup = Setup(args.build.resolve(), pipelines, mesa, args.mesa_cli, args.plot, args.keep or Path(temporary))
        setup.scratch.mkdir(parents=True, exist_ok=True)
        for name in MODES if "all" in args.modes else args.modes:
            print(f"== {name}", flush=True)
            MODES[name](setup)


if __name__ == "__main__":
    main()
