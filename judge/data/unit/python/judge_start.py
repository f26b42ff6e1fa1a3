"""The start and the end of the driver's process.

The judge may stop the process at a checkpoint, and fork it there for each run. Otherwise it just carries on, so
every run takes the same steps.
"""

import atexit
import contextlib
import importlib
import os
import sys
import threading
from typing import NoReturn


def checkpoint() -> None:
    os.path.exists("/judge-checkpoint")
    getattr(threading.main_thread(), "_set_native_id")()


def take(name: str) -> bytes:
    """A file of the judge's, which no student's code must find."""
    with open(name, "rb") as file:
        os.remove(name)
        return file.read()


def take_fields(name: str) -> list[str]:
    return take(name).decode().split("\0")[:-1]


def import_ahead(names: list[str]) -> set[str]:
    """Imports the libraries that the tests begin with, and returns all that this loaded."""
    before = set(sys.modules)
    for name in names:
        with contextlib.suppress(Exception):  # The tests will meet it again, if it is a module at all.
            importlib.import_module(name)
    return set(sys.modules) - before


def is_any_shadowed(modules: set[str]) -> bool:
    """A file in the working folder comes before a library of its name, also for the libraries that import that."""
    own = set()
    for folder, _, files in os.walk("."):
        stems = [name[:-3] for name in files if name.endswith(".py")]
        own |= {os.path.basename(folder) if stem == "__init__" else stem for stem in stems}
    return not own.isdisjoint(modules)


def start_again(dropped: int, *arguments: str) -> NoReturn:
    """With other arguments in the place of the last few."""
    with open("/proc/self/cmdline", "rb") as file:
        command = file.read().split(b"\0")[: -1 - dropped]
    os.execv(command[0], command + [os.fsencode(word) for word in arguments])


def reseed() -> None:
    for name in ("random", "numpy.random"):
        if name in sys.modules:
            sys.modules[name].seed()


def end() -> NoReturn:
    """As Python ends, but without freeing each object of each library, which takes longer than most tests."""
    getattr(threading, "_shutdown")()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        with contextlib.suppress(Exception):  # The program may have closed or replaced it.
            getattr(stream, "flush")()
    os._exit(0)
