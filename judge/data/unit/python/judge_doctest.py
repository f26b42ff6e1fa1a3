"""Doctests whose examples are the reference solution's, whatever the student's docstrings say."""

import ast
import doctest
import os
import unittest
from types import ModuleType
from typing import Any

from judge_equality import WATCH, WatchOperands
from judge_records import Case, Failure, Recorder


def watching_compile(source: str, file: str, mode: str, flags: int, dont_inherit: bool) -> Any:
    tree = compile(source, file, mode, flags | ast.PyCF_ONLY_AST, dont_inherit)
    return compile(WatchOperands().visit(tree), file, mode, flags, dont_inherit)


def take_examples_from_request(recorder: Recorder) -> None:
    """Then doctest finds those in the student's modules, also when the tests' own load_tests asks."""
    own_find = doctest.DocTestFinder.find

    def find(
        finder: Any, obj: Any, name: Any = None, module: Any = None, globs: Any = None, extraglobs: Any = None
    ) -> Any:
        file = getattr(obj, "__file__", None)
        if file is None or file in recorder.tests.sources:
            return own_find(finder, obj, name, module, globs, extraglobs)
        names = {**(vars(obj) if globs is None else globs), **(extraglobs or {})}
        tests = []
        for wanted_id, facts in recorder.wanted.values():
            owner, text = (facts or {}).get("doc", ("", ""))
            if owner == os.path.relpath(file, recorder.tests.folder):
                tests.append(doctest.DocTestParser().get_doctest(text, names, wanted_id.partition("\n")[2], file, 0))
        return tests

    setattr(doctest.DocTestFinder, "find", find)


def suite_of_module(module: ModuleType) -> unittest.TestSuite:
    return doctest.DocTestSuite(module)


def test_of_text(recorder: Recorder, file: str) -> unittest.TestCase:
    path = recorder.tests.folder + file
    text = recorder.tests.sources[path].decode("utf-8-sig").replace("\r\n", "\n")
    return doctest.DocTestCase(doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, file, path, 0))


def describe(recorder: Recorder, case: Case) -> None:
    test = case.item._dt_test
    case.file = os.path.abspath(test.filename or "")
    if case.file.endswith(".py") and case.file not in recorder.tests.sources:
        case.facts["doc"] = [os.path.relpath(case.file, recorder.tests.folder), test.docstring]
    elif case.file.endswith(".py"):
        source = recorder.tests.sources[case.file].decode(errors="replace")
        first = test.examples[0].source.partition("\n")[0]
        case.line = source.partition(first)[0].count("\n") + 1 if source.count(first) == 1 else 0
    test.globs[WATCH] = recorder.tests.watch
    setattr(doctest, "compile", watching_compile)
    for example in test.examples if recorder.runs_skipped else []:
        example.options.pop(doctest.SKIP, None)
    if all(example.options.get(doctest.SKIP) for example in test.examples):
        case.fail(Failure("skip", "every example is marked SKIP"))
