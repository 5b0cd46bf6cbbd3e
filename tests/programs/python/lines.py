"""Writes bytes from awkward places, and prints where Python itself says that each write was made.

With an argument, it makes and frees that many functions, and each writes one byte."""

import collections
import json
import os
import sys

sink = os.open(os.devnull, os.O_WRONLY)
written = collections.Counter()


def write():
    frame, path = sys._getframe(1), []
    while frame:
        path.append(getattr(frame.f_code, "co_qualname", frame.f_code.co_name))
        frame = frame.f_back
    written[json.dumps([path[::-1], sys._getframe(1).f_lineno])] += os.write(sink, b"x")


class Größe:
    def __init__(self):
        write()

    def __add__(self, other):
        try:
            raise KeyError
        except KeyError:
            write()
        finally:
            write()


def 深い(depth):
    return 深い(depth - 1) if depth else write()


def producer():
    yield write()
    yield from [write()]


def awkward():
    for _ in range(50):  # Often enough for the interpreter to specialise the calls.
        Größe() + 1
        list(producer())
        sorted([2, 1], key=lambda _: write() or 0)
        max(
            [write()
             for _ in range(2)],
            key=id)
    深い(300)
    gaps = ["def far(x):", " while x < 2:", "  x += 1", *["  pass"] * 3, "  write()", *[""] * 700,
            "  y = " + "+".join(["x"] * 400), "  write()", " write()", "far(0)"]
    exec(compile("\n".join(gaps), "<gaps>", "exec"))


def storm(count):
    for number in range(count):
        source = "\n" * (number % 7) + f"def f{number}():\n write()\nf{number}()"
        exec(compile(source, "<storm>", "exec"), {"write": write})


storm(int(sys.argv[1])) if sys.argv[1:] else awkward()
with open("written.json", "w") as file:
    json.dump(written, file)
