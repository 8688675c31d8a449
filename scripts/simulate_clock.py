"""Times `plumebench simulate` from outside, and the disk and the PNG library that its output is compared with.

The program runs on a terminal, where it reports every 16th step. Times run between the arrivals of its reports, which
leaves out starting and closing the device: those vary by more than the differences that are wanted here.
"""
import concurrent.futures
import contextlib
import ctypes
import dataclasses
import functools
import os
import pty
import re
import statistics
import subprocess
import time


@dataclasses.dataclass(frozen=True)
class Clock:
    """In seconds since the process was started."""
    first_step: int  # of the first report
    first_report: float
    last_step_reported: float
    last_line: float
    exited: float


def on_terminal(command, folder=None, until=None):
    """The pieces of the output with the seconds at which each arrived, and those at the exit. Raises CalledProcessError.

    If the text `until` arrives, the command is stopped, and the seconds are those of its arrival.
    """
    reader, terminal = pty.openpty()
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        pieces = []
        with contextlib.suppress(OSError):  # how a terminal ends
            while piece := os.read(reader, 1 << 16):
                pieces.append((time.perf_counter() - start, piece.decode(errors="replace")))
                if until and until in pieces[-1][1]:
                    process.terminate()
                    os.close(reader)
                    return pieces, pieces[-1][0]
        os.close(reader)
    exited = time.perf_counter() - start
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command, "".join(text for _, text in pieces))
    return pieces, exited


@functools.cache
def clock_of(command, steps, *options):
    """`steps` must be a multiple of 16."""
    pieces, exited = on_terminal([*command, "--steps", str(steps), *map(str, options)])
    reports, unread = {}, ""
    for seconds, text in pieces:
        *found, unread = re.split(r"step (\d+) of", unread + text)
        for step in found[1::2]:
            reports.setdefault(int(step), seconds)
    return Clock(min(reports), reports[min(reports)], reports[steps], pieces[-1][0], exited)


def disk_seconds(files, folder):
    """To write and `fsync` as many bytes of the same data, all files at once, which is faster than `dd` of each."""
    data = memoryview(max(files, key=os.path.getsize).read_bytes())

    def write(like):
        with open(folder / like.name, "xb") as file:
            file.write(data[:like.stat().st_size])
            file.flush()
            os.fsync(file.fileno())

    start = time.perf_counter()
    with concurrent.futures.ThreadPoolExecutor(len(files)) as pool:
        list(pool.map(write, files))
    return time.perf_counter() - start


class PngImage(ctypes.Structure):
    """`png_image` of png.h."""
    VERSION, RGB = 1, 2
    _fields_ = [("opaque", ctypes.c_void_p),
                *((name, ctypes.c_uint32) for name in ("version", "width", "height", "format", "flags", "colours", "error")),
                ("message", ctypes.c_char * 64)]


def png_seconds(file):
    """For libpng to encode the file's pixels in memory. It must arrive at the file's bytes, so the settings are equal."""
    library, stored = ctypes.CDLL("libpng16.so.16"), file.read_bytes()
    read = PngImage(version=PngImage.VERSION)
    library.png_image_begin_read_from_memory(ctypes.byref(read), stored, ctypes.c_size_t(len(stored)))
    pixels = ctypes.create_string_buffer(3 * read.width * read.height)
    read.format = PngImage.RGB
    library.png_image_finish_read(ctypes.byref(read), None, pixels, 0, None)

    image = PngImage(version=PngImage.VERSION, width=read.width, height=read.height, format=PngImage.RGB)
    encoded, size = ctypes.create_string_buffer(len(stored)), ctypes.c_size_t(len(stored))
    start = time.perf_counter()
    library.png_image_write_to_memory(ctypes.byref(image), encoded, ctypes.byref(size), 0, pixels, 0, None)
    seconds = time.perf_counter() - start
    if encoded.raw != stored:
        raise ValueError(f"libpng does not encode {file.name} as the program did")
    return seconds


def step_time(command, _scratch, fewer, more):
    clocks = [clock_of(command, steps) for steps in (fewer, more)]
    short, long = (clock.last_step_reported - clock.first_report for clock in clocks)
    return dict(ms=1e3 * (long - short) / (more - fewer), clocks=clocks)


def dump_time(command, scratch, steps):
    clocks = [clock_of(command, steps), clock_of(command, steps, "--dump", scratch / "dump")]
    plain, dumping = (clock.last_line - clock.last_step_reported for clock in clocks)
    files = list((scratch / "dump").iterdir())
    return dict(ms=1e3 * (dumping - plain), yardstick_ms=1e3 * disk_seconds(files, scratch),
                bytes=sum(map(os.path.getsize, files)), clocks=clocks)


def picture_time(command, scratch, steps, every):
    clocks = [clock_of(command, steps), clock_of(command, steps, "--frames", scratch, "--every", every)]
    plain, painting = (clock.last_line - clock.first_report for clock in clocks)
    files = sorted(scratch.glob("*.png"))[clocks[1].first_step // every:]
    return dict(ms=1e3 * (painting - plain) / len(files), yardstick_ms=1e3 * statistics.mean(map(png_seconds, files[2::5])),
                pictures=len(files), clocks=clocks)
