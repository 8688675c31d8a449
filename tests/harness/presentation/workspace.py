"""A test case that works in an empty folder, and runs the program that $PLUMEBENCH names there."""
import os
import pathlib
import shlex
import subprocess
import tempfile
import unittest

PROGRAM = os.path.abspath(os.environ["PLUMEBENCH"])


class Workspace(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def plumebench(self, arguments, status=0, **options):
        result = subprocess.run([PROGRAM, *shlex.split(arguments)], cwd=self.folder, capture_output=True, text=True,
                                check=False, **options)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result
