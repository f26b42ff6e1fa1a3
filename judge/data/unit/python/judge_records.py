"""Reads the request, selects the tests and writes their records.

A selector is the framework's id of a test, without parameters, and on a last line what else tells it apart or
what the reference did in it, as JSON:

    at, more   its place among the cases of that id, and whether others follow; the last takes any further ones
    wild       how many values that equal everything each operand held
    skips      the places of the subtests that were skipped
    doc        the module and the docstring of a doctest
"""

import collections
import contextlib
import inspect
import json
import os
import sys
import traceback
import unittest
from typing import Any, NamedTuple, Optional

from judge_loading import HiddenTests
from judge_missing import Uses
from judge_start import checkpoint, take_fields
from judge_state import StateWatch


class Failure(NamedTuple):
    status: str
    message: str
    file: str = ""
    line: int = 0


def code_behind(function: Any, name: str) -> Any:
    """The code of the test `name` under its decorators. One that does without functools.wraps has it in a closure."""
    found = [inspect.unwrap(function)]
    for outer in found:
        if getattr(getattr(outer, "__code__", None), "co_name", None) == name:
            return outer.__code__
        for cell in getattr(outer, "__closure__", None) or ():
            with contextlib.suppress(ValueError):  # The cell may be empty.
                if inspect.isfunction(cell.cell_contents) and cell.cell_contents not in found:
                    found.append(cell.cell_contents)
    return getattr(found[0], "__code__", None)


class Case:
    """One test as the framework found it."""

    def __init__(self, item: Any, whole_id: str, plain_id: str, name: str, plain_name: str, function: Any) -> None:
        self.item, self.whole_id, self.plain_id = item, whole_id, plain_id
        self.name, self.plain_name, self.function = name, plain_name, function
        self.selector = ""
        self.facts: dict[str, Any] = {}
        self.reference: Optional[dict[str, Any]] = None
        self.title = ""
        self.failure: Optional[Failure] = None
        code = code_behind(function, plain_name.replace("::", ".").rpartition(".")[2])
        self.file, self.line = (code.co_filename, code.co_firstlineno) if code else ("", 0)

    def fail(self, failure: Failure) -> None:
        if self.failure is None or self.failure.status == "skip":
            self.failure = failure

    def mark(self, name: str) -> Any:
        """What a decorator of gradescope-utils left on the test."""
        return getattr(self.function, f"__{name}__", None)


def assertions() -> dict[str, object]:
    members = vars(unittest.TestCase).items()
    return {name: value for name, value in members if name.startswith(("assert", "fail", "run", "_call", "_base"))}


def parts_of(selector: str) -> tuple[str, Optional[dict[str, Any]]]:
    start, _, last = selector.rpartition("\n")
    return (start, json.loads(last)) if last.startswith("{") else (selector, None)


class Recorder:
    def __init__(self, tests: HiddenTests) -> None:
        self.mark, self.passed, mode, *selectors = take_fields(".judge-request")
        self.input = open(os.dup(0), "rb", buffering=0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.runs_skipped = mode == "run"
        self.wanted = {selector: parts_of(selector) for selector in selectors}
        self.tests = tests
        self.state = StateWatch(tests.folder)
        tests.forgives_missing_names = bool(selectors)
        self.channel = open(os.dup(1), "wb")
        self.is_forked = False
        os.register_at_fork(after_in_child=lambda: setattr(self, "is_forked", True))
        self.assertions = assertions()
        self.stdout: Any = sys.stdout
        self.stdout.reconfigure(line_buffering=True)  # What was printed before a crash is shown too.

    def select(self, cases: list[Case]) -> list[Case]:
        """Those of all that were found that are to run."""
        of_id = collections.defaultdict(list)
        for case in cases:
            of_id[case.plain_id].append(case)
        for group in of_id.values():
            for at, case in enumerate(group):
                case.facts.update(at=at, more=at + 1 < len(group))
                case.plain_name = "" if case.plain_name == case.name else f"{case.plain_name}[{at + 1}]"
        checkpoint()
        with self.input:
            self.wanted = {selector: parts_of(selector) for selector in self.input.readall().decode().split("\0")[:-1]}
        self.state.is_clean = len(self.wanted) > 1
        for selector, (wanted_id, facts) in self.wanted.items():
            if facts is None:
                chosen = [case for case in cases if case.whole_id == wanted_id]
            else:
                chosen = of_id[wanted_id][facts.get("at", 0):][: 1 if facts.get("more") else None]
            for case in chosen:
                case.selector, case.reference = selector, facts
        # It looks in Gradescope's own folder.
        files = sys.modules.get("gradescope_utils.autograder_utils.files")
        if files is not None:
            files.check_submitted_files.__defaults__ = (self.tests.folder,)
        return [case for case in cases if case.selector or not self.wanted]

    def begin(self, shares_fixture: bool) -> None:
        if self.state.is_clean and self.state.first is None:
            self.write(["loaded"] + [""] * 10)
        self.state.begin(shares_fixture)
        self.tests.watch.clear()
        Uses.first = None

    def end(self, case: Case) -> None:
        self.state.end()
        case.facts["wild"] = self.tests.watch.counts
        breach = self.breach_of(case)
        if breach is not None and (case.failure is None or case.mark("score") is not None):
            self.write_case(case, breach, None)
        else:
            self.write_case(case, case.failure, case.mark("score"))

    def breach_of(self, case: Case) -> Optional[Failure]:
        """What fails a test that the framework would pass."""
        if Uses.first is not None:
            return self.failure_of(Uses.first)
        if self.has_foreign_assertions():
            return Failure("fail", "the program changed the assertions of unittest")
        if case.reference is None:
            return None
        for place, count in self.tests.watch.counts.items():
            if count > case.reference.get("wild", {}).get(place, 0):
                kind = self.tests.watch.classes[place]
                return Failure("fail", f"a value of the class {kind} equals everything, so it passes no test")
        if not set(case.facts.get("skips", [])) <= set(case.reference.get("skips", [])):
            return Failure("skip", "")
        return None

    def has_foreign_assertions(self) -> bool:
        """The tests may add assertions to unittest, and replace those that it has."""
        now = assertions()
        changed = [now.get(name) for name, value in self.assertions.items() if now.get(name) is not value]
        files = [getattr(getattr(value, "__code__", None), "co_filename", "") for value in changed]
        return any(file not in self.tests.sources for file in files)

    def failure_of(self, error: BaseException, is_assertion: bool = False) -> Failure:
        frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        tests = [frame for frame in frames if frame[0] in self.tests.sources]
        own = [frame for frame in frames if frame[0].startswith(self.tests.folder) and frame not in tests]
        message = str(error).strip()
        if not is_assertion:
            where = f" ({own[-1][0]}, line {own[-1][1]})" if own else ""
            message = f"{type(error).__name__}: {message}{where}"
        return Failure("fail" if is_assertion else "error", message, *(tests[0] if tests else ("", 0)))

    def write_case(self, case: Case, failure: Optional[Failure], score: Any = None) -> None:
        if not case.selector:
            facts = {key: value for key, value in case.facts.items() if value}
            case.selector = f"{case.plain_id}\n{json.dumps(facts, sort_keys=True)}"
        status, message, file, line = failure or Failure(self.passed, "")
        if not self.wanted or not file:
            file, line = case.file, case.line
        if status in ("fail", "error") and case.mark("hide_errors"):
            message, line = str(case.mark("hide_errors")), line if not self.wanted else 0
        title = f"{case.mark('number')}) {case.title}" if case.mark("number") and case.title else case.title
        visibility = case.mark("visibility") and ("visible" if case.mark("visibility") == "visible" else "hidden")
        fields = [status, case.selector, case.name, case.plain_name, file, line, message[:10000], title]
        self.write([*fields, case.mark("weight"), score, visibility])

    def write_obstacle(self, name: str, failure: Failure) -> None:
        """For what keeps tests from starting."""
        self.write([failure.status, "", name, "", failure.file, failure.line, failure.message[:10000]] + [""] * 4)

    def write_end(self) -> None:
        self.write(["end"] + [""] * 5 + [self.state.summary()] + [""] * 4)

    def write(self, fields: list[Any]) -> None:
        if self.is_forked:
            return
        texts = ["" if field is None else str(field) for field in fields]
        texts[4], texts[6] = (texts[at].replace(self.tests.folder, "") for at in (4, 6))
        if not self.stdout.closed:
            self.stdout.flush()
        text = "".join(field.replace("\0", "\\0") + "\0" for field in [self.mark, *texts])
        self.channel.write(text.encode(errors="backslashreplace"))
        self.channel.flush()
