"""What a file says after files have moved."""

from __future__ import annotations

import ast
import html
import io
import posixpath
import re
import tokenize
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from tickwright.editor.model.catalogue import module_of
from tickwright.editor.model.mending.scenes import reworded
from tickwright.editor.model.mending.texts import Splice, as_json, spliced
from tickwright.editor.model.tabs import is_prefab_path
from tickwright.files.json_tree import Node, parse_tree
from tickwright.files.spelling import fold, is_comment_key
from tickwright.folder.modules import ROOTS
from tickwright.scene_files.extent import normal_path
from tickwright.scene_files.model import SceneDocument

_TAG = re.compile(r"""<!--.*?-->|<\w+((?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'))+)""", re.DOTALL)
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_LITERAL = re.compile(r"""([rRuU]?)('''|\"\"\"|'|")(.*)\2""", re.DOTALL)
_FROM_THE_FILE = ("source", "image", "template", "relatedmultipacks")
_NO_PATHS = ("text", "name", "filename", "title")


def _plain(path: str) -> str:
    return unicodedata.normalize("NFC", normal_path(path))


def moved(moves: Mapping[str, str], path: str) -> str:
    """Return where a path leads after some files and folders have moved."""
    plain = _plain(path)
    for old, new in moves.items():
        if (plain + "/").startswith(_plain(old) + "/"):
            return "/".join([new, *normal_path(path).split("/")[old.count("/") + 1 :]])
    return path


class PathMender:
    """It is used before the files move. `moves` and `scripts` are paths from the game folder."""

    def __init__(self, folder: Path, moves: Mapping[str, str], scripts: list[str]) -> None:
        self._folder, self._moves = folder, moves
        pairs = [(module_of(path, ROOTS), module_of(moved(moves, path), ROOTS)) for path in scripts]
        self._modules = {old: new for old, new in pairs if old and old != new}

    def scene(self, path: str, document: SceneDocument) -> SceneDocument:
        def reword(text: str, keys: tuple[str, ...]) -> str:
            return text if keys[-1] in _NO_PATHS else self._from_the_game(text)

        return reworded(document, reword, is_prefab=is_prefab_path(path))

    def text(self, path: str, kind: str, text: str) -> str:
        """Return a script, a map, a tileset, a sheet or a file of settings with its paths mended."""
        if kind == "script":
            return spliced(text, self._in_python(text))
        if text.lstrip().startswith("<"):
            return spliced(text, self._in_xml(path, text))
        root = parse_tree(text)
        is_relative = kind in ("map", "sheet") or root.get("tilewidth") or root.text("type") == "template"
        return spliced(text, self._in_json(root, path if is_relative else None, ""))

    def doubts(self, path: str, text: str) -> Iterator[str]:
        """Yield the places in a mended text that may still mean what has moved."""
        forms, is_script = [], path.endswith(".py")
        for old, new in self._moves.items():
            is_folder, name = (self._folder / old).is_dir(), posixpath.basename(old)
            if not new.startswith(old + "/"):
                forms.append(rf"(?<![\w/.-]){re.escape(old)}" + ("/" if is_folder else r"(?![\w.-])"))
            if is_script and name != new:
                forms.append(f"[\"']{re.escape(name)}[\"']")
            if is_script and (parent := posixpath.dirname(old)):
                forms.append(rf"(?<![\w/.-]){re.escape(parent)}/[\w-]*[{{%\"']")
        for old, module in self._modules.items():
            last = re.escape(old.rpartition(".")[2])
            forms += [rf"^[ \t]*(from|import)\b.*\b{last}\b"] * is_script
            forms += [rf"[\"']{re.escape(old)}:\w"] * (module is None)
        found = re.finditer("|".join(forms), text, re.MULTILINE) if forms else ()
        for line in dict.fromkeys(text.count("\n", 0, match.start()) + 1 for match in found):
            yield f"{path}:{line}: this may still use the old name."

    def _from_the_game(self, text: str) -> str:
        """Mend a file's path, which may end in "#frame", or a script's "module:name"."""
        module, colon, name = text.partition(":")
        if colon and name.isidentifier() and (new := self._modules.get(module)):
            return f"{new}:{name}"
        for path in dict.fromkeys((text, text.rpartition("#")[0], text.partition("#")[0])):
            new = moved(self._moves, path) if path else path
            if new != path and ("/" in path or not (self._folder / path).is_dir()):
                return new + "/" * path.endswith("/") + text[len(path) :]
        return text

    def _from_the_file(self, owner: str, text: str) -> str:
        if not text or re.match(r"[/\\:]|\w+:", text):
            return text
        if owner.lower().endswith(".ldtkl"):  # a level's paths start from its project
            owner = posixpath.dirname(owner) + ".ldtk"
        home, new_home = (posixpath.dirname(each) for each in (owner, moved(self._moves, owner)))
        target = moved(self._moves, normal_path(posixpath.join(home, text)))
        if _plain(posixpath.join(new_home, text)) == _plain(target):
            return text
        game = self._folder.as_posix()
        return posixpath.relpath(f"/{game}/{target}", f"/{game}/{new_home}")

    def _in_json(self, node: Node, owner: str | None, key: str, is_file: bool = False) -> Iterator[Splice]:
        if old := node.string:
            is_file = is_file or key in _FROM_THE_FILE or key.endswith("relpath")
            new = self._from_the_file(owner, old) if owner and is_file else self._from_the_game(old)
            if new != old and key not in _NO_PATHS:
                yield node.start, node.end, as_json(new)
        holds_file = node.text("type") == "file" or "FilePath" in node.text("__type")
        for child in node.children:
            if not child.key:
                yield from self._in_json(child, owner, key, is_file)
            elif not is_comment_key(child.key):
                name = fold(child.key)
                is_value = holds_file and name in ("value", "realeditorvalues")
                yield from self._in_json(child, owner, name, is_value or (is_file and name == "params"))

    def _in_xml(self, owner: str, text: str) -> Iterator[Splice]:
        for tag in _TAG.finditer(text):
            found = {each[1]: each for each in _ATTRIBUTE.finditer(text, *tag.span(1))} if tag[1] else {}
            holds_file = "type" in found and found["type"][3] == "file"
            for key in found.keys() & {*_FROM_THE_FILE, "value"}:
                old, is_file = html.unescape(found[key][3]), holds_file or key != "value"
                if (new := self._from_the_file(owner, old) if is_file else self._from_the_game(old)) != old:
                    yield *found[key].span(3), html.escape(new)

    def _in_python(self, text: str) -> Iterator[Splice]:
        starts = [0, *(match.end() for match in re.finditer("\n", text))]
        try:
            tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
        except (tokenize.TokenError, SyntaxError):
            return  # `doubts` lists what is left
        for token in tokens:
            if token.type != tokenize.STRING or not (parts := _LITERAL.fullmatch(token.string)):
                continue
            try:
                old = ast.literal_eval(token.string) if "\\" in parts[3] else parts[3]
            except (SyntaxError, ValueError):
                continue
            if (new := self._from_the_game(old)) != old:
                start = starts[token.start[0] - 1] + token.start[1]
                literal = repr(new) if parts[2][0] in new else parts[1] + parts[2] + new + parts[2]
                yield start, start + len(token.string), literal
