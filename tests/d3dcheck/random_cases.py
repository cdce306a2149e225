"""Writes seeded random cases: integer programs with nested control flow, calls, arrays and buffer traffic.

Every program ends, and every operation is defined, so the two sides must agree exactly.
"""

import argparse
import random
from dataclasses import dataclass, replace
from pathlib import Path

from random_flow import Flow

HEADER = """#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Pair { uint low; uvec3 high; };
uint total = 1, table[4] = {3, 1, 4, 1};
Pair pair = Pair(5, uvec3(9, 2, 6));
"""
CONSTANTS = [0, 1, 2, 3, 4, 7, 8, 16, 31, 255, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF]
VALUES = [
    *(f"(@ {operator} @)" for operator in "++--*&|^"),
    "(@ << (@ & 31u))",
    "(@ >> (@ & 31u))",
    "uint(int(@) >> (@ & 31u))",
    "(@ / (@ | 1u))",
    "(@ % (@ | 1u))",
    "uint(int(@) / int(@ & 255u | 2u))",
    "min(@, @)",
    "uint(max(int(@), int(@)))",
    "uint(abs(int(@)))",
    "uint(findMSB(@))",
    "bitfieldExtract(@, int(@ & 15u), int(@ & 15u))",
    "uint(float(@ & 1023u) * 0.5)",
    "(~@)",
    "uint(?)",
    "mix(@, @, ?)",
]
CONDITIONS = [
    *(f"(@ {operator} @)" for operator in ("<", "<=", "==", "!=")),
    "(int(@) > int(@))",
    "((@ & 1u) == 0u)",
    "(@ % 3u != 0u)",
    "(? && ?)",
    "(? || ?)",
    "(!?)",
]
PLACES = [
    *"aabbcc",
    "total",
    "own[@ % 3u]",
    "own[1]",
    "table[@ & 3u]",
    "pair.low",
    "pair.high[@ % 3u]",
    "cells.w[4u * id + (@ & 3u)]",
    "cells.w[4u * id]",
]


@dataclass(frozen=True)
class Scope:
    callees: int
    depth: int = 0
    counters: tuple[str, ...] = ()
    may_break: bool = False


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def expand(self, template: str, scope: Scope, size: int) -> str:
        """Replaces each @ with a value and each ? with a condition."""
        parts = {"@": self.value, "?": self.condition}
        return "".join(parts[letter](scope, size - 1) if letter in parts else letter for letter in template)

    def value(self, scope: Scope, size: int) -> str:
        if size > 0:
            return self.expand(self.random.choice(VALUES + PLACES), scope, size)
        constant = f"{self.random.choice(CONSTANTS)}u"
        return self.random.choice([constant, constant, "a", "b", "c", "total", *scope.counters])

    def condition(self, scope: Scope, size: int) -> str:
        return self.expand(self.random.choice(CONDITIONS if size > 0 else CONDITIONS[:7]), scope, size)

    def loop(self, scope: Scope) -> str:
        i = f"i{scope.depth}"
        body = self.block(replace(scope, counters=(*scope.counters, i), may_break=True))
        shapes = [
            f"for (uint {i} = 0; {i} < {self.random.randrange(5)}u; ++{i}) BODY",
            f"for (uint {i} = @ & 3u; {i} < 4u && ?; ++{i}) BODY",
            f"{{ uint {i} = 0; do BODY while (++{i} < (@ & 3u)); }}",
            f"{{ uint {i} = 0; while (true) {{ if ({i}++ > 2u) break; BODY }} }}",
        ]
        return self.expand(self.random.choice(shapes), scope, 2).replace("BODY", body)

    def switch(self, scope: Scope) -> str:
        inner = replace(scope, may_break=True)
        labels = self.random.sample(["case 0u", "case 1u", "case 2u", "case 3u", "default"], 3)
        arms = [f"{label}: {self.block(inner)} {self.random.choice(['break;', ''])}" for label in labels]
        return f"switch ({self.value(scope, 1)} % 5u) {{\n{' '.join(arms)} }}"

    def statement(self, scope: Scope) -> str:
        kind = self.random.randrange(0 if scope.depth < 4 else 4, 13)
        if kind == 0:
            return self.loop(scope)
        if kind == 1:
            return self.switch(scope) if self.random.random() < 0.5 else self.loop(scope)
        if kind in (2, 3):
            otherwise = f" else {self.block(scope)}" if kind == 2 else ""
            return f"if ({self.condition(scope, 2)}) {self.block(scope)}{otherwise}"
        if kind == 4:
            exits = ["return @;", *["break;"] * 2 * scope.may_break, *["continue;"] * len(scope.counters)]
            return self.expand(f"if (?) {self.random.choice(exits)}", scope, 2)
        if kind == 5 and scope.callees > 0:
            return self.expand(f"{{ uint t = f{self.random.randrange(scope.callees)}(@, c); b ^= t; }}", scope, 2)
        place = self.expand(self.random.choice(PLACES), scope, 1)
        return f"{place} {self.random.choice(['=', '+=', '^='])} {self.value(scope, self.random.randrange(3))};"

    def block(self, scope: Scope, length: int = 0) -> str:
        inner = replace(scope, depth=scope.depth + 1)
        statements = [self.statement(inner) for _ in range(length or self.random.randint(1, 3))]
        return "{\n" + "\n".join(statements) + "\n}"

    def text(self) -> str:
        functions = [
            f"uint f{number}(uint a, inout uint b) {{\nuint c = number({number}), own[3] = {{a, b, 7}};\n"
            f"{self.block(Scope(callees=number), 6)}\nreturn a + 3 * c + 5 * own[c % 3];\n}}\n"
            for number in range(3)
        ]
        calls = [f"put(f{number}(bits({number}), x)); put(uvec2(x, total));" for number in range(3)]
        results = "put(uvec4(table[0], table[1], table[2], table[3])); put(uvec4(pair.low, pair.high));"
        return "\n".join([HEADER, *functions, "void test() {\nuint x = number(9);", *calls, results, "}\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=24)
    args = parser.parse_args()
    for seed in range(args.first, args.first + args.count):
        case = args.folder / f"seed-{seed}"
        case.mkdir(parents=True, exist_ok=True)
        (case / "shader.comp").write_text(Program(seed).text())
        (case / "checker-flags").write_text("--tolerance 0\n")
        case = args.folder / f"flow-{seed}"
        case.mkdir(exist_ok=True)
        (case / "shader.comp.spvasm").write_text(Flow(seed).text())


if __name__ == "__main__":
    main()
