#!/usr/bin/env python3
"""Measures how often `compare` cries wolf on this machine, and how often it catches a slowdown.

It repeats one command, and compares each record with the one before: as it is, and with every time 5% longer.
Example: scripts/gate_trial.py solve --grid 128x128x128 --backend cuda,glsl
"""
import argparse
import collections
import json
import pathlib
import subprocess
import tempfile


def verdicts(program, old, new):
    """Each case's id, verdict, and smallest visible change."""
    result = subprocess.run([program, "compare", old, new, "--format", "json"], stdout=subprocess.PIPE, check=False)
    for case in json.loads(result.stdout)["cases"]:
        yield case["id"], case["verdict"], case["metrics"].get("time", {}).get("smallest_visible", 0)


def write_slowed(source, target, factor):
    record = json.loads(source.read_text())
    for time in (case["time_ms"] for case in record["cases"] if case["status"] == "ok"):
        time["samples"] = [factor * ms for ms in time["samples"]]
    target.write_text(json.dumps(record))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", default=pathlib.Path(__file__).resolve().parent.parent / "build/plumebench")
    parser.add_argument("--comparisons", type=int, default=20)
    parser.add_argument("--slowdown", type=float, default=5, help="in percent")
    parser.add_argument("--keep", type=pathlib.Path, help="a folder for the records")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="run or solve, with its arguments")
    options = parser.parse_args()
    if not options.command:
        parser.error("name a command to repeat")

    unchanged, slowed = (collections.defaultdict(collections.Counter) for _ in range(2))
    visible = collections.defaultdict(float)
    with tempfile.TemporaryDirectory() as scratch:
        records = [(options.keep or pathlib.Path(scratch)) / f"{i:03}.json" for i in range(options.comparisons + 1)]
        for path in records:
            subprocess.run([options.program, *options.command, "-o", path], stdout=subprocess.DEVNULL, check=True)
        planted = pathlib.Path(scratch) / "planted"
        for old, new in zip(records, records[1:]):
            for case, verdict, smallest in verdicts(options.program, old, new):
                unchanged[case][verdict] += 1
                visible[case] = max(visible[case], smallest)
            write_slowed(new, planted, 1 + options.slowdown / 100)
            for case, verdict, _ in verdicts(options.program, old, planted):
                slowed[case][verdict] += 1
    for case in unchanged:
        print(f"{case}\n  unchanged: {dict(unchanged[case])}\n  {options.slowdown:g}% slower: {dict(slowed[case])}")
        print(f"  smallest visible change, at worst: {visible[case]:.1%}")


if __name__ == "__main__":
    main()
