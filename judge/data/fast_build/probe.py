"""Prints what a program could notice of the interpreter's start, and then the modules that are loaded."""
import sys

loaded = {name.split(".")[0] for name in sys.modules}
from_site = {"exit", "quit", "help", "copyright", "credits", "license"}
print(
    sorted(set(dir(__builtins__)) - from_site),
    sys.getrecursionlimit(),
    getattr(sys, "get_int_max_str_digits", int)(),
    [(stream.encoding, stream.errors, type(stream)) for stream in (sys.stdin, sys.stdout)],
    [path for path in sys.path[1:] if "-packages" not in path],
    sys.gettrace(),
    sys.getprofile(),
    hash("probe"),
)
print(*loaded)
