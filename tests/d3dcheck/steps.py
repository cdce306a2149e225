"""Runs the programs that a case goes through, and compiles its shaders through a cache."""

import hashlib
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
TIMEOUT_SECONDS = 120
INCLUDES = Path(__file__).resolve().parent.parent / "cases" / "include"


class CaseError(Exception):
    """Carries a one-line reason and the full output of the step that failed."""

    def __init__(self, reason: str, output: str = "") -> None:
        super().__init__(reason)
        self.output = output


def start(step: str, command: Command) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=TIMEOUT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise CaseError(f"{step}: no result in {TIMEOUT_SECONDS} s") from None
    except OSError as error:
        raise CaseError(f"{step}: {error}") from None


def run(step: str, command: Command) -> str:
    """Returns the last line that the command printed on stdout."""
    done = start(step, command)
    out, err = (text.strip().splitlines() for text in (done.stdout, done.stderr))
    if done.returncode == 0:
        return out[-1] if out else ""
    reason = [line for line in out + err if re.search(r"^ERROR|error:", line)][:1] or out[-1:] or err[:1]
    reason += re.findall(r": (E\d{4}: .*)", done.stderr)[:1]  # vkd3d's first error about a shader.
    if done.returncode < 0:
        reason.insert(0, f"killed by signal {-done.returncode}")
    summary = "; ".join(reason) or f"exit {done.returncode}"
    raise CaseError(f"{step}: {summary}"[:300], done.stdout + done.stderr)


def digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()


def with_includes(source: Path) -> list[str]:
    text = source.read_text()
    included = re.findall(r'^#include "(.*)"', text, re.MULTILINE)
    return [text, *(part for name in included for part in with_includes(INCLUDES / name))]


@dataclass(frozen=True)
class Cache:
    folder: Path

    def make(self, command: Command, inputs: Iterable[object]) -> Path:
        """Returns the file that `command -o FILE` writes, running it only for inputs not seen before."""
        program = Path(shutil.which(command[0]) or command[0])
        made = self.folder / f"{digest([command, program.stat().st_mtime, *inputs])}.spv"
        if not made.exists():
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                run(program.name, [*command, "-o", Path(scratch) / "new.spv"])
                (Path(scratch) / "new.spv").replace(made)
        return made

    def compile(self, source: Path, environment: str, form: str) -> Path:
        if form == "optimised":
            return self.make(["spirv-opt", "-O", self.compile(source, environment, "plain")], [])
        if source.suffix == ".spvasm":
            return self.make(["spirv-as", "--target-env", environment, source], [source.read_text()])
        debug = ["-g"] if form == "debug" else []
        command: Command = ["glslangValidator", "-V", *debug, "--target-env", environment, f"-I{INCLUDES}", source]
        return self.make(command, with_includes(source))

    def link(self, modules: list[Path], environment: str) -> Path:
        return self.make(["spirv-link", "--target-env", environment, *modules], [])
