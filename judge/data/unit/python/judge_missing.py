"""Lets a test file load though the program lacks a name, so that only the tests that use the name fail."""

import ast
import contextlib
import re
import sys
import traceback
from typing import Any, Optional

from judge_equality import call_of

USE = "@judge_use"


class Uses:
    """Whether a file is loading, and what a test has used since it began. A test may catch the error."""

    loading = 0
    first: Optional[BaseException] = None


class Missing:
    """Stands for a name while the tests load. Any use after that raises the error that its lack did."""

    def __init__(self, error: BaseException) -> None:
        self._error = error

    def _use(self, *_: Any, **__: Any) -> Any:
        if Uses.loading:
            return self
        error = type(self._error)(*self._error.args)
        Uses.first = Uses.first or error
        raise error

    __call__ = __getitem__ = _use

    def __eq__(self, other: object) -> bool:
        return self._use() is other

    def __hash__(self) -> int:
        return id(self)

    def __iter__(self) -> Any:
        return iter([self._use()])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # The frameworks look for their marks.
            raise AttributeError(name)
        return self._use()

    def __mro_entries__(self, _: Any) -> tuple[type]:
        return (type("Missing", (), {"__new__": self._use}),)


def use(value: Any) -> Any:
    return value._use() if type(value) is Missing else value


class CheckUses(ast.NodeTransformer):
    """Even `assert half` must fail."""

    def checked(self, node: Any) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            return node
        return call_of(USE, node)

    visit_Name = visit_Attribute = checked

    def visit_match_case(self, node: Any) -> ast.AST:
        node.body = [self.visit(statement) for statement in node.body]  # A pattern can hold no call.
        return node


def stand_in(error: Optional[BaseException], path: str, names: dict[str, Any], undo: contextlib.ExitStack) -> bool:
    """Supplies what the file at `path`, with the globals `names`, did not find. It may have raised anew."""
    while error is not None:
        frames = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
        quoted = re.findall(r"'([\w.]+)'", str(error))
        if frames[-1:] == [path] and quoted:
            missing: Any = Missing(error)
            if isinstance(error, ModuleNotFoundError) and error.name and error.name not in sys.modules:
                sys.modules[error.name] = missing
                undo.callback(sys.modules.pop, error.name)
                return True
            if isinstance(error, NameError) and quoted[0] not in names:
                names[quoted[0]] = missing
                return True
            owner, name = getattr(error, "obj", None), getattr(error, "name", "")
            if isinstance(error, ImportError):
                owner, name = sys.modules.get(error.name or ""), quoted[0]
            if isinstance(owner, (type, type(sys))) and not hasattr(owner, name):
                setattr(owner, name, missing)
                undo.callback(delattr, owner, name)
                return True
        error = error.__context__
    return False
