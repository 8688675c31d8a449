#!/usr/bin/python3
"""Runs the commands that the manual shows, page by page and in order, made small enough for a machine with no GPU."""
import os
import pathlib
import re
import shlex
import shutil
import subprocess
import unittest

import numpy
from workspace import PROGRAM, Workspace

ROOT = pathlib.Path(__file__).resolve().parents[3]
# The other pages give the commands behind measured figures, of which only the options are checked.
PAGES_TO_RUN = ["README", "advise", "commands", "gate", "guide", "hardware", "pictures", "records", "report", "scenarios",
                "studies", "timing", "view", "your-kernel"]
# With one sample `compare` cannot tell, nothing need fit a budget here, and there is no display.
STATUSES = {"compare": (0, 4), "advise": (0, 1), "view": (3,)}


def commands_in(page):
    """The words of each, without the program's name."""
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if re.match(r"(build/)?plumebench ", line)]


def take(words, option):
    """Removes an option, and gives its value."""
    if option not in words:
        return None
    at = words.index(option)
    return [words.pop(at), words.pop(at)][1]


def is_quick_run():
    """As in tests/support/backends.hpp: there is no card, and nobody asked for the full run."""
    return os.environ.get("PLUMEBENCH_FULL_TESTS") != "1" and subprocess.run(
        [PROGRAM, "devices", "--require-gpu", "--backend", "glsl"], capture_output=True, check=False).returncode != 0


def made_small(words, every_backend, quick):
    command = words[0]
    words = [word for word in words if word not in ("&", "--require-gpu")]
    take(words, "--device")
    if command == "validate" and quick:
        return words + ["--backend", "cpu"]
    if command not in ("run", "solve", "simulate", "advise", "check") or "--from" in words:
        return words
    if "--suite" in words:
        words[words.index("--suite")] = "plume2d"
        words += ["--grid", "1,2"]
    grids = (take(words, "--grid") or ("1x1" if command == "solve" else "1")).split(",")
    if "--rhs" not in words and "--solid" not in words:
        words += ["--grid", ",".join(re.sub(r"\d+", str(8 + 4 * index), grid) for index, grid in enumerate(grids))]
    if command in ("run", "solve"):
        take(words, "--workers")
        words += ["--workers", "1"]
    if command != "check":
        take(words, "--backend")
        # A software renderer is slow to compile shaders, and the tuned ones most.
        words += ["--kernels", "plain"] if every_backend else ["--backend", "cpu"]
    return words


class Manual(Workspace):
    def provide_files(self):
        """Those that the pages speak of as the reader's own."""
        shutil.copytree(ROOT / "examples", self.folder / "examples", ignore=shutil.ignore_patterns("build"))
        scene = re.search(r"```toml\n(.*?)```", (ROOT / "docs" / "scenarios.md").read_text(), re.DOTALL)[1]
        (self.folder / "my-scene.toml").write_text(scene)
        numpy.save(self.folder / "divergence.npy", numpy.random.default_rng(1).normal(size=(12, 20)))
        numpy.save(self.folder / "walls.npy", numpy.eye(12, 20, dtype=bool))
        self.plumebench("run plume --grid 8 --backend cpu --workers 1 -o plume.json")
        for name in ("record.json", "records/release.json", "shards/1.json"):
            (self.folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(self.folder / "plume.json", self.folder / name)
        self.plumebench("run plume2d --grid 8,12 --backend cpu --workers 1 -o h200.json")

    def test_the_commands_run(self):
        environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        quick = is_quick_run()
        self.provide_files()
        provided = self.folder
        for name in PAGES_TO_RUN:
            self.setUp()
            shutil.copytree(provided, self.folder, dirs_exist_ok=True)
            commands = commands_in(ROOT / "README.md" if name == "README" else ROOT / "docs" / f"{name}.md")
            self.assertTrue(commands, name)
            for shown in commands:
                with self.subTest(page=name, command=" ".join(shown)):
                    words = made_small(shown, every_backend=name == "guide" and "--suite" in shown, quick=quick)
                    redirect = take(words, ">")
                    result = subprocess.run([PROGRAM, *self.expanded(words)], cwd=self.folder, env=environment,
                                            capture_output=True, text=True, check=False)
                    self.assertIn(result.returncode, STATUSES.get(words[0], (0,)), result.stdout + result.stderr)
                    if redirect:
                        (self.folder / redirect).write_text(result.stdout)

    def expanded(self, words):
        return [path for word in words for path in (sorted(self.folder.glob(word)) if "*." in word else [word])]

    def test_every_page_shows_only_options_that_exist(self):
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
            for command, *words in commands_in(page):
                known = re.findall(r"--[a-z-]+", self.plumebench(f"{command} --help").stdout)
                for option in (word.split("=")[0] for word in words if word.startswith("--")):
                    self.assertIn(option, known, f"{page.name}: {command}")

    def test_a_printed_scenario_is_the_built_in_one(self):
        names = re.findall(r"^(\w+) +\d+x", self.plumebench("scenarios").stdout, re.MULTILINE)
        self.assertEqual(names, sorted(path.stem for path in (ROOT / "harness" / "scenarios").glob("*.toml")))
        for name in names:
            (self.folder / "mine.toml").write_text(self.plumebench(f"scenarios {name}").stdout)
            for source, folder in ((name, "built_in"), ("mine.toml", "mine")):
                self.plumebench(f"simulate {source} --grid 16 --steps 3 --backend cpu --dump {folder}")
            mine = numpy.load(self.folder / "mine" / "v.npy")
            self.assertGreater(abs(mine).max(), 0)
            numpy.testing.assert_array_equal(mine, numpy.load(self.folder / "built_in" / "v.npy"))
        self.assertIn("did you mean 'plume'", self.plumebench("scenarios plme", 2).stderr)

    def test_its_comments_are_a_scenario_with_every_key(self):
        printed = self.plumebench("scenarios plume").stdout
        keys = "".join(re.findall(r"^#   (.*\n)", printed, re.MULTILINE))
        (self.folder / "keys.toml").write_text(keys)
        self.plumebench("simulate keys.toml --grid 16 --steps 2 --backend cpu")
        for table in ("", "[fluid]", "[boundary]", "[initial]", "[[emitter]]", "[[obstacle]]"):
            (self.folder / "wrong.toml").write_text(keys.replace(table, f"{table}\nunheard_of = 1\n", 1))
            choices = self.plumebench("simulate wrong.toml --backend cpu", 2).stderr.split("choices are ")[1]
            for key in choices.strip().split(", "):
                self.assertRegex(keys, rf"\b{key}\b")


if __name__ == "__main__":
    unittest.main()
