#!/usr/bin/python3
"""The rows of scripts/targets.py that time `simulate`: that they can be measured, and how they are judged."""
import argparse
import dataclasses
import json
import pathlib
import subprocess
import sys
import unittest

from workspace import PROGRAM, Workspace

ROOT = pathlib.Path(__file__).resolve().parents[3]
sys.path.append(str(ROOT / "scripts"))
import targets  # noqa: E402


class Targets(Workspace):
    def test_each_row_measures_a_small_case(self):
        numbers = {"clock/step/cuda": (32, 64), "output/picture-2d/cuda": (32, 4), "output/picture-3d/cuda": (32, 4),
                   "output/dump/cuda": (32,)}
        found = {}
        for row in targets.simulate_rows():
            grid = "x".join("8" for _ in row.work.case["grid"].split("x"))
            case = row.work.case | dict(grid=grid, backend="cpu", kernels="plain", precision="fp64")
            work = dataclasses.replace(row.work, case=case, numbers=numbers[row.name])
            targets.measure(work, row.name, argparse.Namespace(program=PROGRAM, folder=self.folder))
            found[row.name] = targets.find(work, row.name, self.folder)
        self.assertEqual([clock["first_step"] for clock in found["clock/step/cuda"]["clocks"]], [16, 16])
        self.assertEqual(found["output/picture-3d/cuda"]["pictures"], 4)
        self.assertGreater(found["output/picture-2d/cuda"]["yardstick_ms"], 0)
        self.assertGreater(found["output/dump/cuda"]["bytes"], 7 * 8**3 * 8)
        self.assertEqual([file.suffix for file in self.folder.iterdir()], [".times"] * 4)

    def test_a_terminal_shows_each_result_before_the_next_case_starts(self):
        command = [PROGRAM, "solve", "--grid", "8x8,16x16", "--backend", "cpu", "--workers", "1"]
        pieces, _ = targets.simulate_clock.on_terminal(command, self.folder)
        self.assertRegex("".join(text for _, text in pieces),
                         r"(?s)\[1/2\][^\r]*: fp64 converged, about [\d.]+ ms, residual \d.*\[2/2\].*ms/solve")

    def test_print_judges_the_files_that_are_there(self):
        record = json.loads((ROOT / "results/h100/cuda-step-256.json").read_text())
        record["cases"][0]["time_ms"]["median"] = 2
        (self.folder / "step.json").write_text(json.dumps(record))
        for name, times, ending in [("clock/step", dict(ms=2.08), r" 4 +5 % +met"),
                                    ("clock/step", dict(ms=1.8), r" 10 +5 % +short by 2.00"),
                                    ("output/dump", dict(ms=600, yardstick_ms=800), r" 0.75 +1 times +met"),
                                    ("output/dump", dict(ms=1200, yardstick_ms=800), r" 1.5 +1 times +short by 1.50")]:
            (self.folder / f"{name.replace('/', '-')}-cuda.times").write_text(json.dumps(times))
            result = subprocess.run([sys.executable, targets.__file__, "--print", "--folder", self.folder, name],
                                    capture_output=True, text=True, check=False)
            self.assertRegex(result.stdout, ending)
            self.assertEqual(result.returncode, "short" in ending)


if __name__ == "__main__":
    unittest.main()
