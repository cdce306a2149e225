"""Reads and writes Fossilize's stream archives, for the tests of spirv2dxil's reader. It shares no code with that."""

import json
import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SAMPLER, SET_LAYOUT, LAYOUT, MODULE, RENDER_PASS, GRAPHICS, COMPUTE, RAYS = 1, 2, 3, 4, 5, 6, 7, 9
HEADER_BYTES = 56


def file_header(version: int = 6) -> bytes:
    return b"\x81FOSSILIZEDB\0\0\0" + bytes([version])


def text_of(number: int) -> str:
    return f"{number:016x}"


def frame(tag: int, number: int, payload: bytes, deflate: bool = True) -> bytes:
    stored = zlib.compress(payload, 1) if deflate else payload
    sizes = struct.pack("<4I", len(stored), 2 if deflate else 1, zlib.crc32(stored), len(payload))
    return f"{tag:024x}{number:016x}".encode() + sizes + stored


@dataclass
class Entry:
    tag: int
    number: int  # Its hash.
    section: str
    fields: Any
    binary: bytes = b""

    def payload(self, version: int = 6) -> bytes:
        document = {"version": version, self.section: {text_of(self.number): self.fields}}
        return json.dumps(document, separators=(",", ":")).encode() + (b"\0" + self.binary if self.binary else b"")

    def framed(self, version: int = 6, deflate: bool = True) -> bytes:
        return frame(self.tag, self.number, self.payload(version), deflate)


def archive_of(entries: Iterable[Entry], version: int = 6, deflate: bool = True) -> bytes:
    return file_header(version) + b"".join(entry.framed(version, deflate) for entry in entries)


def read_archive(path: Path) -> Iterator[Entry]:
    data = path.read_bytes()
    at = len(file_header())
    while at < len(data):
        tag, number = int(data[at + 8 : at + 24], 16), int(data[at + 24 : at + 40], 16)
        size, form = struct.unpack_from("<2I", data, at + 40)
        stored = data[at + HEADER_BYTES : at + HEADER_BYTES + size]
        at += HEADER_BYTES + size
        if at > len(data):
            return  # The recording was cut short.
        text, _, binary = (zlib.decompress(stored) if form == 2 else stored).partition(b"\0")
        for section, objects in json.loads(text).items():
            if isinstance(objects, dict) and text_of(number) in objects:
                yield Entry(tag, number, section, objects[text_of(number)], binary)


def module_entry(number: int, spirv: bytes) -> Entry:
    packed = bytearray()
    for (word,) in struct.iter_unpack("<I", spirv):
        while word >= 0x80:
            packed.append(word & 0x7F | 0x80)
            word >>= 7
        packed.append(word)
    fields = {"varintOffset": 0, "varintSize": len(packed), "codeSize": len(spirv), "flags": 0}
    return Entry(MODULE, number, "shaderModules", fields, bytes(packed))
