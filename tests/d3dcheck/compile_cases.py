"""Compiles every case into FOLDER, and lists the pipelines in FOLDER/pipelines.tsv, for the fuzzers and C clients."""

import argparse
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from run_cases import library_sources, sources, target_environment
from steps import INCLUDES, Cache, CaseError


def compile_case(case: Path, cache: Cache) -> dict[str, list[Path]]:
    """The modules of each form. spirv-opt brings phis and other shapes that glslang does not write."""
    environment = target_environment(case)
    shaders = list(sources(case).values())
    forms = {"plain": [cache.compile(source, environment, "plain") for source in shaders]}
    if libraries := library_sources(case):
        forms["with-libraries"] = forms["plain"] + [cache.compile(one, environment, "plain") for one in libraries]
    with suppress(CaseError):  # Old versions of spirv-opt crash on some modern shaders.
        forms["optimised"] = [cache.compile(source, environment, "optimised") for source in shaders]
    return forms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder of compiled modules to share (default: FOLDER/cache)")
    args = parser.parse_args()
    cache = Cache(args.cache or args.folder / "cache")
    for folder in (args.folder, cache.folder):
        folder.mkdir(parents=True, exist_ok=True)

    cases = sorted(case for case in INCLUDES.parent.glob("*/*") if case.is_dir() and sources(case))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        compiled = list(pool.map(lambda case: compile_case(case, cache), cases))
    rows = ["name\ttier\tfiles\n"]
    for case, forms in zip(cases, compiled, strict=True):
        for form, modules in forms.items():
            name = f"{case.parent.name}-{case.name}-{form}"
            files = [f"{name}-{index}.spv" for index in range(len(modules))]
            for module, file in zip(modules, files, strict=True):
                shutil.copyfile(module, args.folder / file)
            rows.append(f"{name}\t{form}\t{' '.join(files)}\n")
    (args.folder / "pipelines.tsv").write_text("".join(rows))


if __name__ == "__main__":
    main()
