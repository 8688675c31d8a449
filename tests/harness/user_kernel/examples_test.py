#!/usr/bin/env python3
"""Every example kernel passes, and fails with each of several quiet mistakes."""
import unittest

from kernels import EXAMPLES, KernelTest, has_device

# What to replace, with what, and part of the verdict.
MISTAKES = {
    "advect.comp": [
        ("uv - dt", "uv + dt", "inside"),
        ("vec2(cell) + 0.5", "vec2(cell)", "inside"),
        ("dissipation *", "dissipation.xx *", "temperature at"),
        ("dissipation *", "0.99 * dissipation *", "inside"),
    ],
    "buoyancy.comp": [
        ("- a *", "+ a *", "v at"),
        (" - t0", "", "v at"),
        ("imageSize(result))", "imageSize(result) - 1)", "all at the boundary"),
        ("step * (b", "step * (0.99 * b", "v at"),
    ],
    "vorticity.comp": [
        ("dz.x - dx.z", "dx.z - dz.x", "vorticity_y at"),
        ("textureSize(velocity, 0) - 1", "textureSize(velocity, 0) - 2", "inside"),
        ("length(w)", "length(w.xy)", "vorticity_magnitude at"),
    ],
    "confinement.comp": [
        ("vec2(n.y, -n.x)", "vec2(-n.y, n.x)", "inside"),
        ("abs(spin(cell - ivec2(0, 1)))", "spin(cell - ivec2(0, 1))", "inside"),
        ("+ 1e-5", "+ 1e-3", "inside"),
    ],
    "divergence.comp": [
        ("0.5 * (right", "(right", "inside"),
        ("cell.y == last.y ? -centre.y", "cell.y == last.y ? centre.y", "all at the boundary"),
        ("ivec2(0, 1)).y", "ivec2(0, 1)).x", "inside"),
    ],
    "jacobi.comp": [
        ("/ 6.0", "* 0.1666", "inside"),
        ("size.y * cell.z", "size.x * cell.z", "never written"),
        ("if (any(greaterThanEqual(cell, size))) return;", "if (cell.x >= size.x || cell.y >= size.y) return;",
         "wrote out of range, 0 bytes past the end of 'next'"),
    ],
    "gauss_seidel.comp": [
        ("!= parity", "!= 0", "inside"),
        ("sum - imageLoad", "sum + imageLoad", "inside"),
        ("relaxed, omega", "relaxed, 1.0", "inside"),
    ],
    "gradient.comp": [
        ("y * (width + 1) + x", "cell", "u at"),
        ("p[cell - width]) / h", "p[cell - width]) * h", "v at"),
        ("if (y > 0) ", "if (y > 1) ", "v at"),
    ],
    "advect.cu": [
        ("j - dt", "j + dt", "inside"),
        ("v.x / h", "v.x", "inside"),
        ("min(i0 + 1, width - 1)", "min(i0 + 1, width - 2)", "cells are wrong"),
    ],
    "jacobi.cu": [
        ("sum - b[cell]", "sum + b[cell]", "inside"),
        ("x < nx - 1", "x < nx", "all at the boundary"),
        ("cell >= nx * ny * nz", "cell > nx * ny * nz", "wrote out of range"),
    ],
}


class Examples(KernelTest):
    def test_every_example_has_its_mistakes(self):
        self.assertEqual(set(MISTAKES), {path.name for path in EXAMPLES.iterdir() if path.suffix})

    def judge(self, backend, suffix):
        if not has_device(backend):
            self.skipTest(f"no {backend} device")
        for name in (name for name in MISTAKES if name.endswith(suffix)):
            with self.subTest(name):
                self.assertRegex(self.example(name), r"PASS .* yours [\d.e-]+ .* plain [\d.e-]+ .* tuned [\d.e-]+")
            for old, new, symptom in MISTAKES[name]:
                with self.subTest(name, mistake=new):
                    printed = self.example(name, (old, new), status=1)
                    self.assertIn(symptom, printed)
                    self.assertNotIn("GB/s", printed)

    def test_glsl(self):
        self.judge("glsl", ".comp")

    def test_cuda(self):
        self.judge("cuda", ".cu")


if __name__ == "__main__":
    unittest.main()
