#!/usr/bin/env python3
"""The .deb in a scratch root, and the example against the installed and the fetched library."""
import json
import math
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import unittest

from workspace import PROGRAM

ROOT = pathlib.Path(__file__).resolve().parents[3]
BUILD = pathlib.Path(PROGRAM).parent
UNITY_BUILD = pathlib.Path(__file__).resolve().with_name("unity_build.cmake")


def run(*command, **options):
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False, **options)
    if result.returncode != 0:
        raise AssertionError(f"{command} gave {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


class Scratch(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    def build_example(self, source, *options):
        run("cmake", "-G", "Ninja", "-S", source, "-B", source / "build", *options)
        run("cmake", "--build", source / "build", "--target", "smoke", "--parallel",
            os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count()))
        return source / "build" / "smoke"

    def assert_example_is_right(self, program):
        smoke, step = map(float, re.findall(r": (\S+)", run(program)))
        # A disc gives smoke at rate 1 for a time of 1, and semi-Lagrangian advection roughly keeps it.
        self.assertAlmostEqual(smoke / (math.pi * 0.1**2), 1, delta=0.25)
        # The resistance between neighbours in a large square lattice of unit resistors is a half.
        self.assertAlmostEqual(step, 0.5, delta=0.005)


@unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "making a .deb needs dpkg-dev")
class Package(Scratch):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", cls.folder / "package")
        [cls.deb] = (cls.folder / "package").glob("*.deb")
        root = cls.folder / "root"
        root.mkdir()
        # The scratch root has none of the libraries, which come from this machine.
        run("dpkg", f"--root={root}", f"--log={cls.folder / 'dpkg.log'}", "--force-not-root,bad-path,depends",
            "--install", cls.deb)
        cls.prefix = root / "usr"
        cls.program = cls.prefix / "bin" / "plumebench"
        cls.libraries = {path.stem.split("_")[1] for path in cls.prefix.rglob("libplumebench_*.a")}

    def test_the_program_does_the_main_job_anywhere(self):
        backend = "glsl" if "glsl" in self.libraries else "cpu"
        run(self.program, "run", "plume2d", "--grid", 16, "--backend", backend, "--workers", 1, "-o", "r.json",
            cwd=self.folder)
        [case] = json.loads((self.folder / "r.json").read_text())["cases"]
        self.assertEqual((case["backend"], case["status"]), (backend, "ok"))
        self.assertLess(case["residual"], 1e-4)
        self.assertNotIn(str(BUILD), run("ldd", self.program))

    def test_it_depends_on_its_libraries_and_on_nothing_of_nvidias(self):
        depends = run("dpkg-deb", "--field", self.deb, "Depends")
        self.assertIn("libfmt", depends)
        self.assertNotRegex(depends, "cuda|nvidia|nvrtc")

    def test_the_man_page_has_every_option(self):
        page = run("groff", "-man", "-Tascii", "-P-cbou", self.prefix / "share/man/man1/plumebench.1")
        for command in re.findall(r"^  ([a-z]+)  ", run(self.program, "--help"), re.MULTILINE):
            section = page.split(f"\n   {command}\n")[1]
            for option in set(re.findall(r"--[a-z-]+", run(self.program, command, "--help"))) - {"--help"}:
                self.assertIn(option, re.split(r"\n   [a-z]+\n", section)[0], command)

    def test_completion(self):
        def complete(line):
            script = 'source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2)); _plumebench; echo "${COMPREPLY[*]}"'
            return run("bash", "-c", script, "bash", self.prefix / "share/bash-completion/completions/plumebench",
                       self.program, *line.split(" ")).split()

        self.assertEqual(complete("sc"), ["scenarios"])
        self.assertEqual(complete("run --prec"), ["--precision"])
        self.assertEqual(complete("run plu"), ["plume", "plume2d"])
        self.assertEqual(complete("run --precision fp16,m"), ["fp16,mixed"])
        self.assertEqual(complete("check k.comp --stage g"), ["gauss-seidel", "gradient"])
        self.assertEqual(complete("simulate --slice "), ["x", "y", "z"])
        self.assertEqual(complete("run -o "), [])

    def test_the_example_builds_on_each_back_end(self):
        calls = {"reference": "make_backend()", "cuda": "make_backend(Kernels::tuned)",
                 "glsl": "make_backend([] { static auto gl = glsl::open_context(); return gl; }(), {})"}
        for backend in self.libraries - {"solvers"}:
            with self.subTest(backend):
                source = shutil.copytree(self.prefix / "share/doc/plumebench/examples/library", self.folder / backend)
                for path in source.iterdir():
                    path.write_text(path.read_text().replace("reference", backend).replace("make_backend()", calls[backend]))
                program = self.build_example(source, f"-DCMAKE_PREFIX_PATH={self.prefix}")
                if backend != "cuda" or subprocess.run([self.program, "devices", "--backend", "cuda"], check=False,
                                                       capture_output=True).returncode == 0:
                    self.assert_example_is_right(program)


@unittest.skipUnless(os.environ.get("PLUMEBENCH_FULL_TESTS") == "1", "it compiles the library again")
class Fetched(Scratch):
    def test_the_example_builds_from_a_git_url(self):
        # The working tree's library alone, unoptimised and with no GPU back end, so that this is quick.
        repository = self.folder / "plumebench"
        for name in ("cmake", "solvers", "reference"):
            shutil.copytree(ROOT / name, repository / name)
        shutil.copy(ROOT / "CMakeLists.txt", repository)
        git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "--message=Snapshot")
        source = shutil.copytree(ROOT / "examples" / "library", self.folder / "example", ignore=lambda *_: ["build"])
        program = self.build_example(source, f"-DPLUMEBENCH_URL={repository.as_uri()}", "-DPLUMEBENCH_CUDA=OFF",
                                     "-DPLUMEBENCH_GLSL=OFF", f"-DCMAKE_PROJECT_plumebench_INCLUDE={UNITY_BUILD}")
        self.assert_example_is_right(program)
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (source / "build" / "CMakeCache.txt").read_text())


if __name__ == "__main__":
    unittest.main()
