"""Reading one Python file into a syntax tree, as Python would and without running it."""

from __future__ import annotations

import ast
import contextlib
import importlib.util
import io
import re
import tokenize
import warnings
from dataclasses import dataclass
from pathlib import Path

from tickwright.analyzer.report import Place, Report
from tickwright.core.errors import ConfigError
from tickwright.files.textfile import read_bytes

MAX_SOURCE_BYTES = 4 * 2**20
_AFTER_CODING = re.compile(rb"\A((?:#.*\n)?#.*?coding[:=][ \t]*[-\w.]+)[^\r\n#]*")
"""Python runs a file whose coding line goes on in that encoding, but `decode_source` refuses it."""


@dataclass(eq=False)
class Source:
    """A file that Python can compile."""

    file: Path
    lines: list[str]
    tree: ast.Module

    def place(self, node: ast.expr | ast.stmt) -> Place:
        """Return where a node begins. The tree counts bytes, and editors count characters."""
        before = self.lines[node.lineno - 1].encode()[: node.col_offset].decode(errors="ignore")
        last = node.end_lineno if isinstance(node, ast.expr) else None
        return Place(self.file, node.lineno, len(before) + 1, last or 0)

    def quote(self, node: ast.expr) -> str:
        """Return an expression as it is written, shortened to fit in a message."""
        if isinstance(node, ast.Call):
            return f"{self.quote(node.func)}()"
        if node.lineno == node.end_lineno and (node.end_col_offset or 0) - node.col_offset <= 48:
            return self.lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset].decode()
        return node.attr if isinstance(node, ast.Attribute) else "this"


class _Unreadable(Exception):
    def __init__(self, cause: str, line: int | None = 1, column: int | None = 1) -> None:
        self.cause, self.line, self.column = cause, max(line or 1, 1), max(column or 1, 1)


def read_source(file: Path, report: Report) -> Source | None:
    """Parse a file. If Python could not, report why and return None."""
    try:
        text = _text_of(file)
        tree = _parse(text)
    except _Unreadable as error:
        report.add(Place(file, error.line, error.column), "TW001", error.cause)
        return None
    if "noqa" in text.lower():
        with contextlib.suppress(tokenize.TokenError, SyntaxError):
            for token in tokenize.generate_tokens(io.StringIO(text).readline):
                if token.type == tokenize.COMMENT:
                    report.comment(file, token.start[0], token.string)
    return Source(file, text.split("\n"), tree)


def _text_of(file: Path) -> str:
    try:
        data = read_bytes(file, max_bytes=MAX_SOURCE_BYTES)
    except ConfigError as error:
        raise _Unreadable(f"This file is not checked: {str(error).removeprefix(f'{file}: ')}.") from None
    if b"\0" in data:
        raise _Unreadable("This file is UTF-16 or is not text, so Python cannot read it. Save it as UTF-8.")
    try:
        return importlib.util.decode_source(_AFTER_CODING.sub(rb"\1", data, count=1))
    except (SyntaxError, LookupError, UnicodeError) as error:
        cause = error.__context__ or error
        if not isinstance(cause, UnicodeDecodeError):
            raise _Unreadable(
                "Python cannot use the encoding that this file declares. Save it as UTF-8, without that line."
            ) from None
        lines = (data[: data.find(cause.object) + cause.start] + b"?").splitlines()
        column = sum(byte & 0xC0 != 0x80 for byte in lines[-1])
        problem = f"Python cannot read this character as {cause.encoding.upper()}. Save the file as UTF-8."
        raise _Unreadable(problem, len(lines), column) from None


def _parse(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            # Only the compiler sees such mistakes as an `await` outside an async function.
            compile(text, "<check>", "exec", dont_inherit=True)
            return ast.parse(text)
    except SyntaxError as error:
        fix = ""
        if error.msg.startswith("'await' outside"):
            fix = " Move it to an async method, and start that with self.start_routine(...)."
        raise _Unreadable(
            f"Syntax error: {error.msg.rstrip('.')}.{fix}", error.lineno, error.offset
        ) from None
    except (RecursionError, MemoryError, ValueError):
        raise _Unreadable(
            "This file is nested too deeply for Python. Split its longest expression."
        ) from None
