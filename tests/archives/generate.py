#!/usr/bin/env python3
"""Writes a large archive by copying the pipelines of small ones, or of the tests' example, under new hashes."""

import argparse
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import example
import foz


def renamed(entry: foz.Entry, copy: int, known: set[bytes]) -> bytes:
    """The entry as it is in one copy of the whole application, which has objects of its own."""

    def rename(match: re.Match[bytes]) -> bytes:
        return b'"%016x"' % (int(match[1], 16) ^ copy << 32) if match[1] in known else match[0]

    text, nul, binary = entry.payload().partition(b"\0")
    return foz.frame(entry.tag, entry.number ^ copy << 32, re.sub(rb'"([0-9a-f]{16})"', rename, text) + nul + binary)


def frames(entries: list[foz.Entry], count: int) -> Iterator[bytes]:
    known = {foz.text_of(entry.number).encode() for entry in entries}
    for copy in itertools.count():
        for entry in entries:
            yield renamed(entry, copy, known)
            count -= entry.tag >= foz.GRAPHICS
            if count == 0:
                return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("count", type=int, help="of pipelines")
    parser.add_argument("sources", type=Path, nargs="*")
    arguments = parser.parse_args()
    given = [entry for path in arguments.sources for entry in foz.read_archive(path)]
    entries = {(entry.tag, entry.number): entry for entry in given or example.objects() + example.pipelines()}
    with arguments.output.open("wb") as output:
        output.write(foz.file_header())
        output.writelines(frames(sorted(entries.values(), key=lambda entry: entry.tag), arguments.count))


if __name__ == "__main__":
    main()
