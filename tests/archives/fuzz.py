#!/usr/bin/env python3
"""Fuzzes spirv2dxil's reader of archives. Build the program with sanitizers for a real campaign.

A round is one archive of many damaged copies of the example. Their checksums are right, so the damage reaches the JSON,
the adapter and the translator. In every other round the file itself is then damaged too. The program must end with 0
or 1 and a summary, and with no internal error.
"""

import argparse
import copy
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import example
import foz
import generate

COPIES = 200
NUMBERS = [
    0,
    1,
    2,
    3,
    4,
    7,
    8,
    15,
    16,
    17,
    31,
    32,
    33,
    255,
    0x800,
    65536,
    2**31 - 1,
    2**31,
    2**32 - 1,
    2**32,
    2**64 - 1,
]
ODDITIES: list[Any] = [None, True, -1, 0.5, 1e300, "", "main", "é", "A" * 9, [], {}, [[]]]


def places_in(node: Any) -> list[tuple[Any, Any]]:
    keys = list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else []
    return [place for key in keys for place in [(node, key), *places_in(node[key])]]


def damage_bytes(data: bytes, dice: random.Random) -> bytes:
    at = dice.randrange(len(data))
    middle = dice.choice([b"", dice.randbytes(1), b"\xff" * 4, b"\0" * 4, data[dice.randrange(len(data)) :][:80]])
    return data[:at] + middle + data[at + dice.choice([len(middle), len(middle), 1, 60]) :] or data


def damage_entry(entry: foz.Entry, entries: list[foz.Entry], dice: random.Random) -> None:
    places = places_in(entry.fields)
    if entry.binary and dice.random() < 0.5:
        entry.binary = damage_bytes(entry.binary, dice)
    elif places:
        parent, key = dice.choice(places)
        other, other_key = dice.choice(places_in(dice.choice(entries).fields) or places)
        value, kind = parent[key], dice.random()
        if kind < 0.1:
            del parent[key]
        elif kind < 0.2:
            parent[key] = copy.deepcopy(dice.choice([*ODDITIES, other[other_key]]))
        elif isinstance(value, list):
            parent[key] = copy.deepcopy((value * 40)[: dice.choice([0, 1, 2, 9, 17, 33])])
        elif isinstance(value, str):
            parent[key] = foz.text_of(dice.choice([0, dice.choice(entries).number]))
        elif key == "sType":
            parent[key] = dice.choice(
                [node[name] for e in entries for node, name in places_in(e.fields) if name == key]
            )
        else:
            parent[key] = dice.choice(NUMBERS)


def archive_for(seed: int) -> bytes:
    dice = random.Random(seed)
    whole = example.objects() + example.pipelines()
    known = {foz.text_of(entry.number).encode() for entry in whole}
    frames = [foz.file_header()]
    for index in range(COPIES):
        entries = list(whole)
        for at in dice.sample(range(len(entries)), 4):
            entries[at] = copy.deepcopy(entries[at])
            for _ in range(dice.randint(1, 3)):
                damage_entry(entries[at], whole, dice)
        frames += [generate.renamed(entry, index, known) for entry in entries]
    data = b"".join(frames)
    for _ in range(100 * (seed % 2)):
        data = damage_bytes(data, dice)
    return data


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("first", type=int, help="seed")
    parser.add_argument("rounds", type=int)
    arguments = parser.parse_args()
    faults = translated = refused = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "damaged.foz")
        for seed in range(arguments.first, arguments.first + arguments.rounds):
            path.write_bytes(archive_for(seed))
            command = [arguments.program, "-j", "1", "--reflect", "-", str(path)]
            run = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
            if (
                run.returncode in (0, 1)
                and run.stdout
                and "internal error" not in run.stdout
                and "Sanitizer" not in run.stderr
            ):
                summary = json.loads(run.stdout)
                translated += summary["translated"]
                refused += summary["refused"]
                continue
            faults += 1
            Path(f"damaged-{seed}.foz").write_bytes(path.read_bytes())
            print(f"damaged-{seed}.foz: status {run.returncode}", run.stderr[-2000:], sep="\n")
            print(*(line for line in run.stdout.splitlines() if "internal error" in line), sep="\n")
    print(f"{translated} pipelines translated, {refused} refused, {faults} faults")
    return 1 if faults or not translated or not refused else 0


if __name__ == "__main__":
    sys.exit(main())
