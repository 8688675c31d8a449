"""Records from a toy model of a GPU, in which the right answers are known. No figure here was measured."""
import itertools
import math

SOLVERS = ["jacobi:10", "jacobi:40", "jacobi:160", "gauss-seidel:10", "gauss-seidel:40", "multigrid:1", "multigrid:2"]
SLOWDOWNS = {"cuda": 1, "glsl": 1.25, "fp32": 1, "fp16": 0.8, "tuned": 1, "plain": 2}


def case(solver="multigrid:1", size=64, backend="cuda", precision="fp32", kernels="tuned", **keys):
    method, count = solver.split(":")[0], int(solver.split(":")[1])
    cells = size**3
    # Multigrid has a high cost of launching, and an error that does not grow with the grid.
    solve = count * (0.08 + cells * 2e-8 if method == "multigrid" else 0.002 + cells * 3e-9)
    ms = (solve + 0.01 + cells * 6e-8) * SLOWDOWNS[backend] * SLOWDOWNS[precision] * SLOWDOWNS[kernels]
    error = 5e-3 * 0.06**count if method == "multigrid" else 1e-4 * size / count / (1 if method == "jacobi" else 1.5)
    error = math.hypot(error, 2e-4 if precision == "fp16" else 0)
    stages = [("advect", 0, 0.7 * (ms - solve)), ("buoyancy", 0, 0.3 * (ms - solve)), ("smooth", 0, solve)]
    identity = {"scenario": "plume", "scenario_hash": "0", "grid": [size] * 3, "backend": backend, "kernels": kernels,
                "solver": solver, "precision": precision, "storage": "buffer", "rounding": "nearest",
                "layout": "staggered", "advection": "rk2", "sampling": "exact", "software": False}
    identity["id"] = "/".join(str(keys.get(key, value)) for key, value in identity.items())
    if keys.get("status", "ok") != "ok":
        return identity | keys
    return identity | {
        "status": "ok", "time_ms": {"median": ms, "p95": 1.1 * ms, "samples": [ms], "raw": [ms] * 15, "batch": 1},
        "outcome": "fixed", "iterations": count, "residual": 2 * error, "residual_history": [],
        "error": {"kernel": 1e-7, "projection": error, "divergence": 3 * error}, "copy_share": 0.6,
        "stages": [{"pass": name, "level": level, "time_ms": max(time, 0)} for name, level, time in stages]} | keys


def sweep(sizes=(32, 64, 128, 256)):
    axes = itertools.product(SOLVERS, sizes, ["cuda", "glsl"], ["fp32", "fp16"], ["tuned", "plain"])
    return [case(*values) for values in axes]


def record(cases, card="Model GPU", day=1, commit="abcdef0", command=("run", "plume")):
    devices = {"cpu": {"name": "Model CPU", "api": "OpenMP", "software": False},
               "cuda": {"name": card, "api": "CUDA", "software": False, "copy_gb_per_s": 3000, "launch_us": 3},
               "glsl": {"name": card + "/PCIe/SSE2", "api": "OpenGL", "software": False}}
    machine = {"date": f"2027-01-{day:02}T00:00:00Z", "command": ["plumebench", *command], "version": "0.1.0",
               "commit": commit, "compiler": "GNU", "flags": "-O3", "devices": devices}
    return {"format": 1, "machine": machine, "cases": cases}
