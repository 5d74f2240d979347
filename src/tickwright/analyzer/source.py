"""Reading one Python file into a syntax tree, as Python would and without running it."""

from __future__ import annotations

import ast
import contextlib
import io
import tokenize
import warnings
from dataclasses import dataclass
from pathlib import Path

from tickwright.analyzer.report import Place, Report

MAX_SOURCE_BYTES = 4 * 2**20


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
        if file.stat().st_size > MAX_SOURCE_BYTES:
            raise _Unreadable(
                "This file is over the limit of 4 MB and is not checked. Move its data to a file."
            )
        data = file.read_bytes()
    except OSError as error:
        raise _Unreadable(f"This file cannot be read: {error.strerror}.") from None
    if b"\0" in data:
        raise _Unreadable("This file is UTF-16 or is not text, so Python cannot read it. Save it as UTF-8.")
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        as_utf8 = data.decode(errors="replace").encode()
        return data.decode(tokenize.detect_encoding(io.BytesIO(as_utf8).readline)[0])
    except UnicodeDecodeError as error:
        before = error.object[: error.start]
        column = len(before.rpartition(b"\n")[2].decode(errors="replace")) + 1
        cause = f"Python cannot read this character as {error.encoding.upper()}. Save the file as UTF-8."
        raise _Unreadable(cause, before.count(b"\n") + 1, column) from None
    except (SyntaxError, LookupError, UnicodeError):
        cause = "Python cannot use the encoding that this file declares. Save it as UTF-8, without that line."
        raise _Unreadable(cause) from None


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
