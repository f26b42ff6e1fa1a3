"""Imports the test files from memory."""

import _imp
import ast
import contextlib
import importlib
import importlib.util
import marshal
import os
import re
import sys
import warnings
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any, Optional

from judge_equality import WATCH, Watch, WatchOperands
from judge_missing import USE, CheckUses, Uses, stand_in, use


class HiddenTests:
    """Empties the test files before any code of the student's runs."""

    def __init__(self, files: list[str], for_pytest: bool) -> None:
        self.files = [file for file in files if os.path.basename(file) != "__init__.py"]
        self.folder = os.getcwd() + "/"
        self.for_pytest = for_pytest
        self.sources: dict[str, bytes] = {}
        for name in self.files:
            with open(name, "r+b") as file:
                self.sources[self.folder + name] = file.read()
                file.truncate(0)
        self.compiled: dict[str, CodeType] = {}
        self.words = set(re.findall(r"\w+", b" ".join(self.sources.values()).decode(errors="replace")))
        self.watch = Watch(set(self.sources))
        self.forgives_missing_names = False
        self.last_error: Optional[BaseException] = None
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any, target: Any = None) -> Optional[ModuleSpec]:
        for folder in path or sys.path:
            file = os.path.abspath(os.path.join(folder, name.rpartition(".")[2] + ".py"))
            if file in self.sources:
                loader: Any = self
                return importlib.util.spec_from_file_location(
                    name, file, loader=loader, submodule_search_locations=None
                )
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path, names = str(module.__file__), vars(module)
        names.update({WATCH: self.watch, USE: use})
        code = self.compiled.get(path) or self.code_of(path)
        is_checked = False
        with contextlib.ExitStack() as undo:
            while True:
                Uses.loading += 1
                try:
                    return exec(code, names)
                except Exception as error:
                    self.last_error = error
                    if not self.forgives_missing_names or not stand_in(error, path, names, undo):
                        raise
                finally:
                    Uses.loading -= 1
                if not is_checked:
                    code, is_checked = self.code_of(path, CheckUses()), True

    def code_of(self, path: str, *rewriters: ast.NodeTransformer) -> CodeType:
        tree = ast.parse(self.sources[path], path)
        if self.for_pytest:
            importlib.import_module("_pytest.assertion.rewrite").rewrite_asserts(tree, self.sources[path], path)
        for rewriter in (*rewriters, WatchOperands()):
            rewriter.visit(tree)
        code: CodeType = compile(tree, path, "exec", dont_inherit=True)
        return code

    def compile_all(self) -> bytes:
        """Done once for all students. A file that gives an error or a warning gives it when it is loaded."""
        compiled = {}
        warnings.simplefilter("error")
        for name in self.files:
            with contextlib.suppress(Exception):
                compiled[name] = self.code_of(self.folder + name)
        return marshal.dumps(compiled)

    def take_compiled(self, data: bytes) -> None:
        for name, code in marshal.loads(data).items():
            getattr(_imp, "_fix_co_filename")(code, self.folder + name)
            self.compiled[self.folder + name] = code

    def written_part(self, name: str) -> str:
        """A name that the files do not spell out was generated, and may hold a test's parameters."""
        while name and name not in self.words:
            name = name[:-1].rpartition("_")[0]
        return name or "test"
