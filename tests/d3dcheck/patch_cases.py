"""Writes the cases for patching_translator.py: those that have specialization constants, and random ones."""

import argparse
import shutil
from pathlib import Path

from random_cases import CONSTANTS, HEADER, Program, Scope

CASES = Path(__file__).resolve().parent.parent / "cases"
CONSTANT_COUNT = 8


class SpecializedProgram(Program):
    """Half of its literals are specialization constants, so glslang makes operations on them into more."""

    def value(self, scope: Scope, size: int) -> str:
        text = super().value(scope, size)
        is_literal = text[:-1].isdigit()
        return f"K{self.random.randrange(CONSTANT_COUNT)}" if is_literal and self.random.random() < 0.5 else text

    def condition(self, scope: Scope, size: int) -> str:
        # glslang writes invalid SPIR-V for a short circuit between specialization constants.
        return super().condition(scope, size).replace(" && ", " ^^ ").replace(" || ", " == ")

    def text(self) -> str:
        declarations = "".join(f"layout(constant_id = {n}) const uint K{n} = {n}u;\n" for n in range(CONSTANT_COUNT))
        return super().text().replace(HEADER, HEADER + declarations)

    def flags(self) -> str:
        return " ".join(f"--spec {n}={self.random.choice(CONSTANTS)}" for n in range(CONSTANT_COUNT))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=8)
    args = parser.parse_args()
    for source in [*CASES.glob("core/*/shader.*"), *CASES.glob("full/*/shader.*")]:
        if any(word in source.read_text() for word in ("constant_id", "_x_id", "SpecId")):
            shutil.copytree(source.parent, args.folder / source.parent.name, dirs_exist_ok=True)
    for seed in range(args.first, args.first + args.count):
        case = args.folder / f"specialized-{seed}"
        case.mkdir(parents=True, exist_ok=True)
        program = SpecializedProgram(seed)
        (case / "shader.comp").write_text(program.text())
        (case / "pipeline-flags").write_text(program.flags() + "\n")
        (case / "checker-flags").write_text("--tolerance 0\n")


if __name__ == "__main__":
    main()
