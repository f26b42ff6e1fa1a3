"""Runs before a student's program, as sitecustomize.

With JUDGE_TRACE_OFFSET set, it stops the program at the call that prints that
byte of its output, and writes the stack to stderr. If its value is "time", it
does so after 0.2 s of computing. Without it, it lists the lines that the run
does not reach in judge.lines, as gcov would.
"""

from __future__ import annotations

import atexit
import dis
import io
import os
import signal
import sys
from types import CodeType, FrameType
from typing import Any


def stop(number: int, frame: FrameType | None) -> None:
    stack = "\njudge: stopped at\n"
    while frame:
        stack += f"{frame.f_code.co_filename}:{frame.f_lineno}\n"
        frame = frame.f_back
    os.write(2, os.fsencode(stack))
    os._exit(0)


class CountedOutput(io.RawIOBase):
    def __init__(self, offset: int) -> None:
        self.left = offset

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        written = os.write(1, bytes(data)[: self.left + 1])
        self.left -= written
        if self.left < 0:
            stop(0, sys._getframe())
        return written


def lines_of(code: CodeType) -> set[int]:
    lines = {line for _, line in dis.findlinestarts(code) if line}
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            lines |= lines_of(inner)
    return lines


def list_lines_not_reached() -> None:
    left: dict[str, set[int]] = {}
    folder = os.path.dirname(os.path.dirname(__file__))

    def step(frame: FrameType, event: str, value: Any) -> Any:
        file = frame.f_code.co_filename
        if not file.startswith(folder):
            return None
        if file not in left:
            left[file] = lines_of(frame.f_code)
        left[file].discard(frame.f_lineno)
        return step

    def save() -> None:
        sys.settrace(None)
        with open("judge.lines", "w") as listing:
            for file, lines in left.items():
                listing.write(f"-:0:Source:{file}\n")
                listing.writelines(f"#####:{line}:\n" for line in lines)

    atexit.register(save)
    sys.settrace(step)


if os.environ.get("JUDGE_TRACE_OFFSET") == "time":
    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, 0.2)
elif "JUDGE_TRACE_OFFSET" in os.environ:
    output: Any = CountedOutput(int(os.environ["JUDGE_TRACE_OFFSET"]))
    encoding, errors = sys.stdout.encoding, sys.stdout.errors
    sys.stdout = io.TextIOWrapper(output, encoding, errors, write_through=True)
else:
    list_lines_not_reached()
