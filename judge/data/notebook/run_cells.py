"""Runs the cells of a notebook as one module. judge/source/notebook_module.hpp says how it gets here.

A cell that fails is left, and the next one runs. A program gets no further with that than a script would: it crashes
if it has begun to read its input, and in the end if it never does.

With JUDGE_CELL_REVIEW set to "syntax", "program" or "module", it prints what is wrong with the cells, one record on
each line: a kind, a line of the script and a message. It is compiled for every run, so it imports little.
"""

from __future__ import annotations

import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

ALLOWS_AWAIT = 0x2000
IS_COROUTINE = 0x80
FUTURE_ANNOTATIONS = 0x1000000


class Shell:
    """What get_ipython() gives. Whatever else it is asked to do, it does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *arguments, **options: [] if name == "getoutput" else None

    def writefile(self, arguments: str, text: str) -> None:
        option, _, rest = arguments.partition(" ")
        appends = option in ("-a", "--append")
        with open((rest if appends else arguments).strip(" '\""), "a" if appends else "w", encoding="utf-8") as file:
            file.write(text)
        sys.path_importer_cache.pop(os.getcwd(), None)
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())


def display(*values: object, **options: object) -> None:
    for value in values:
        print(repr(value))


def bytes_read() -> int | None:
    """Of the input. A pipe or a terminal does not tell."""
    try:
        return None if os.isatty(0) else os.lseek(0, 0, os.SEEK_CUR)
    except OSError:
        return None


def described(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:  # The class may be the student's.
        return type(error).__name__


class Notebook:
    def __init__(self, names: dict[str, Any], file: str, script: str) -> None:
        self.names, self.file = names, file
        self.lines = [line + "\n" for line in script.split("\n")[:-1]]
        self.flags = ALLOWS_AWAIT
        self.review = os.environ.pop("JUDGE_CELL_REVIEW", "")
        if self.review:
            self.channel = os.dup(1)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    def tell(self, kind: str, line: int, message: str = "") -> None:
        message = " ".join(message[:300].split())
        if self.review:
            os.write(self.channel, f"{kind} {line} {message}\n".encode(errors="replace"))
        elif message:
            os.write(2, f"{os.path.basename(self.file)}:{line}: {message}\n".encode(errors="replace"))

    def source_of(self, heading: int, end: int) -> str:
        return "\n" * heading + "".join(self.lines[heading:end])

    def compiled(self, heading: int, end: int) -> CodeType | None:
        source = self.source_of(heading, end)
        try:
            code: CodeType = compile(source, "<cell>", "exec", self.flags, True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line = min(max(getattr(error, "lineno", 0) or 0, heading + 1), end)
            message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
            before, word, number = message.removesuffix(")").rpartition(" line ")
            if number.isdecimal():
                message = f"{before}{word}{max(1, int(number) - heading)}{')' * message.endswith(')')}"
            self.tell("syntax", line, message)
            return None
        # Under its own name, Python would look for the text of an error in the file.
        getattr(__import__("_imp"), "_fix_co_filename")(code, self.file)
        self.flags |= code.co_flags & FUTURE_ANNOTATIONS
        return code

    def execute(self, code: CodeType) -> None:
        result = eval(code, self.names)
        if code.co_flags & IS_COROUTINE:
            __import__("asyncio").run(result)

    def line_of(self, error: BaseException, heading: int) -> int:
        """That of the cell's own statement, which may have called others."""
        step = error.__traceback__
        while step and step.tb_frame.f_code.co_filename != self.file:
            step = step.tb_next
        return step.tb_lineno if step and step.tb_lineno else heading + 1

    def define_rest(self, heading: int, end: int, line: int) -> None:
        """The student's machine had the module, the file or the keyboard, and so got to the definitions after it."""
        import ast

        for node in ast.parse(self.source_of(heading, end)).body:
            defines = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
            if node.lineno > line and isinstance(node, defines):
                try:
                    self.execute(compile(ast.Module([node], []), self.file, "exec", self.flags, True))
                except Exception:  # The cell has been named already.
                    continue

    def lend_lines(self) -> None:
        """To tracebacks and `inspect`, which would find them in a string."""
        import linecache

        linecache.cache[self.file] = (0, None, self.lines, self.file)

    def print_crash(self, kind: type[BaseException], error: BaseException, steps: Any) -> None:
        import traceback

        self.lend_lines()
        crash = traceback.TracebackException(kind, error, steps)
        for frame in list(crash.stack):
            if frame.filename == "<notebook>" or frame.filename == self.file and (frame.lineno or 0) > len(self.lines):
                crash.stack.remove(frame)
        sys.stderr.write("".join(crash.format()))

    def compile_all(self, spans: list[tuple[int, int]]) -> list[CodeType | None]:
        """A warning counts once, in the review, and stays out of a program's stderr."""
        import warnings

        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", SyntaxWarning)
            codes = [self.compiled(*span) for span in spans]
        for warning in caught if self.review else []:
            if warning.category is SyntaxWarning:
                self.tell("warning", warning.lineno, f"SyntaxWarning: {warning.message}")
        return codes

    def run(self, headings: list[int], reads_only_stdin: bool) -> None:
        spans = list(zip(headings, [heading - 1 for heading in headings[1:]] + [len(self.lines)]))
        codes = self.compile_all(spans)
        if self.review:
            self.tell("compiled", sum(code is not None and bool(code.co_names) for code in codes))
        if self.review == "syntax":
            return
        if self.review == "module":
            self.names["__name__"] = os.path.basename(self.file).removesuffix(".py")
            sys.modules[self.names["__name__"]] = sys.modules["__main__"]
        is_program = self.names.get("__name__") == "__main__"
        if not is_program or "inspect" in "".join(self.lines):
            self.lend_lines()
        start = bytes_read()
        may_go_on = not is_program or (reads_only_stdin and start == 0 and len(sys.argv) == 1)
        first: BaseException | None = None
        for (heading, end), code in zip(spans, codes):
            if self.review and bytes_read() != start:
                return
            try:
                self.tell("start", heading + 1)
                if code:
                    self.execute(code)
            except (Exception, SystemExit, KeyboardInterrupt) as error:
                if is_program and isinstance(error, SystemExit):
                    if first and bytes_read() == start:
                        break
                    raise
                if not may_go_on or bytes_read() != start:
                    raise
                first = first or error
                line = self.line_of(error, heading)
                self.tell("error", line, described(error))
                if isinstance(error, (ImportError, EOFError, OSError)):
                    self.define_rest(heading, end, line)
        if first and is_program and bytes_read() == start:
            raise first


def run(names: dict[str, Any], script: str, headings: list[int], reads_only_stdin: bool) -> None:
    notebook = Notebook(names, sys._getframe(1).f_code.co_filename, script)
    vars(builtins).setdefault("display", display)
    vars(builtins).setdefault("get_ipython", Shell)
    if sys.excepthook is sys.__excepthook__:
        sys.excepthook = notebook.print_crash
    notebook.run(headings, reads_only_stdin)
