#!/usr/bin/env python3
"""Runs piglit's shader tests with their shaders passed through Dovetail. README.md explains."""

import argparse
import collections
import concurrent.futures
import fnmatch
import os
import re
import subprocess
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

EXPECTED = Path(__file__).with_name("expected_failures.tsv")
BATCH = 60
SUBSTITUTED = "substituted"


@dataclass
class Outcome:
    result: str  # Piglit's, or "crash".
    draws: set[str]  # What the judge said of each.
    log: str

    def reason_not_judged(self) -> str:
        """Empty if all that it drew had gone through Dovetail."""
        if self.result == "skip":
            return "piglit skips it"
        return min(self.draws - {SUBSTITUTED}, default="" if self.draws else "it draws nothing")


class Runner:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.tests = self.folder / "piglit"

    def start(self, tests: list[str], driver: str) -> str:
        lib = self.folder / "root/usr/lib/x86_64-linux-gnu"
        environment = os.environ | {
            "VK_DRIVER_FILES": str(self.folder / f"{driver}.json"),
            "VK_LOADER_LAYERS_DISABLE": "~implicit~",
            "__EGL_VENDOR_LIBRARY_FILENAMES": str(self.folder / "egl.json"),
            "PIGLIT_PLATFORM": "surfaceless_egl",
            "MESA_LOADER_DRIVER_OVERRIDE": "zink",
            "GALLIUM_DRIVER": "zink",
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "MESA_SHADER_CACHE_DISABLE": "true",
            "LP_NUM_THREADS": "0",
            "ZINK_INLINE_UNIFORMS": "0",  # Or Zink folds the uniforms before Dovetail sees them.
        }
        command = [str(lib / "ld-linux-x86-64.so.2"), "--library-path", f"{lib}:{self.tests}/lib"]
        command += [str(self.tests / "bin/shader_runner"), *tests, "-auto", "-fbo"]
        try:
            run = subprocess.run(
                command,
                cwd=self.tests,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=60 + 2 * len(tests),
                check=False,
            )
            return run.stdout.decode(errors="replace")
        except subprocess.TimeoutExpired as timeout:
            return (timeout.stdout or b"").decode(errors="replace")

    def alone(self, test: str, driver: str = "judge") -> Outcome:
        return outcome_of(self.start([test], driver))

    def batch(self, tests: list[str]) -> dict[str, Outcome]:
        """A test that does not pass or skip is run again alone, since an earlier one may have spoilt it."""
        outcomes: dict[str, Outcome] = {}
        while len(left := tests[len(outcomes) :]) > 1:
            logs = re.split(r"(?:^PIGLIT TEST: .*\n)+", self.start([*left, "-report-subtests"], "judge"), flags=re.M)
            for test, log in zip(left, logs[1:] or [""], strict=False):
                outcome = outcome_of(log)
                outcomes[test] = outcome if outcome.result in ("pass", "skip") else self.alone(test)
        return outcomes | {test: self.alone(test) for test in left}

    def batches(self, tests: list[str]) -> list[list[str]]:
        """Tests that need the same context go together. Piglit's SPIR-V mode sticks to a process, so those go alone."""
        groups = collections.defaultdict(list)
        for test in tests:
            text = (self.tests / test).read_text(errors="replace")
            needs = re.findall(
                r"^(?:GL|GLSL|SIZE|rlimit|depthbuffer)\b.*", text.partition("[require]")[2].partition("[")[0], re.M
            )
            groups[test if "SPIRV" in text else str(needs)].append(test)
        return [group[at : at + BATCH] for group in groups.values() for at in range(0, len(group), BATCH)]


def outcome_of(log: str) -> Outcome:
    results = re.findall(r'^PIGLIT: \{.*: "(\w+)" ?\}+$', log, re.M)
    return Outcome(results[0] if results else "crash", set(re.findall(r"^judge: (.*)$", log, re.M)), log)


def read_expected() -> dict[str, str]:
    rows = (line.split("\t") for line in EXPECTED.read_text().splitlines() if line and not line.startswith("#"))
    return {row[0]: row[1] for row in rows}


def verdict_of(test: str, outcome: Outcome, runner: Runner, expected: dict[str, str]) -> str:
    if any(draw.startswith("internal error") for draw in outcome.draws):
        return "FAILED"
    if outcome.result in ("pass", "skip"):
        reason = re.sub(r":\d+:\d+: ", "", outcome.reason_not_judged())
        return (
            "LISTED AS FAILING, but does not" if test in expected else f"not judged: {reason}" if reason else "passed"
        )
    if test in expected:
        return "failed as expected"
    return "FAILED" if runner.alone(test, "libvulkan_lvp").result == "pass" else "not judged: it fails without Dovetail"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="as setup left it")
    parser.add_argument("patterns", nargs="*", default=["*"], help="such as '*/glsl-1.50/*'")
    parser.add_argument("--one-in", type=int, default=1, metavar="N", help="run a fixed sample")
    parser.add_argument("--at-least", type=int, default=1, metavar="N", help="fail if fewer are judged and pass")
    parser.add_argument("-j", type=int, default=os.cpu_count())
    parser.add_argument("-v", action="store_true", help="print every verdict, and the output of failures")
    arguments = parser.parse_args()
    if not (arguments.folder / "versions.txt").exists():
        print(f"there is no piglit in {arguments.folder}: the test piglit.setup says why")
        return 1 if os.environ.get("CI") == "true" else 77

    runner = Runner(arguments.folder)
    expected = read_expected()
    everything = sorted(str(path.relative_to(runner.tests)) for path in runner.tests.rglob("*.shader_test"))
    tests = [test for test in everything if any(fnmatch.fnmatch(test, pattern) for pattern in arguments.patterns)]
    tests = [test for test in tests if zlib.adler32(test.encode()) % arguments.one_in == 0]

    def judge(batch: list[str]) -> list[tuple[str, str, Outcome]]:
        return [
            (test, verdict_of(test, outcome, runner, expected), outcome)
            for test, outcome in runner.batch(batch).items()
        ]

    counts: collections.Counter[str] = collections.Counter()
    with concurrent.futures.ThreadPoolExecutor(arguments.j) as pool:
        for verdicts in pool.map(judge, runner.batches(tests)):
            for test, verdict, outcome in verdicts:
                counts[verdict] += 1
                if verdict[0].isupper() or arguments.v:
                    print(f"{test}\t{verdict}", flush=True)
                if verdict == "FAILED" and arguments.v:
                    print(
                        re.sub(
                            r"^(?=.)", "    ", re.sub(r"\njudge: substituted\n", "", outcome.log)[-1500:], flags=re.M
                        )
                    )
    for verdict, count in counts.most_common():
        print(f"{count:6} {verdict}")
    return 1 if any(verdict[0].isupper() for verdict in counts) or counts["passed"] < arguments.at_least else 0


if __name__ == "__main__":
    sys.exit(main())
