"""spirv2dxil on Fossilize archives. $SPIRV2DXIL names the program."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import example
import foz
import generate
from foz import text_of


class Archives(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.entries = example.objects() + example.pipelines()
        self.write("a.foz", foz.archive_of(self.entries))

    def write(self, name: str, data: bytes | bytearray) -> None:
        (self.folder / name).write_bytes(data)

    def run_with(self, arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        command = [os.environ["SPIRV2DXIL"], *arguments.split()]
        run = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run

    def summary_of(self, arguments: str, status: int = 0) -> Any:
        return json.loads(self.run_with("--reflect - " + arguments, status).stdout)

    def output(self, pipeline: int, name: str) -> bytes:
        return (self.folder / "out" / text_of(pipeline) / name).read_bytes()

    def test_summarises(self) -> None:
        summary = self.summary_of("a.foz")
        self.assertEqual((summary["translated"], summary["libraries"], summary["refused"]), (7, 4, 0))
        self.assertLess(summary["signature_rows"]["after"], summary["signature_rows"]["before"])
        self.assertIn("translated 7 of 7 pipelines from 1 archive", self.run_with("a.foz").stdout)

    def test_gives_what_the_same_state_gives_on_the_command_line(self) -> None:
        for stage in ("vert", "frag", "comp"):
            self.write(f"{stage}.spv", example.spirv(stage))
        self.run_with("--out-dir out a.foz")
        state = "--spec 7=3 --flip-y 1 --depth-range minus-one-to-one --vertex-format 1=R8G8B8A8_USCALED"
        in_pass = " --view-mask 3 --color-mask 1=none"
        for pipeline, more in (
            (example.WHOLE, ""),
            (example.LINKED, ""),
            (example.IN_PASS, in_pass),
            (example.IN_PASS2, in_pass),
        ):
            self.run_with(f"{state}{more} -o v.dxil vert.spv -o f.dxil frag.spv")
            self.assertEqual(self.output(pipeline, "vertex.dxil"), (self.folder / "v.dxil").read_bytes())
            self.assertEqual(self.output(pipeline, "fragment.dxil"), (self.folder / "f.dxil").read_bytes())
        reflection = json.loads(self.output(example.DISPATCH, "reflection.json"))["pipelines"][0]
        self.assertEqual(reflection["runtime_data"], ["base_group.x"])
        self.assertTrue(reflection["uses_layout_root_signature"])

    def test_reads_version_5_and_stored_entries(self) -> None:
        self.write("a.foz", foz.archive_of(self.entries, version=5, deflate=False))
        self.assertEqual(self.summary_of("a.foz")["translated"], 7)

    def test_takes_any_number_in_a_field_that_vulkan_ignores(self) -> None:
        sampler = next(entry for entry in self.entries if entry.tag == foz.SAMPLER)
        sampler.fields |= {"compareOp": -842150451, "borderColor": 0xCDCDCDCD}
        self.write("a.foz", foz.archive_of(self.entries))
        self.assertEqual(self.summary_of("a.foz")["translated"], 7)

    def test_reads_the_units_of_a_depth_bias(self) -> None:
        entries = [example.graphics(number) for number in (1, 2)]
        for entry, factor, units in zip(entries, (2.0, 2.0**-23), (1, 2), strict=True):
            entry.fields["rasterizationState"] |= {
                "polygonMode": 2,
                "depthBiasEnable": 1,
                "depthBiasConstantFactor": factor,
                "pNext": [{"sType": 1000283002, "depthBiasRepresentation": units, "depthBiasExact": 0}],
            }
        self.write("a.foz", foz.archive_of(example.objects() + entries))
        self.run_with("--out-dir out a.foz")
        self.assertEqual(self.output(1, "geometry.dxil"), self.output(2, "geometry.dxil"))

    def test_names_a_version_that_it_does_not_know(self) -> None:
        self.write("b.foz", foz.archive_of(self.entries, version=7))
        run = self.run_with("b.foz a.foz", 1)
        self.assertIn("b.foz: error: it has version 7", run.stderr)
        self.assertIn("translated 7 of 7", run.stdout)

    def test_finds_modules_in_another_archive_and_counts_a_pipeline_once(self) -> None:
        self.write("a.foz", foz.archive_of(example.pipelines()))
        self.write("b.foz", foz.archive_of(example.objects()))
        self.assertEqual(self.summary_of("a.foz a.foz b.foz")["translated"], 7)

    def test_groups_refusals_by_cause(self) -> None:
        missing = [example.graphics(0xC0 + i, layout=text_of(0xDEAD0 + i)) for i in range(3)]
        self.write(
            "b.foz", foz.archive_of([example.graphics(0xD0, subpass=9, renderPass=text_of(example.PASS)), *missing])
        )
        summary = self.summary_of("a.foz b.foz", 1)
        self.assertEqual(summary["translated"], 7)
        self.assertEqual(
            [(r["pipelines"], r["example"]) for r in summary["refusals"]], [(3, text_of(0xC0)), (1, text_of(0xD0))]
        )
        self.assertIn("is in none of the archives", summary["refusals"][0]["message"])

    def test_takes_what_is_whole_of_a_cut_archive(self) -> None:
        for lost in (1, len(self.entries[-1].framed()) - 1):
            self.write("a.foz", foz.archive_of(self.entries)[:-lost])
            run = self.run_with("a.foz")
            self.assertIn("is cut short", run.stderr)
            self.assertIn("translated 6 of 6", run.stdout)

    def test_steps_over_a_damaged_header(self) -> None:
        before = len(foz.archive_of(example.objects()))
        for offset, junk in (0, b"?"), (40, struct.pack("<I", 5)), (40, struct.pack("<I", 1500)), (40, b"\xff" * 4):
            data = bytearray(foz.archive_of(self.entries))
            data[before + offset : before + offset + len(junk)] = junk
            self.write("a.foz", data)
            self.assertEqual(self.summary_of("a.foz", 1)["translated"], 6)

    def test_takes_a_whole_copy_of_a_damaged_entry(self) -> None:
        data = bytearray(foz.archive_of(self.entries))
        data[100] ^= 1
        self.write("b.foz", data)
        self.assertIn("checksum", self.summary_of("b.foz", 1)["refusals"][0]["message"])
        self.assertEqual(self.summary_of("b.foz a.foz")["translated"], 7)

    def test_refuses_libraries_in_a_cycle(self) -> None:
        self.write(
            "b.foz", foz.archive_of([example.graphics(1, pNext=[{"sType": 1000290000, "libraries": [text_of(1)]}])])
        )
        self.assertIn("cycle", self.run_with("b.foz", 1).stdout)

    def test_explains_one_pipeline(self) -> None:
        run = self.run_with(f"--pipeline {example.WHOLE:x} --explain -d a.foz")
        self.assertRegex(run.stdout, r"unread .* dropped")
        self.assertIn("translated 1 of 1", run.stdout)
        self.assertIn("before linking", run.stderr)
        self.assertIn("no pipeline", self.run_with("--pipeline 99 a.foz", 1).stderr)

    def test_refuses_options_that_it_would_ignore(self) -> None:
        for options in "--flip-y 1", "-o a.dxil", "--layout a.json", "--explain", "--large-points refuse", "a.spv":
            self.run_with(f"{options} a.foz", 2)
        self.run_with("--out-dir out a.spv", 2)

    def test_never_replaces_an_archive(self) -> None:
        self.run_with("--reflect a.foz a.foz", 2)
        self.write("b.foz", foz.archive_of(self.entries))
        self.run_with("--reflect a.foz b.foz", 2)
        self.run_with("--cache a.foz b.foz", 2)
        self.assertEqual((self.folder / "a.foz").read_bytes(), foz.archive_of(self.entries))

    def test_gives_the_same_from_a_cache_and_on_several_threads(self) -> None:
        self.write("big.foz", foz.file_header() + b"".join(generate.frames(self.entries, 1100)))
        summaries = [
            self.summary_of(f"{more} big.foz") | {"seconds": 0} for more in ("-j 1", "-j 4 --cache c", "--cache c")
        ]
        self.assertEqual(summaries[0]["translated"], 700)
        self.assertEqual(summaries[1:], summaries[:1] * 2)
