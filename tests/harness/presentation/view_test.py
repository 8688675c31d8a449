#!/usr/bin/python3
"""Drives `view` with a real pointer and keys, and reads the screen. Run it under xvfb-run."""
import os
import re
import shlex
import subprocess
import time
import unittest

import numpy
from PIL import ImageGrab
from workspace import PROGRAM, Workspace

EMPTY_BOX = "name = 'box'\nsize = [1.0, 1.0]\ngrid = [48, 48]\ndt = 0.02\nsteps = 1\nsolver = 'jacobi:8'\n"
# The fluid stops at once, so that smoke stays where it was put.
TREACLE = "[fluid]\nvelocity_decay = 100.0\n"


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True, check=False).stdout.strip()


class View(Workspace):
    def wait_for(self, condition, what):
        deadline = time.monotonic() + 60
        while not (result := condition()):
            self.assertIsNone(self.program.poll(), f"the program ended before {what}")
            self.assertLess(time.monotonic(), deadline, f"no {what}")
            time.sleep(0.05)
        return result

    def open(self, scenario, options=""):
        (self.folder / "s.toml").write_text(scenario)
        command = [PROGRAM, "view", "s.toml", "--kernels", "plain", *shlex.split(options)]
        self.program = self.enterContext(subprocess.Popen(command, cwd=self.folder))
        self.addCleanup(self.program.kill)
        self.window = self.wait_for(lambda: xdotool("search", "--name", "div left"), "window")
        geometry = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", self.window).split())
        self.left, self.top, self.width, self.height = (int(geometry[key]) for key in ("X", "Y", "WIDTH", "HEIGHT"))
        self.point_at(0.5, 0.5)
        xdotool("windowfocus", self.window)

    def point_at(self, x, y):
        """In shares of the window, with y down."""
        xdotool("mousemove", self.left + int(x * self.width), self.top + int(y * self.height))

    def screen(self):
        box = (self.left, self.top, self.left + self.width, self.top + self.height)
        return numpy.asarray(ImageGrab.grab(box, xdisplay=os.environ["DISPLAY"])).astype(int)

    def is_lit(self, x, y):
        return self.screen()[int(y * self.height), int(x * self.width)].max() > 70

    def paint(self, places):
        self.point_at(*places[0])
        xdotool("mousedown", 1)
        self.addCleanup(xdotool, "mouseup", 1)
        for place in places:
            self.point_at(*place)
            self.wait_for(lambda: self.is_lit(*place), f"dye at {place}")
        xdotool("mouseup", 1)

    def press(self, key, expected):
        xdotool("key", key)
        return self.wait_for(lambda: re.search(expected, xdotool("getwindowname", self.window)), f"title {expected}")

    def test_dye_appears_where_the_pointer_went_and_nowhere_else(self):
        self.open(EMPTY_BOX + TREACLE + "[[emitter]]\ncenter = [0.5, 0.5]\nradius = 0.1\ncolor = [1.0, 0.0, 0.0]\n")
        self.assertEqual(self.screen().max(), 0)
        self.paint([(0.2, 0.3), (0.4, 0.3), (0.6, 0.3)])
        screen = self.screen()
        lit = screen.max(axis=2) > 30
        rows, columns = numpy.nonzero(lit)
        numpy.testing.assert_allclose([rows.min() / self.height, rows.max() / self.height], 0.3, atol=0.08)
        numpy.testing.assert_allclose([columns.min() / self.width, columns.max() / self.width], [0.2, 0.6], atol=0.08)
        self.assertTrue(lit[int(0.3 * self.height), int(0.2 * self.width):int(0.6 * self.width)].all(), "gaps")
        self.assertGreater(numpy.ptp(screen, axis=2).max(), 30, "the dye has no colour")

        self.press("p", "fp16")
        self.assertTrue(self.is_lit(0.4, 0.3), "a change of settings lost the flow")
        xdotool("key", "r")
        self.wait_for(lambda: self.screen().max() == 0, "restart")
        xdotool("key", "Escape")
        self.assertEqual(self.program.wait(60), 0)

    def test_two_sides_get_the_same_stroke_and_keys_change_one(self):
        self.open(EMPTY_BOX, "--solver jacobi:8,multigrid:3")
        self.paint([(0.1, 0.7), (0.2, 0.7), (0.3, 0.7)])
        self.wait_for(lambda: (self.screen()[:, int(0.52 * self.width):].max(axis=2) > 70).any(), "dye on the right")
        figures = r"[\d.e+]+ ms, div left (\d\.\de-\d+)"
        title = self.press("v", rf"box, velocity \| \* jacobi:8 fp32 .*: {figures} \| multigrid:3 .*: {figures}")
        self.assertGreater(float(title[1]), 10 * float(title[2]))
        self.wait_for(lambda: numpy.ptp(self.screen(), axis=2).max() > 50, "velocity")
        self.press("plus", r"\* jacobi:16 .* multigrid:3")
        self.press("s", r"\* gauss-seidel:20")
        self.press("Tab", r"\* multigrid:3")
        self.press("c", r"confinement 0\b[^.].* \* multigrid:3 fp32 confinement 0.5")
        self.press("b", r"^box, velocity \| multigrid:3[^|]*$")

    def test_the_camera_orbits_and_the_pointer_follows_it(self):
        self.open(EMPTY_BOX.replace("1.0, 1.0", "1.0, 1.0, 1.0").replace("48, 48", "16, 16, 16") + TREACLE)
        self.paint([(0.3, 0.5)])
        self.press("space", "paused")
        self.point_at(0.2, 0.5)
        xdotool("mousedown", 3)
        self.addCleanup(xdotool, "mouseup", 3)
        # The title changes only in a frame that has seen the button.
        self.press("space", "smoke [|]")
        self.point_at(0.7, 0.5)
        self.wait_for(lambda: self.is_lit(0.7, 0.5) and not self.is_lit(0.3, 0.5), "half a turn")

    def test_without_a_display_it_says_so(self):
        environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        environment["XDG_RUNTIME_DIR"] = str(self.folder)
        self.assertIn("needs a display", self.plumebench("view dye", status=3, env=environment).stderr)
        self.assertIn("3 cases", self.plumebench("view dye --grid 8,16,32", status=2, env=environment).stderr)


if __name__ == "__main__":
    unittest.main()
