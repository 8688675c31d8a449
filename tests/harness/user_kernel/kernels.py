"""Runs `check` on the example kernels, as they are or with a change."""
import functools
import pathlib
import re
import subprocess

from workspace import PROGRAM, Workspace

ROOT = pathlib.Path(__file__).resolve().parents[3]
EXAMPLES = ROOT / "examples" / "kernels"


@functools.cache
def has_device(backend):
    return subprocess.run([PROGRAM, "devices", "--backend", backend], capture_output=True, check=False).returncode == 0


def command_of(name):
    """The arguments in an example's opening comment."""
    lines = re.findall(r"^//(?: plumebench|   )([^\\\n]*)", (EXAMPLES / name).read_text(), re.MULTILINE)
    return " ".join(lines)


class KernelTest(Workspace):
    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def copy(self, name, *changes):
        text = (EXAMPLES / name).read_text()
        for old, new in changes:
            self.assertIn(old, text)
            text = text.replace(old, new)
        self.write(name, text)

    def check(self, arguments, status=0):
        """What it prints, with its lines joined. The timed grid is small, unless the arguments give one."""
        result = self.plumebench(arguments + ("" if "--grid" in arguments else " --grid 16"), status)
        return " ".join((result.stdout + result.stderr).split())

    def example(self, name, *changes, options="", status=0):
        self.copy(name, *changes)
        return self.check(f"{command_of(name)} {options}", status)
