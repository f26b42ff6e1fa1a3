"""Lets a test that opens a notebook's Python file find the student's code there, and not our string of cells."""

import ast
import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, Optional

# As judge/source/notebook_module.cpp writes them.
START = b'_cells = """'
MIDDLE = b'"""\nexec(compile("'


class Notebooks:
    """Keeps what runs the cells in memory, and imports it from there."""

    def __init__(self) -> None:
        self.runners: dict[str, bytes] = {}
        for folder, _, names in os.walk(os.getcwd()):
            for name in names:
                if name.endswith(".py"):
                    self.take(os.path.join(folder, name))
        if self.runners:
            sys.meta_path.insert(0, self)

    def take(self, path: str) -> None:
        with open(path, "r+b") as file:
            runner = file.read()
            if not runner.startswith(START) or MIDDLE not in runner:
                return
            self.runners[path] = runner
            assignment: Any = ast.parse(runner).body[0]
            file.seek(0)
            file.write(assignment.value.value.encode())
            file.truncate()

    def find_spec(self, name: str, path: Any, target: Any = None) -> Optional[ModuleSpec]:
        found = PathFinder.find_spec(name, path)
        if not found or not found.origin or os.path.abspath(found.origin) not in self.runners:
            return None
        loader: Any = self
        return importlib.util.spec_from_file_location(name, os.path.abspath(found.origin), loader=loader)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = str(module.__file__)
        exec(compile(self.runners[path], path, "exec", dont_inherit=True), vars(module))
