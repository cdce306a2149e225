#!/usr/bin/env python3
"""Stands in for spirv2dxil ($SPIRV2DXIL) in run-cases: bakes with every bit of each constant wrong, then patches."""

import json
import os
import string
import subprocess
import sys
import tempfile
from pathlib import Path


def translate(*arguments: str) -> None:
    if status := subprocess.run([os.environ["SPIRV2DXIL"], "-q", *arguments], check=False).returncode:
        sys.exit(status)


def spec_flags(values: dict[int, str]) -> list[str]:
    return [word for number, value in values.items() for word in ("--spec", f"{number}={value}")]


def main() -> None:
    arguments = ["--patchable", *sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder:
        reflection = Path(folder, "reflection.json")
        translate(*arguments, "--reflect", str(reflection))
        pipelines = json.loads(reflection.read_text())["pipelines"]
    shaders = [shader for pipeline in pipelines for shader in pipeline["shaders"]]
    constants = [each for shader in shaders for each in shader.get("baked_constants", [])]
    right: dict[int, str] = {}
    wrong: dict[int, str] = {}
    for constant in constants:
        number, value = constant["id"], int(constant["value"], 16)
        if any(other["id"] == number and (other["fixed"] or other != constant) for other in constants):
            continue
        if constant["type"] == "bool":
            right[number], wrong[number] = str(value), str(1 - value)
        else:
            bits = int(constant["type"].lstrip(string.ascii_lowercase))
            right[number], wrong[number] = hex(value), hex(~value % (1 << bits))
    translate(*arguments, *spec_flags(wrong))
    outputs = [path for option, path in zip(arguments, arguments[1:], strict=False) if option == "-o"]
    for path in outputs:
        Path(path).rename(f"{path}.baked")
    validation = ["-v"] if "-v" in arguments else []
    translate(*validation, *spec_flags(right), *(word for path in outputs for word in ("-o", path, f"{path}.baked")))


if __name__ == "__main__":
    main()
