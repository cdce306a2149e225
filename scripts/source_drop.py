"""Turns a configured unity build of the library into a source drop. scripts/source-drop runs it.

Each target becomes one source file. The headers that it reaches are copied, with every #include made relative, so that
the drop needs no include path. Of DirectX-Headers, which need the Windows SDK or stand-ins for it, only the definitions
that the library names are kept.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'^#include ([<"])([^>"]+)[>"]', re.MULTILINE)
VENDORED = ("spirv/", "xxhash.h")
D3D12_EXCERPT = Path("third_party/d3d12_excerpt.h")
D3D12_NAME = re.compile(r"\b(?:D3D|DXGI)\w+")
D3D12_DEFINITION = re.compile(
    r"^#define\s+(\w+)(?:.*\\\n)*.*|^typedef\s+(?:enum|struct)\s+(\w+)\s*\{[^{}]*\}\s*\w+;", re.MULTILINE
)

SOURCE_START = """\
// Part of Dovetail's source drop. See README.md.

// Folded constants must be the same bits on every host.
#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#error "Compile Dovetail without fast math."
#elif defined(__i386__) && !defined(__SSE2_MATH__)
#error "For 32-bit x86, compile Dovetail with -msse2 -mfpmath=sse."
#elif defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif
"""

EXCERPT_START = """\
// Definitions from DirectX-Headers. Copyright (c) Microsoft Corporation. Licensed under the MIT license, whose terms
// are those of ../LICENSE.
#pragma once

#include <cstdint>

namespace dovetail {

using BYTE = uint8_t;
using INT = int32_t;
using UINT = uint32_t;
using UINT64 = uint64_t;
using FLOAT = float;
using LPCSTR = const char*;
"""

README = """\
# Dovetail

A pipeline linker and SPIR-V to DXIL translator, as sources. Compile the `.cpp` files of this folder as C++20, with
exceptions and without fast math. They need no include path, definition or other library:

    c++ -std=c++20 -O2 -c *.cpp

`include/dovetail.h` is the reference. Only `include/spirv_to_dxil.h` needs `dovetail_mesa.cpp`. The files in
`third_party` state their own licences; all else is under `LICENSE`.
"""


def headers_read_by(command: str, folder: str) -> list[Path]:
    arguments = shlex.split(command)
    output = arguments.index("-o")
    del arguments[output : output + 2]
    rule = subprocess.run([*arguments, "-M"], cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [Path(folder, name).resolve() for name in shlex.split(rule.replace("\\\n", " "))[1:]]


class Drop:
    def __init__(self, build: Path) -> None:
        self.build = build
        self.headers: list[Path] = []
        self.files: dict[Path, str] = {}

    def find(self, name: str) -> Path | None:
        if (ROOT / name).is_file():
            return ROOT / name
        return next((path for path in self.headers if path.as_posix().endswith(f"/{name}")), None)

    def add_header(self, name: str) -> Path | None:
        """Its place in the drop, or None for one of the compiler's."""
        if name.startswith("directx/") or name == "dxil_emit/d3d12_headers.h":
            return D3D12_EXCERPT
        source = self.find(name)
        if source is None:
            return None
        if name.startswith(VENDORED):
            place = Path("third_party", name)
        elif source.is_relative_to(self.build):
            place = Path("generated", name)
        elif source.is_relative_to(ROOT):
            place = Path("include", name) if source.parent.name == "include" else source.relative_to(ROOT)
        else:
            return None
        if place not in self.files:
            self.files[place] = text = source.read_text(encoding="utf-8")
            if not name.startswith(VENDORED):
                self.files[place] = self.with_relative_includes(text, place)
        return place

    def with_relative_includes(self, text: str, place: Path) -> str:
        def rewrite(match: re.Match[str]) -> str:
            header = self.add_header(match[2])
            return (
                match[0] if header is None else f'#include "{Path(os.path.relpath(header, place.parent)).as_posix()}"'
            )

        return INCLUDE.sub(rewrite, text)

    def add_source(self, target: str, source: Path) -> None:
        text = source.read_text(encoding="utf-8")
        parts = [Path(match[2]) for match in INCLUDE.finditer(text)] if source.parent.name == "Unity" else [source]
        place = Path(f"{target}.cpp")
        self.files.setdefault(place, SOURCE_START)
        for part in parts:
            title = part.name if part.is_relative_to(self.build) else part.relative_to(ROOT).as_posix()
            code = self.with_relative_includes(part.read_text(encoding="utf-8"), place)
            self.files[place] += f"\n// ---- {title}\n\n{code}"

    def add_d3d12_excerpt(self) -> None:
        definitions = {
            match[1] or match[2]: match[0]
            for header in self.headers
            if header.parent.name == "directx"
            for match in D3D12_DEFINITION.finditer(header.read_text(encoding="utf-8"))
        }
        defined_by = {
            name: key
            for key, text in definitions.items()
            for name in (key, *re.findall(r"^\s+(\w+)\s*=", text, re.MULTILINE))
        }
        kept: dict[str, None] = {}

        def keep_names_in(text: str, within: str = "") -> None:
            for name in D3D12_NAME.findall(re.sub(r"//.*|/\*[\s\S]*?\*/", "", text)):
                key = defined_by.get(name, within)
                if key != within and key not in kept:
                    keep_names_in(definitions[key], key)
                    kept[key] = None

        for text in self.files.values():
            keep_names_in(text)
        excerpt = "\n".join(definitions[key] for key in kept)
        self.files[D3D12_EXCERPT] = f"{EXCERPT_START}\n{excerpt}\n\n}}  // namespace dovetail\n"


def main() -> None:
    build, folder = (Path(argument).resolve() for argument in sys.argv[1:])
    if folder.exists() and any(folder.iterdir()):
        sys.exit(f"{folder} is not empty")
    drop = Drop(build)
    sources = []
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        if target := re.search(r"CMakeFiles/(dovetail_\w+)\.dir", entry["command"]):
            drop.headers = sorted({*drop.headers, *headers_read_by(entry["command"], entry["directory"])})
            sources.append((target[1], Path(entry["file"])))
    for name, source in sources:
        drop.add_source(name, source)
    drop.add_d3d12_excerpt()

    drop.files[Path("README.md")] = README
    for place, text in drop.files.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_text(text, encoding="utf-8")
    shutil.copy(ROOT / "LICENSE", folder)


if __name__ == "__main__":
    main()
