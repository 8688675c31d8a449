#!/usr/bin/env python3
"""Measures each of the project's speed targets, which are an H100's, and prints the figure beside its target.

Exits with 1 unless every row that it prints is met. Example: scripts/targets.py 'solve/.*256.*/cuda'
"""
import argparse
import dataclasses
import json
import math
import pathlib
import re
import shlex
import subprocess
import sys
import tempfile

import typing

import simulate_clock

ROOT = pathlib.Path(__file__).resolve().parents[1]
CUBE, SMALL_CUBE, LARGE_CUBE, SQUARE = "256x256x256", "128x128x128", "512x512x512", "1024x1024"
UNTUNED = {CUBE: ["250x250x250", "255x257x129"], SQUARE: ["1000x1000", "1920x1080"]}
FIRST_RESULT = "wait/first-result"  # ends when the first case's time is on the terminal
FIGURES = {
    "ms": lambda case: case["time_ms"]["median"],
    "ns/cell": lambda case: case["time_ms"]["median"] * 1e6 / math.prod(case["grid"]),
    "Gupd/s": lambda case: case["updates_per_s"] / 1e9,
    "B/cell": lambda case: case["memory_bytes_per_cell"],
    "s": lambda seconds: seconds,
    "times": lambda times: times["ms"] / times["yardstick_ms"],
}


@dataclasses.dataclass
class Simulated:
    """Runs of `simulate` on a case, which `timer` of simulate_clock.py makes from these step counts."""
    case: dict
    timer: typing.Callable
    numbers: tuple


@dataclasses.dataclass
class Row:
    name: str
    # A dict is a case, by its keys in a record. A list is the program's arguments and a str is a shell's, timed whole.
    work: dict | list | str | Simulated
    target: float
    unit: str = "ms"
    baseline: dict | None = None  # makes the figure a ratio to this case's


def solve(problem, grid, solver, precision="fp32"):
    return dict(scenario=problem, grid=grid, solver=solver, precision=precision, backend="cuda", kernels="tuned")


def step(scenario="plume", grid=CUBE, **axes):
    usual = dict(layout="staggered", advection="rk2", integrator="split", sampling="exact", overrides={})
    return solve(scenario, grid, "multigrid:1e-3") | usual | axes


def cells(grid):
    return math.prod(map(int, grid.split("x")))


def in_both_apis(section, case, target, unit="ms", glsl=1.3):
    """The rows of a CUDA target: GLSL's is `glsl` times as slow, and an untuned size's 1.25 times as slow a cell."""
    method = case["solver"].split(":")[0]
    slowdowns = {"cuda": 1} if method == "spectral" else {"cuda": 1, "glsl": glsl}
    grids = {case["grid"]: 1}
    for grid in UNTUNED.get(case["grid"], []):
        if method != "spectral" or "257" not in grid:  # transforms are fast only for small prime factors
            grids[grid] = 1.25 * cells(grid) / cells(case["grid"])
    for grid, size in grids.items():
        for api, slowdown in slowdowns.items():
            yield Row(f"{section}/{case['scenario']}/{grid}/{method}/{case['precision']}/{api}",
                      case | dict(grid=grid, backend=api), target * size * slowdown if unit == "ms" else target / slowdown,
                      unit)


def speed_rows():
    for problem, grid, solver, ms in [
            ("box", CUBE, "multigrid:1e-4", 1.0), ("box", SMALL_CUBE, "multigrid:1e-4", 0.21),
            ("box", LARGE_CUBE, "multigrid:1e-4", 6.5), ("box", SQUARE, "multigrid:1e-4", 0.2),
            ("box", "4096x4096", "multigrid:1e-3", 0.8), ("sphere", SMALL_CUBE, "mgpcg:1e-4", 0.5),
            ("sphere", CUBE, "mgpcg:1e-4", 1.9), ("sphere", LARGE_CUBE, "mgpcg:1e-4", 12),
            ("box", CUBE, "spectral", 0.6), ("periodic", CUBE, "spectral", 0.42)]:
        yield from in_both_apis("solve", solve(problem, grid, solver), ms, glsl=2.5 if grid in (SMALL_CUBE, SQUARE) else 1.3)
    for solver, precision, rates in [("jacobi:40", "fp32", (2000, 800)), ("jacobi:40", "fp16", (2400, 1000)),
                                     ("gauss-seidel:40", "fp32", (1400, 450))]:
        for grid, rate in zip(("8192x8192", LARGE_CUBE), rates):
            yield from in_both_apis("relax", solve("box", grid, solver, precision), rate, "Gupd/s", glsl=1.8)
    dye = step("dye", "256x256", solver="jacobi:20", precision="fp16", layout="collocated", advection="euler",
               sampling="hardware")
    for case, ms, glsl in [(step(), 1.9, 1.3), (step(precision="mixed"), 1.4, 1.3), (step(grid=SMALL_CUBE), 0.35, 2.5),
                           (step("plume2d", SQUARE), 0.2, 2.5), (dye, 0.03, 2.5)]:
        yield from in_both_apis("step", case, ms, glsl=glsl)
    for name, case, limit in [("multigrid", solve("box", LARGE_CUBE, "multigrid:1e-4"), 20),
                              ("mgpcg", solve("sphere", LARGE_CUBE, "mgpcg:1e-4"), 36),
                              ("step-fp32", step(), 64), ("step-mixed", step(precision="mixed"), 40)]:
        yield Row(f"memory/{name}/cuda", case, limit, "B/cell")


def survey_rows():
    def sides(kind):
        return {f"boundary.{side}": kind for side in ("left", "right", "bottom", "top", "back", "front")}

    ball = {"obstacle": '[{shape="sphere",center=[0.5,0.5,0.5],radius=0.15}]'}
    for name, axes, ratio in [
            ("maccormack", dict(advection="maccormack"), 2.5), ("reflection", dict(integrator="reflection"), 2.5),
            ("obstacle", dict(solver="mgpcg:1e-3", overrides=ball), 2.5),
            ("viscosity", dict(overrides={"fluid.viscosity": "0.001"}), 2.5),
            ("collocated", dict(layout="collocated"), 1.25), ("hardware", dict(sampling="hardware"), 1.25),
            ("periodic", dict(overrides=sides("periodic")), 1.25), ("open", dict(overrides=sides("open")), 1.25)]:
        yield Row(f"survey/{name}/cuda", step(**axes), ratio, baseline=step())
    for precision in ("mixed", "fp16"):
        yield Row(f"survey/{precision}/cuda", step(solver="multigrid:2", precision=precision), 1 / 1.3,
                  baseline=step(solver="multigrid:2"))
    yield Row("survey/largest/cuda", step(grid="1024x1024x1024", precision="mixed"), 1.25, "ns/cell", step(precision="mixed"))
    reference = dict(backend="cpu", kernels="plain", precision="fp64")
    yield Row("survey/reference/cpu", step(**reference), 1.5, "ns/cell", step(grid="64x64x64", **reference))
    for name, arguments, seconds in [
            ("default-run", ["run"], 60), ("case-256", arguments_of(step()), 15),
            ("case-512", arguments_of(step(grid=LARGE_CUBE)), 60), ("help", ["--help"], 0.1),
            ("devices", ["devices"], 3)]:
        yield Row(f"wait/{name}", arguments, seconds, "s")
    yield Row(FIRST_RESULT, ["run", "plume2d"], 3, "s")


def simulate_rows():
    yield Row("clock/step/cuda", Simulated(step(), simulate_clock.step_time, (800, 2800)), 5, "%", step())
    # The dump is last, since the disk may stay busy with deleting it.
    for name, case, timer, numbers in [("picture-2d", step("plume2d", SQUARE), simulate_clock.picture_time, (3200, 32)),
                                       ("picture-3d", step(), simulate_clock.picture_time, (800, 8)),
                                       ("dump", step(), simulate_clock.dump_time, (800,))]:
        yield Row(f"output/{name}/cuda", Simulated(case, timer, numbers), 1, "times")


def project_rows():
    root = shlex.quote(str(ROOT))
    yield Row("project/build", f"cmake -G Ninja -S {root} -B . && ninja", 600, "s")
    yield Row("project/test", f"XDG_CACHE_HOME=$PWD {root}/scripts/test", 300, "s")  # no shader is cached


def arguments_of(case):
    axes = dict(case)
    words = ["run" if "layout" in case else "solve", *([] if "layout" in case else ["--problem"]), axes.pop("scenario")]
    for key, value in axes.pop("overrides", {}).items():
        words += ["--set", f"{key}={value}"]
    return words + [word for key, value in axes.items() if value != "fp64" for word in (f"--{key}", value)]


def file_of(work, name, folder):
    return folder / (re.sub(r"\W", "-", name) + {dict: ".json", Simulated: ".times"}.get(type(work), ".seconds"))


def measure_simulated(work, file, options):
    command = (str(options.program), "simulate", *arguments_of(work.case)[1:])
    with tempfile.TemporaryDirectory(dir=options.folder) as scratch:
        times = work.timer(command, pathlib.Path(scratch), *work.numbers)
    file.write_text(json.dumps(times, indent=1, default=dataclasses.asdict) + "\n")


def measure(work, name, options):
    """Leaves a record of a case, or the seconds that a command took, in the folder."""
    file = file_of(work, name, options.folder)
    file.unlink(missing_ok=True)
    if isinstance(work, Simulated):
        return measure_simulated(work, file, options)
    if isinstance(work, dict):
        studies = ["--no-studies"] if "layout" in work else []  # no row reads them
        work = [*arguments_of(work), *studies, *(["--workers", options.workers] if options.workers else []), "-o", file]
    command = ["sh", "-c", work] if isinstance(work, str) else [options.program, *work]
    with tempfile.TemporaryDirectory() as scratch:
        _, seconds = simulate_clock.on_terminal(command, scratch, ", about " if name == FIRST_RESULT else None)
    if file.suffix == ".seconds":
        file.write_text(f"{seconds:.3f}\n")


def find(work, name, folder):
    """The newest measurement in the folder, or None."""
    if not isinstance(work, dict):
        file = file_of(work, name, folder)
        return json.loads(file.read_text()) if file.exists() else None
    records = [json.loads(file.read_text()) for file in folder.glob("*.json")]
    wanted = work | dict(grid=[int(count) for count in work["grid"].split("x")], storage="buffer")
    if "layout" not in work:
        wanted["scenario_hash"] = "noise"
    for record in sorted(records, key=lambda record: record["machine"]["date"], reverse=True):
        for case in record["cases"]:
            if wanted.items() <= ({"integrator": "split"} | case).items():
                return case | dict(device=record["machine"]["devices"][case["backend"]].get("name", ""))
    return None


def judge(row, folder):
    """The figure, and the verdict."""
    found = [find(work, row.name, folder) for work in (row.work, row.baseline) if work]
    if None in found:
        return math.nan, "not measured"
    cases = [case for case, work in zip(found, (row.work, row.baseline)) if isinstance(work, dict)]
    for case in cases:
        if case["status"] != "ok":
            return math.nan, f"{case['status']}: {case['reason']}"
    if row.unit == "%":
        figure = 100 * abs(found[0]["ms"] / FIGURES["ms"](found[1]) - 1)
    else:
        figure = FIGURES[row.unit](found[0]) / (FIGURES[row.unit](found[1]) if row.baseline else 1)
    shortfall = row.target / figure if row.unit == "Gupd/s" else figure / row.target
    stalled = any(case["outcome"] == "stalled" or case.get("diffusion_stalled") for case in cases)
    verdict = "stalled" if stalled else "met" if shortfall <= 1 else f"short by {shortfall:.2f} times"
    return figure, verdict + "".join(f"  ({case['device']})" for case in cases[:1])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", type=re.compile, help="regular expressions that choose rows by name")
    parser.add_argument("--folder", type=pathlib.Path, default=ROOT / "build/targets", help="of the records")
    parser.add_argument("--print", action="store_true", help="run nothing, and read the records that are there")
    parser.add_argument("--workers", help="samples of each case; 1 is the quickest")
    parser.add_argument("--program", type=pathlib.Path, default=ROOT / "build/plumebench")
    options = parser.parse_args()
    options.folder, options.program = options.folder.resolve(), options.program.resolve()
    rows = [row for row in (*speed_rows(), *survey_rows(), *simulate_rows(), *project_rows())
            if not options.patterns or any(pattern.search(row.name) for pattern in options.patterns)]
    if not rows:
        parser.error("no row has such a name; --print lists them all")
    if not options.print:
        if not options.program.is_file():
            parser.error(f"there is no {options.program}; scripts/bench builds it")
        options.folder.mkdir(parents=True, exist_ok=True)

    print(f"{'row':48} {'measured':>9} {'target':>9}")
    measured, all_met = [], True
    for row in rows:
        for work, name in [(row.baseline, f"{row.name}/baseline"), (row.work, row.name)]:
            if work and not options.print and work not in measured:
                try:
                    measure(work, name, options)
                except (subprocess.CalledProcessError, OSError, ValueError) as error:
                    print(getattr(error, "output", "").rpartition("\033[K")[2], error, file=sys.stderr)
                measured.append(work)
        figure, verdict = judge(row, options.folder)
        all_met = all_met and verdict.startswith("met")
        shown = "-" if math.isnan(figure) else f"{figure:.4g}"
        unit = "times" if row.baseline and row.unit != "%" else row.unit
        print(f"{row.name:48} {shown:>9} {row.target:9.4g} {unit:6} {verdict}", flush=True)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
