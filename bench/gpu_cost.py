#!/usr/bin/env python3
"""What a translator's DXIL costs in AMD's compiler, against the same pipeline on native Vulkan. See README.md."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from bench import Pipeline, read_list


class Cost(NamedTuple):
    instructions: int
    cycles: int
    registers: int
    scratch: int


def run(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=True).stdout


def cost_of(modules: list[Path], args: argparse.Namespace) -> Cost:
    return Cost(*map(int, run(args.build / "dovetail-amd-stats", *modules).split()))


def measure(pipeline: Pipeline, args: argparse.Namespace) -> tuple[Cost, Cost] | None:
    """The native cost and the translator's, or None if a tool refuses the pipeline."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = pipeline.arguments(Path(folder))
        containers = [arguments[at + 1] for at, word in enumerate(arguments) if word == "-o"]
        try:
            run(args.translator or args.build / "spirv2dxil", *shlex.split(args.flags), *arguments)
            for container in containers:
                run(args.dxil_spirv, container, "--ssbo-uav", "--ssbo-srv", "--output", f"{container}.spv")
            return cost_of(pipeline.files, args), cost_of([Path(f"{name}.spv") for name in containers], args)
        except subprocess.CalledProcessError as error:
            print(f"{pipeline.name}: {Path(error.cmd[0]).name} failed", file=sys.stderr)
            return None


def report(costs: dict[str, tuple[Cost, Cost]]) -> None:
    for figure in ("instructions", "cycles", "registers"):
        ratios = [getattr(ours, figure) / getattr(native, figure) for native, ours in costs.values()]
        print(f"{figure}: {geometric_mean(ratios):.3f} of native, geometric mean; worst {max(ratios):.2f}")
    print(
        f"scratch where native has none: {sum(ours.scratch > 0 == native.scratch for native, ours in costs.values())}"
    )
    cycles = {name: ours.cycles / native.cycles for name, (native, ours) in costs.items()}
    for name in sorted(cycles, key=lambda name: -cycles[name])[:10]:
        print(f"  {cycles[name]:.2f} {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--list", type=Path, required=True, help="the pipelines")
    parser.add_argument("--root", type=Path, help="the folder that the list's paths start from; by default, its own")
    parser.add_argument("--match", default="", help="only pipelines whose name matches this regular expression")
    parser.add_argument("--dxil-spirv", default="dxil-spirv", help="the converter's program")
    parser.add_argument("--translator", type=Path, help="another spirv2dxil, such as Mesa's")
    parser.add_argument("--flags", default="-m 7 -x 7 --zero-based-ids")
    args = parser.parse_args()

    def stages(pipeline: Pipeline) -> list[str]:
        return [file.name.split(".")[-2] for file in pipeline.files]

    listed = read_list(args.list, args.root or args.list.parent, args.match)
    pipelines = [pipeline for pipeline in listed if stages(pipeline) in (["vert", "frag"], ["comp"])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        measured = pool.map(lambda pipeline: measure(pipeline, args), pipelines)
        costs = {pipeline.name: pair for pipeline, pair in zip(pipelines, measured, strict=True) if pair}
    if not costs:
        sys.exit("no pipeline could be measured")
    print(f"{len(costs)} of {len(pipelines)} pipelines")
    report(costs)


if __name__ == "__main__":
    main()
