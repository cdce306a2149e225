"""Unpacks piglit's shader runner and our choice of its tests, from the package's tar stream on standard input."""

import sys
import tarfile
import zlib
from pathlib import Path

PREFIX = "./usr/lib/x86_64-linux-gnu/piglit/"
PROGRAM = ("bin/shader_runner", "lib/libpiglitutil.so.0", "lib/libpiglitutil_gl.so.0")


def is_wanted(name: str) -> bool:
    """Every test that was written, and a fixed share of those that were generated, which are much alike."""
    if not name.endswith(".shader_test"):
        return name in PROGRAM
    if not name.startswith("generated_tests/"):
        return True
    is_huge_family = "/vs_in/" in name
    return zlib.crc32(name.encode()) % (50 if is_huge_family else 4) == 0


def main() -> None:
    with tarfile.open(fileobj=sys.stdin.buffer, mode="r|") as package:
        for member in package:
            name = member.name.removeprefix(PREFIX)
            contents = package.extractfile(member) if member.isfile() and is_wanted(name) else None
            if contents is not None:
                path = Path(sys.argv[1], name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(contents.read())
                path.chmod(member.mode)


if __name__ == "__main__":
    main()
