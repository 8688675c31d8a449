#!/usr/bin/python3
"""Reads each export of a real record as its own reader would.

Usage: exports_test.py PROGRAM
"""
import csv
import io
import json
import pathlib
import subprocess
import sys
import tempfile
import unittest
from xml.etree import ElementTree

PROGRAM = pathlib.Path(sys.argv.pop(1)).resolve()
COMPARE_PY = "/usr/share/benchmark/compare.py"  # of libbenchmark-tools
AWKWARD = '=1+1,"<b>&|`x`@é'


def strict_json(text):
    return json.loads(text, parse_constant=lambda word: sys.exit(f"an export holds {word}"))


class Exports(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        temporary = tempfile.TemporaryDirectory()
        cls.addClassCleanup(temporary.cleanup)
        cls.folder = pathlib.Path(temporary.name)
        (cls.folder / "s.toml").write_text(f"name = '{AWKWARD}'\nsize = [1, 1]\ngrid = [8, 8]\ndt = 0.1\nsteps = 2\n")
        command = "run s.toml --backend cpu --workers 3 --set initial.density=1,nan --grid 8,999999 -o r.json"
        subprocess.run([PROGRAM, *command.split()], cwd=cls.folder, capture_output=True, check=False)
        cls.record = strict_json((cls.folder / "r.json").read_text())
        statuses = [case["status"] for case in cls.record["cases"]]
        assert statuses == ["ok", "skipped", "failed", "skipped"], statuses
        cls.ok = cls.record["cases"][0]
        cls.median = cls.ok["time_ms"]["median"]

    def export(self, name, record=None, status=0):
        (self.folder / "in.json").write_text(json.dumps(record or self.record))
        result = subprocess.run([PROGRAM, "export", "in.json", "--format", name], cwd=self.folder, capture_output=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout.decode()

    def test_compare_py_sees_a_planted_slowdown_and_no_failed_case(self):
        slower = json.loads(json.dumps(self.record))
        time = slower["cases"][0]["time_ms"]
        time.update(median=1.25 * time["median"], samples=[1.25 * ms for ms in time["samples"]])
        for name, record in (("old", self.record), ("new", slower)):
            (self.folder / name).write_text(self.export("google-benchmark", record))
        subprocess.run([sys.executable, COMPARE_PY, "--dump_to_json", "diff", "benchmarks", "old", "new"],
                       cwd=self.folder, capture_output=True, check=True)
        rows = json.loads((self.folder / "diff").read_text())
        self.assertEqual([row["name"] for row in rows], [self.ok["id"], self.ok["id"] + "_median", "OVERALL_GEOMEAN"])
        self.assertEqual(rows[0]["utest"]["nr_of_repetitions"], 3)
        self.assertAlmostEqual(rows[1]["measurements"][0]["real_time"], 1e6 * self.median)
        for row in rows:
            self.assertAlmostEqual(row["measurements"][0]["time"], 0.25)

    def test_bencher_gets_nanoseconds_within_their_bounds(self):
        benchmarks = strict_json(self.export("bencher"))
        self.assertEqual(list(benchmarks), [self.ok["id"]])
        measures = benchmarks[self.ok["id"]]
        self.assertEqual(measures["residual"], {"value": self.ok["residual"]})
        low, high = self.ok["time_ms"]["interval"]
        self.assertEqual(measures["latency"],
                         {"value": 1e6 * self.median, "lower_value": 1e6 * low, "upper_value": 1e6 * high})

    def test_github_action_benchmark_gets_no_zero(self):
        self.assertEqual(self.ok["error"]["kernel"], 0)
        entries = strict_json(self.export("github-action-benchmark"))
        self.assertEqual((entries[0]["value"], entries[0]["unit"]), (self.median, "ms"))
        for entry in entries:
            self.assertLessEqual(set(entry), {"name", "unit", "value", "range", "extra"})
            self.assertGreater(entry["value"], 0)
            self.assertNotRegex(entry["name"], "[`|]")

    def test_a_tracker_gets_an_error_and_not_an_empty_file(self):
        for name in ("google-benchmark", "bencher", "github-action-benchmark"):
            self.assertEqual(self.export(name, {**self.record, "cases": self.record["cases"][1:]}, status=2), "")

    def test_junit_has_every_case_once(self):
        suite = ElementTree.fromstring(self.export("junit", {**self.record, "planned": ["never run"]}))[0]
        self.assertEqual([case.get("name") for case in suite], [c["id"] for c in self.record["cases"]] + ["never run"])
        self.assertEqual([case[0].tag for case in suite], ["system-out", "skipped", "failure", "skipped", "error"])
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors", "skipped")], ["5", "1", "1", "2"])
        self.assertEqual(["time" in case.attrib for case in suite], [True] + 4 * [False])

    def test_csv_keeps_names_as_text(self):
        def rows(record):
            return list(csv.DictReader(io.StringIO(self.export("csv", record), newline="")))

        self.assertEqual([row["time_ms"] and float(row["time_ms"]) for row in rows(self.record)], [self.median, "", "", ""])
        guarded = [AWKWARD, "+1", "-1", "@a", " =1", "1e5", "3-4", "TRUE", "Mar-5"]
        cases = [{**self.ok, "id": name, "scenario": name} for name in guarded + ["marsh", "éa"]]
        self.assertEqual([row["scenario"] for row in rows({**self.record, "cases": cases})],
                         ["'" + name for name in guarded] + ["marsh", "éa"])

    def test_markdown_keeps_names_in_their_cells(self):
        table = [line for line in self.export("markdown").splitlines() if line.startswith("|")]
        self.assertEqual(len(table), 6)
        self.assertEqual(len({line.replace("\\|", "").count("|") for line in table}), 1)
        self.assertTrue(table[2].startswith("| `` " + AWKWARD.replace("|", "\\|")), table[2])
        self.assertIn("| - | - | - | - | - | - | `failed: ", table[4])


if __name__ == "__main__":
    unittest.main()
