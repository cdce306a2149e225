"""Prepares cases for the self-test. It takes the arguments of run-cases, and writes into the folder of --keep."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from run_cases import Case, choose_cases, parse_arguments, prepare_cache, sources
from steps import TIMEOUT_SECONDS, CaseError, Command

# lavapipe's subgroups have a lane for each 32 bits of this width.
VECTOR_BITS = [128, 256, 512]


def portable(command: Command, out: Path) -> list[str]:
    """The arguments as the self-test gives them from within `out`, which gets each file that they name."""
    arguments = []
    for word in command[1:]:
        path = Path(word)
        if path.is_absolute() and path.parent != out:
            shutil.copyfile(path, out / path.name)
        arguments.append(path.name if path.is_absolute() else str(word))
    return arguments


def record(command: Command, bits: int) -> str:
    environment = {**os.environ, "LP_NATIVE_VECTOR_WIDTH": str(bits)}
    done = subprocess.run(
        command, capture_output=True, text=True, env=environment, timeout=TIMEOUT_SECONDS, check=False
    )
    if done.returncode != 0:
        raise CaseError(f"lavapipe gives no results with {bits // 32} lanes", done.stdout + done.stderr)
    return "".join(done.stdout.splitlines(keepends=True)[1:-1])


def record_each_size(command: Command) -> dict[str, str]:
    """A case need not suit every size of subgroup."""
    results = {}
    for bits in VECTOR_BITS:
        try:
            results[str(bits // 32)] = record(command, bits)
        except CaseError:
            if bits == 256:
                raise
    is_alike = len(results) == len(VECTOR_BITS) and len(set(results.values())) == 1
    return {"any": results["8"]} if is_alike else results


def prepare(case: Case) -> None:
    case.out.mkdir(parents=True)
    shaders = [case.compile(suffix, source) for suffix, source in sources(case.folder).items()]
    if not case.libraries():
        shaders = [replace(shader, reference=shader.spirv) for shader in shaders]
    case.translate(shaders)
    translator = [*case.translator_command(shaders), "--quiet", "--root-signature", case.out / "root-signature.bin"]
    # The checker's heap has one view of each resource.
    translator += ["--read-only-as-uav"] if "--bindless" in translator else []
    description = {
        "translator": portable(translator, case.out),
        "checker": portable(case.checker_command(shaders, *case.reflected_arguments()), case.out),
        "not_run": case.text("not-run"),
    }
    results = {}
    if not case.text("not-run"):
        reference = case.checker_command(shaders, "--reference-only", "--print-results")
        text = "".join(source.read_text() for source in sources(case.folder).values()).lower()
        has_subgroups = "subgroup" in text or "groupnonuniform" in text
        results = record_each_size(reference) if has_subgroups else {"any": record(reference, 256)}
    for lanes, words in results.items():
        (case.out / f"expected-{lanes}.txt").write_text(words)
    expected = {lanes: f"expected-{lanes}.txt" for lanes in results}
    (case.out / "case.json").write_text(json.dumps({**description, "expected": expected}, indent=2) + "\n")
    for translated in [*case.out.glob("*.dxil"), case.reflection]:
        translated.unlink(missing_ok=True)


def main() -> int:
    os.environ.pop("DXIL_LIBRARY", None)
    args = parse_arguments()
    prepare_cache(args)
    args.validate_only = True  # Lifts vkd3d's limits.

    def attempt(folder: Path) -> bool:
        case = Case(folder, args.keep.resolve() / folder.name, args)
        try:
            if not case.refusal:
                prepare(case)
        except CaseError as error:
            print(f"{folder.name}: {error}\n{error.output}", file=sys.stderr)
            return False
        return True

    with ThreadPoolExecutor(args.jobs) as pool:
        return 0 if all(list(pool.map(attempt, choose_cases(args)))) else 1


if __name__ == "__main__":
    sys.exit(main())
