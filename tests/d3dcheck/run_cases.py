"""Translates each case in CASES_DIR and compares the DXIL's results with the SPIR-V's. See README.md."""

import argparse
import json
import os
import shlex
import shutil
import struct
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from steps import INCLUDES, Cache, CaseError, Command, digest, run, start

STAGES = {
    "vert": "vertex",
    "tesc": "tess-ctrl",
    "tese": "tess-eval",
    "geom": "geometry",
    "task": "task",
    "mesh": "mesh",
    "frag": "fragment",
    "comp": "compute",
}
RAY_STAGES = {
    "rgen": "raygen",
    "rmiss": "miss",
    "rchit": "closest-hit",
    "rahit": "any-hit",
    "rint": "intersection",
    "rcall": "callable",
}
TOOLS = ["glslangValidator", "spirv-as", "spirv-link", "spirv-opt", "spirv-val", "llvm-dis-14"]
VKD3D_LIMITS = {"-m": "5", "-x": "7"}
SKIPPED = 77


@dataclass(frozen=True)
class Shader:
    stage: str
    spirv: Path
    reference: Path  # What Vulkan runs: `spirv`, linked with the case's library if it has one.
    plain: Path
    dxil: Path


def sources(folder: Path) -> dict[str, Path]:
    names = ((suffix, folder / f"shader.{suffix}{end}") for suffix in STAGES for end in ("", ".spvasm"))
    numbered = {path.name.removesuffix(".spvasm"): path for path in sorted(folder.glob("[0-9].r*"))}
    return {suffix: path for suffix, path in names if path.exists()} | numbered


def library_sources(folder: Path) -> list[Path]:
    return sorted(folder.glob("library*.spvasm"))


def traces_rays(folder: Path) -> bool:
    return any(folder.glob("[0-9].r*"))


def target_environment(folder: Path) -> str:
    if (named := folder / "target-env").exists():
        return named.read_text().strip()
    return "vulkan1.2" if traces_rays(folder) else "vulkan1.1"


def bitcode(container: bytes) -> bytes:
    (count,) = struct.unpack_from("<I", container, 28)
    for part in struct.unpack_from(f"<{count}I", container, 32):
        if container[part : part + 4] == b"DXIL":
            offset, size = struct.unpack_from("<II", container, part + 24)
            return container[part + 16 + offset :][:size]
    raise CaseError("the container has no DXIL part")


class Case:
    def __init__(self, folder: Path, out: Path, args: argparse.Namespace) -> None:
        self.folder = folder
        self.out = out
        self.args = args
        self.cache = Cache(args.cache)
        self.traces = traces_rays(folder)
        self.environment = target_environment(folder)
        self.captures = "--stream-stride" in self.flags("checker-flags")
        self.offsets_vertices = any("@" in word for word in self.flags("checker-flags"))
        self.refusal = self.text("expect-error") or (self.text("expect-error-apart") if args.apart else "")
        self.reflection = out / "reflection.json"
        self.vkd3d = not (args.validate_only or args.round_trip or args.linkage_only)

    def text(self, name: str) -> str:
        path = self.folder / name
        return path.read_text().strip() if path.exists() else ""

    def flags(self, name: str) -> list[str]:
        words = shlex.split(f"{self.text('pipeline-flags')}\n{self.text(name)}", comments=True)
        return [word.replace("$CASE", str(self.folder)).replace("$OUT", str(self.out)) for word in words]

    def libraries(self) -> list[Path]:
        return [self.cache.compile(source, self.environment, "plain") for source in library_sources(self.folder)]

    def compile(self, suffix: str, source: Path) -> Shader:
        libraries = self.libraries() if source.suffix == ".spvasm" else []
        # spirv-opt crashes on a module that imports functions.
        spirv = self.cache.compile(source, self.environment, "plain" if libraries else self.args.form)
        return Shader(
            stage=(STAGES | RAY_STAGES)[suffix.rpartition(".")[2]],
            spirv=Path(shutil.copyfile(spirv, self.out / f"{suffix}.spv")),
            reference=self.cache.link([spirv, *libraries], self.environment) if libraries else spirv,
            plain=self.cache.compile(source, self.environment, "plain"),
            dxil=self.out / f"{suffix}.dxil",
        )

    def translator_command(self, shaders: list[Shader]) -> Command:
        flags = ["--verify-ir", *shlex.split(self.args.flags), *self.flags("translator-flags")]
        for option, limit in VKD3D_LIMITS.items():
            if self.vkd3d and option not in flags:
                flags += [option, limit]
        flags += ["-v"] if os.environ.get("DXIL_LIBRARY") else []
        flags += ["--apart"] if self.args.apart else []
        flags += ["--bindless"] if self.args.bindless and "--bindless" not in flags else []
        flags += ["--layout", str(INCLUDES / "rays.json")] if self.traces and "--layout" not in flags else []
        flags += ["--reflect", str(self.reflection)] if self.captures or self.offsets_vertices or self.traces else []
        command: list[str | Path] = [self.args.translator, *flags]
        for library in self.libraries():
            command += ["--library", library]
        for shader in shaders:
            shader.dxil.unlink(missing_ok=True)
            command += ["-s", shader.stage, "-o", shader.dxil, shader.spirv]
        return command

    def stream_outputs(self) -> list[str]:
        """The declarations that the translator reported, since only it knows where it packed each output."""
        if not self.captures:
            return []
        (pipeline,) = json.loads(self.reflection.read_text())["pipelines"]
        fields = ["buffer", "semantic_name", "semantic_index", "first_component", "component_count", "stream"]
        rows = [
            ["" if entry[key] is None else str(entry[key]) for key in fields] for entry in pipeline["stream_outputs"]
        ]
        return [word for row in rows for word in ("--stream-output", ",".join(row))]

    def input_elements(self) -> list[str]:
        """The same for the input layout, where attributes may be fetched in pieces."""
        if not self.offsets_vertices:
            return []
        (pipeline,) = json.loads(self.reflection.read_text())["pipelines"]
        rows = [f"{one['semantic_index']},{one['dxgi_format']},{one['offset']}" for one in pipeline["input_layout"]]
        return [word for row in rows for word in ("--input-element", row)]

    def state_object(self) -> list[str]:
        """The same for the exports, groups and sizes of a ray-tracing pipeline."""
        if not self.traces:
            return []
        rays = json.loads(self.reflection.read_text())["pipelines"][0]["ray_tracing"]
        sizes = (rays[key] for key in ("max_payload_size", "max_attribute_size", "max_recursion_depth"))
        arguments = ["--ray-config", ",".join(map(str, sizes))]
        words = dict(enumerate(signature["words"] for signature in rays["local_root_signatures"]))
        for one in rays["exports"]:
            arguments += ["--export", f"{one['name']},{one['shader']},{words.get(one.get('local_root_signature'), 0)}"]
        indices = {one["name"]: str(index) for index, one in enumerate(rays["exports"])}
        for group in rays["groups"]:
            members = (group.get(key) for key in ("name", "closest_hit", "any_hit", "intersection"))
            exports = [indices[name] for name in members if name in indices]
            arguments += ["--dxil-group", ",".join([group["name"], *exports])]
        return arguments

    def reflected_arguments(self) -> list[str]:
        return [*self.stream_outputs(), *self.input_elements(), *self.state_object()]

    def checker_command(self, shaders: list[Shader], *mode: str) -> Command:
        command: list[str | Path] = [self.args.checker, *mode, *self.flags("checker-flags")]
        command += ["--bindless"] if self.args.bindless else []
        for shader in shaders:
            command += [shader.stage, shader.reference, shader.dxil]
        return command

    def check_reference(self, shaders: list[Shader]) -> str:
        if self.text("not-run") or self.refusal:
            return "compiled, not run"
        for shader in shaders:
            run("spirv-val", ["spirv-val", "--target-env", self.environment, "--scalar-block-layout", shader.reference])
        return run("checker", self.checker_command(shaders, "--reference-only"))

    def check_refusal(self, shaders: list[Shader]) -> str:
        done = start("translator", self.translator_command(shaders))
        message = done.stderr.replace(str(self.out), "")  # The case's own name must not satisfy the check.
        if done.returncode != 1 or self.refusal not in message:
            raise CaseError(f"translator: exit {done.returncode}, not 1 with '{self.refusal}': {message.strip()}"[:300])
        if any(shader.dxil.exists() for shader in shaders):
            raise CaseError("translator: refused, but wrote a file")
        return f"refused with '{self.refusal}'"

    def translate(self, shaders: list[Shader]) -> None:
        # The vertex shader comes last, so that its stream outputs stay in the reflection file.
        one_by_one = self.args.apart and not self.args.linkage_only
        for group in [[shader] for shader in reversed(shaders)] if one_by_one else [shaders]:
            run("translator", self.translator_command(group))
        for shader in shaders:
            if not shader.dxil.exists():
                raise CaseError(f"translator: exit 0 but no {shader.dxil.name}")

    def check_containers(self, shaders: list[Shader], runs: bool) -> str:
        for shader in shaders:
            module = shader.dxil.with_suffix(".bc")
            module.write_bytes(bitcode(shader.dxil.read_bytes()))
            run("llvm-dis", ["llvm-dis-14", module, "-o", module.with_suffix(".ll")])
        if not runs:
            run("checker", self.checker_command(shaders, "--linkage-only"))
            return "translated and checked, not run"
        mode = [] if self.vkd3d else ["--round-trip"]
        return run("checker", self.checker_command(shaders, *mode, *self.reflected_arguments()))

    def check(self) -> str:
        shaders = [self.compile(suffix, source) for suffix, source in sources(self.folder).items()]
        if not shaders:
            raise CaseError("no shader.STAGE file")
        if self.args.reference_only:
            return self.check_reference(shaders)
        if self.refusal:
            return self.check_refusal(shaders)
        self.translate(shaders)
        if self.args.linkage_only:
            return run("checker", self.checker_command(shaders, "--linkage-only"))
        runs = (self.vkd3d or "DXIL_SPIRV" in os.environ) and not self.text("not-run")
        # Every form of a shader means the same, so DXIL that has matched one of them need not run again.
        checker = Path(self.args.checker).parent / "root/usr/bin/d3dcheck"
        inputs = [*(shader.plain for shader in shaders), *sorted(self.out.glob("*.dxil")), *self.libraries()]
        flags = [self.text("pipeline-flags"), self.text("checker-flags"), self.reflected_arguments()]
        key = [checker.stat().st_mtime, self.vkd3d, runs, flags, [path.read_bytes() for path in inputs]]
        passed = self.cache.folder / f"{digest(key)}.passed"
        if passed.exists() and not self.args.keep:
            return f"{passed.read_text()} (same DXIL as an earlier run)"
        verdict = self.check_containers(shaders, runs)
        passed.write_text(verdict)
        return verdict


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="run-cases", description=__doc__)
    add = parser.add_argument
    add("translator", metavar="TRANSLATOR")
    add("cases", metavar="CASES_DIR", type=Path)
    add("names", metavar="CASE", nargs="*", help="run only these cases; a name may have wildcards")
    add("-j", "--jobs", metavar="N", type=int, default=1, help="how many cases to run at once")
    add("--cache", type=Path, help="a folder for compiled modules and verdicts (default: one beside the checker)")
    add("--checker", default=os.environ.get("D3DCHECK", "d3dcheck"), help="FOLDER/d3dcheck (default: $D3DCHECK)")
    add("--flags", default="", help="more translator flags, as --flags='...'")
    add(
        "--form",
        choices=["plain", "optimised", "debug"],
        default="plain",
        help="the SPIR-V as glslang writes it, after spirv-opt -O, or with source lines",
    )
    add("--apart", action="store_true", help="take the vertex and fragment cases, and translate each stage alone")
    add("--bindless", action="store_true", help="reach every descriptor through the heaps, which vkd3d cannot run")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--validate-only", action="store_true", help="do not use vkd3d; make a round trip if DXIL_SPIRV is set")
    mode("--round-trip", action="store_true", help="the same, but insist on DXIL_SPIRV")
    mode("--linkage-only", action="store_true", help="only compare the signatures; --apart then takes every pipeline")
    mode("--reference-only", action="store_true", help="check the cases themselves: validate and run the SPIR-V")
    add("--keep", metavar="DIR", type=Path, help="leave the SPIR-V, DXIL and disassembly in DIR")
    add("-v", "--verbose", action="store_true", help="print the output of a step that fails")
    args = parser.parse_intermixed_args()
    if not args.reference_only and not shutil.which(args.translator):
        parser.error(f"cannot run {args.translator}")
    if not args.cases.is_dir():
        parser.error(f"{args.cases} is not a folder")
    if args.round_trip and not shutil.which(os.environ.get("DXIL_SPIRV", "")):
        parser.error("--round-trip needs DXIL_SPIRV to name dxil-spirv")
    return args


def prepare_cache(args: argparse.Namespace) -> None:
    args.cache = args.cache or Path(args.checker).resolve().parent / "case-cache"
    args.cache.mkdir(exist_ok=True)


def choose_cases(args: argparse.Namespace) -> list[Path]:
    root: Path = args.cases.resolve()
    folders = [path for name in args.names or ["*"] for path in sorted(root.glob(name)) or [root / name]]
    if args.linkage_only:
        return [path for path in folders if len(sources(path)) > 1]
    pairs = [path for path in folders if sources(path).keys() == {"vert", "frag"} and not (path / "not-apart").exists()]
    return pairs if args.apart else folders


def attempt(folder: Path, scratch: Path, args: argparse.Namespace) -> str:
    out = (args.keep or scratch) / folder.name
    out.mkdir(parents=True, exist_ok=True)
    try:
        return f"PASS {folder.name}: {Case(folder, out, args).check()}"
    except CaseError as error:
        return f"FAIL {folder.name}: {error}" + (f"\n{error.output}" if args.verbose else "")


def main() -> int:
    args = parse_arguments()
    missing = [program for program in (args.checker, *TOOLS) if not shutil.which(program)]
    if missing:
        print(f"run-cases: the checker cannot run here without {', '.join(missing)}", file=sys.stderr)
        return 1 if os.environ.get("CI") == "true" else SKIPPED
    args.checker = shutil.which(args.checker)
    prepare_cache(args)
    cases = choose_cases(args)
    failed = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        for line in pool.map(lambda folder: attempt(folder, Path(scratch), args), cases):
            print(line, flush=True)
            failed += line.startswith("FAIL")
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 0 if cases and not failed else 1
