#!/usr/bin/python3
"""`check` on shaders as engines have them, on wrong usage, and what it writes."""
import json
import re
import unittest

import jsonschema
from browser import open_browser
from kernels import ROOT, KernelTest, command_of

IMAGES = """
layout(local_size_x = 8, local_size_y = 8) in;
layout(rg32f) readonly uniform image2D vel;
layout(r32f) writeonly uniform image2D result;
"""
DIVERGENCE = """
void main() {
  ivec2 c = ivec2(gl_GlobalInvocationID.xy);
  imageStore(result, c, vec4(0.5 * (at(c + ivec2(1, 0)).x - at(c - ivec2(1, 0)).x +
                                    at(c + ivec2(0, 1)).y - at(c - ivec2(0, 1)).y)));
}
"""
CLAMPED = "vec2 at(ivec2 c) { return imageLoad(vel, clamp(c, ivec2(0), imageSize(vel) - 1)).xy; }\n"
CHECK = "check k.comp --stage divergence --bind vel=velocity,result=out"


class Conventions(KernelTest):
    def test_each_kind_of_edge_passes_as_itself_and_is_named_otherwise(self):
        inside = "ivec2 n = imageSize(vel), d = clamp(c, ivec2(0), n - 1); vec2 v = imageLoad(vel, d).xy;"
        for edges, value in {"zero": "c == d ? v : vec2(0)", "periodic": "imageLoad(vel, (c + n) % n).xy",
                             "no-slip": "c == d ? v : -v"}.items():
            with self.subTest(edges):
                self.write("k.comp", f"{IMAGES} vec2 at(ivec2 c) {{ {inside} return {value}; }} {DIVERGENCE}")
                self.check(f"{CHECK} --edges {edges}")
                self.assertIn("with 116 cells left out", self.check(f"{CHECK} --edges skip"))
                # Divergence sees only the normal component, so the two kinds of wall are alike to it.
                self.assertRegex(self.check(CHECK, 1), f"all at the boundary.* --edges {edges.replace('no', 'free')}")

    def test_skipping_edges_still_checks_the_inside(self):
        self.assertIn("all inside", self.example("advect.comp", ("uv - dt", "uv + dt"), options="--edges skip", status=1))

    def test_samplers_follow_the_edges(self):
        for edges in ("periodic", "zero"):
            self.example("advect.comp", options=f"--edges {edges}")

    def test_midpoint_is_told_from_euler(self):
        midpoint = ("texture(velocity, uv)", "texture(velocity, uv - 0.5 * dt * texture(velocity, uv).xy * texelSize)")
        self.example("advect.comp", midpoint, options="--advection rk2")
        self.assertIn("--advection rk2", self.example("advect.comp", midpoint, status=1))
        self.example("advect.comp", options="--advection rk2", status=1)

    def test_truncated_halves_pass_only_as_native_rounding(self):
        truncate = ("result, cell, v)", "result, cell, uintBitsToFloat(floatBitsToUint(v) & 0xffffe000u))")
        self.example("buoyancy.comp", truncate)
        self.assertIn("--rounding native", self.example("buoyancy.comp", truncate, options="--rounding nearest", status=1))

    def test_constants_in_the_shader_are_stated_with_set(self):
        self.write("k.comp", IMAGES + CLAMPED + DIVERGENCE.replace("0.5 *", "2.0 *"))
        self.check(CHECK, 1)
        self.check(CHECK + " --cell-size 0.25")
        self.check(CHECK + " --set cell_size=1/4")

    def test_a_staggered_velocity_in_one_texture(self):
        self.write("k.comp", IMAGES + """void main() {
          ivec2 c = ivec2(gl_GlobalInvocationID.xy);
          vec2 v = imageLoad(vel, c).xy;
          imageStore(result, c, vec4(imageLoad(vel, c + ivec2(1, 0)).x - v.x + imageLoad(vel, c + ivec2(0, 1)).y - v.y));
        }""")
        self.check(CHECK + " --layout staggered --edges free-slip")
        self.check(CHECK, 1)

    def test_an_array_of_structs_with_a_rim_and_one_size(self):
        shader = """#version 450
          layout(local_size_x = 64) in;
          struct Cell { vec2 velocity; float pressure; uint solid; };
          layout(set = 0, binding = 0, std430) buffer Grid { Cell cells[]; } grid;
          layout(push_constant) uniform Push { int n; float unused; } push;
          void main() {
            int stride = push.n + 2, i = int(gl_GlobalInvocationID.x), x = i % stride, y = i / stride;
            if (x < 1 || y < 1 || x > push.n || y > push.n || grid.cells[i].solid != 0) return;
            grid.cells[i].velocity -= 0.5 * vec2(grid.cells[i + 1].pressure - grid.cells[i - 1].pressure,
                                                 grid.cells[i + stride].pressure - grid.cells[i - stride].pressure);
          }"""
        command = "check k.comp --stage gradient --edges skip --bind velocity=velocity,pressure=pressure,solid=0,push.n=size-2"
        self.write("k.comp", shader)
        self.assertIn("Right on 37x37", self.check(command))
        self.write("k.comp", shader.replace("return;", "{ if (i == 0) grid.cells[0].pressure = 7; return; }"))
        self.assertIn("holds no output", self.check(command, 1))

    def test_a_size_that_is_built_in(self):
        self.write("k.comp", """layout(local_size_x = 1) in;
          layout(std430) buffer A { float vel[512]; };
          layout(std430) buffer B { float div[256]; };
          float at(ivec2 c, int k) { c = clamp(c, 0, 15); return vel[2 * (16 * c.y + c.x) + k]; }
          void main() {
            ivec2 c = ivec2(gl_GlobalInvocationID.xy), x = ivec2(1, 0), y = x.yx;
            div[16 * c.y + c.x] = 0.5 * (at(c + x, 0) - at(c - x, 0) + at(c + y, 1) - at(c - y, 1));
          }""")
        command = "check k.comp --stage divergence --bind A=velocity,B=out --grid 16x16"
        self.assertIn("--fixed-size", self.check(command, 2))
        self.check(command + " --fixed-size")


class Sources(KernelTest):
    def test_a_file_from_windows_with_includes_macros_and_a_prelude(self):
        self.write("head.glsl", "#version 430\n#extension GL_GOOGLE_include_directive : require\n")
        self.write("lib/at.glsl", "#pragma once\n" + CLAMPED)
        images = IMAGES.replace("r32f", "SCALAR").replace("8,", "GROUP,")
        text = f"/* r16f, größe */\n#define SCALAR r32f\n{images}#include <at.glsl>\n#include <at.glsl>\n{DIVERGENCE}"
        self.write("k.comp", "\ufeff" + text.replace("\n", "\r\n"))
        self.check("check k.comp --stage ' Divergence' --bind ' vel = Velocity, result=OUT' --prelude head.glsl -I lib -DGROUP=4")

    def test_a_format_that_depends_on_the_preprocessor_must_be_named(self):
        choice = "#ifdef HALF\n#define F r16f\n#else\n#define F r32f\n#endif\n"
        self.write("k.comp", choice + IMAGES.replace("r32f", "F") + CLAMPED + DIVERGENCE)
        self.assertIn("--format result=", self.check(CHECK, 2))
        self.check(CHECK + " -D HALF --format result=r16f")

    def test_compile_errors_have_the_users_files_and_lines(self):
        self.write("at.glsl", "// one\n// two\n" + CLAMPED.replace("imageSize", "imagSize"))
        self.write("k.comp", f"/* one\ntwo */\n#version 450{IMAGES}#include \"at.glsl\"\n{DIVERGENCE}")
        self.assertRegex(self.check(CHECK + " -D A=1", 2), r"at\.glsl:3\D.*imagSize")
        self.write("at.glsl", CLAMPED)
        self.write("k.comp", f"/* one\ntwo */\n#version 450{IMAGES}#include \"at.glsl\"\nfloat x = y;\n{DIVERGENCE}")
        self.assertRegex(self.check(CHECK, 2), r"k\.comp:8\D")
        (self.folder / "at.glsl").unlink()
        self.assertRegex(self.check(CHECK, 2), r"k\.comp:7\D.* -I")

    def test_a_kernel_that_hangs_fails_in_time(self):
        # Loops are bounded, as a card may be slow to give up a real hang, and llvmpipe cuts each one short.
        slow = """float spin(float x) { for (int i = 0; i < 60000; ++i) x = sin(x) + cos(x * 3); return x; }
          vec2 at(ivec2 c) { vec2 v = imageLoad(vel, c).xy; return vec2(spin(v.x), spin(v.y)); }"""
        self.write("k.comp", IMAGES + slow + DIVERGENCE)
        if "llvmpipe" not in self.plumebench("devices --backend glsl").stdout:
            self.skipTest("a card finishes this in time")
        self.assertIn("did not finish within 1 s", self.check(CHECK + " --grid 1024 --fixed-size --timeout 1 -o r.json", 1))
        [case] = json.loads((self.folder / "r.json").read_text())["cases"]
        self.assertEqual(case["status"], "failed")


class Usage(KernelTest):
    def test_the_proposed_binding_passes(self):
        for name in ("confinement.comp", "divergence.comp", "gauss_seidel.comp", "gradient.comp", "jacobi.comp",
                     "vorticity.comp", "advect.comp"):
            with self.subTest(name):
                self.copy(name)
                command = command_of(name).split("--bind")[0]
                listing = self.check(command)
                self.assertIn("Nothing was checked", listing)
                self.check(command + re.search("--bind '.*'", listing)[0])

    def test_mistakes_in_the_command_are_named(self):
        self.write("k.comp", IMAGES + "uniform int n;" + CLAMPED.replace("- 1", "- n") + DIVERGENCE)
        for options, message in {
                "--bind vel=velocity,result=out": "'n' (int) has no role",
                "--bind vel=velocity,reslt=out,n=1": "did you mean 'result'",
                "--bind vel=velocty,result=out,n=1": "did you mean 'velocity'",
                "--bind vel=velocity,result=0,n=1": "give it the role out",
                "--bind vel=pressure,result=out,n=1": "needs the role velocity",
                "--bind vel=velocity:density,result=out,n=1": "room for 2 of the 3",
                "--bind vel=velocity,result=out,n=density": "cannot hold a field",
                "--bind vel=velocity,result=out,n=0.5": "cannot hold 0.5",
                "--bind vel=velocity,result=out,n=1/0": "comes to inf",
                "--bind vel=velocity,result=out,n=1+": "not a role or a formula",
                "--bind vel=velocity,result=out,n=1,n=1": "bound twice",
                "--bind vel=velocity,result=out:out,n=1": "name each",
                "--bind vel=velocity,result=out,n=1 --grid 100000x2": "texels on an axis",
                "--bind vel": "not NAME=VALUE",
                "--bind vel=velocity,result=out,n=1 --grid 8x8x8": "'vel' is 2D",
                "--bind vel=velocity,result=out,n=1 --grid 1000000": "too large",
                "--set dt=-1": "dt must be positive",
                "--set ambiant=1": "did you mean 'ambient'",
                "-o k.comp": "k.comp",
        }.items():
            with self.subTest(options):
                self.assertIn(message, self.check("check k.comp --stage divergence " + options, 2))
        self.assertIn("cannot read", self.check("check absent.comp --stage divergence", 2))

    def test_records_follow_a_kernel_through_an_edit(self):
        self.example("jacobi.comp", options="-o old.json --workers 3")
        self.example("jacobi.comp", ("/ 6.0", "/ 4.0"), options="-o new.json --dump out", status=1)
        old, new = (json.loads((self.folder / name).read_text())["cases"] for name in ("old.json", "new.json"))
        self.assertEqual([(c["kernels"], len(c["time_ms"]["samples"])) for c in old],
                         [("user", 3), ("plain", 3), ("tuned", 3)])
        self.assertEqual(old[0]["bytes"], 16**3 * 12)
        self.assertEqual((new[0]["id"], new[0]["status"]), (old[0]["id"], "failed"))
        self.assertNotIn("time_ms", new[0])
        self.assertLessEqual({"errors.png", "got_pressure.npy", "expected_pressure.npy", "input_divergence.npy"},
                             {path.name for path in (self.folder / "out").iterdir()})
        self.assertIn("failed", self.plumebench("compare old.json new.json", 1).stdout)
        self.example("jacobi.comp", ("/ 6.0", "* (1.0 / 6.0)"), options="-o same.json --workers 1")
        self.plumebench("compare old.json same.json --exact")
        schema = jsonschema.Draft7Validator(json.loads((ROOT / "results" / "record.schema.json").read_text()))
        for name in ("old.json", "new.json"):
            schema.validate(json.loads((self.folder / name).read_text()))

    def test_the_report_shows_it_beside_ours(self):
        self.example("jacobi.comp", options="-o r.json --workers 1")
        self.plumebench("report r.json -o r.html")
        with open_browser() as browser:
            browser.get((self.folder / "r.html").as_uri())
            drawn = browser.execute_script("return Chart.getChart(document.querySelector('#yours canvas')).data.datasets[0].data")
            self.assertEqual(browser.get_log("browser"), [])
        cases = json.loads((self.folder / "r.json").read_text())["cases"]
        self.assertEqual([bar["x"] for bar in drawn], [c["time_ms"]["median"] for c in cases])


if __name__ == "__main__":
    unittest.main()
