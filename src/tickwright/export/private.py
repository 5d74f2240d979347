"""Telling the files that an author keeps beside a game from those that its players need."""

import codecs
import contextlib
import re
from fnmatch import translate
from pathlib import Path, PurePosixPath

from tickwright.export.layout import MANIFEST
from tickwright.folder.modules import ROOTS
from tickwright.maps.ldtk.project import is_backup

MAX_SEARCHED_BYTES = 16 * 2**20


def _names(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns.split())), re.IGNORECASE)


LITTER = "a cache, a log or a backup"
SOURCE_ART = "source art"
_SECRET, _DEVELOPERS = "a secret, by its name", "a developer's file"
_ANYWHERE = {
    "hidden": _names(".*"),
    _SECRET: _names(
        "*.env *.env.* *.pem *.key *.p8 *.p12 *.pfx *.ppk *.snk *.pvk *.jks *.keystore *.keychain* *.kdbx "
        "*.gpg *.pgp *.ovpn *.mobileprovision *.provisionprofile *.tfstate *.tfvars *.vdf *.mafile "
        "id_rsa* id_dsa* id_ecdsa* id_ed25519* ssfn[0-9]* butler_creds"
    ),
    LITTER: _names(
        "__pycache__ __MACOSX *.pyc Thumbs.db desktop.ini *~ ~$* #*# *.bak *.old *.orig *.rej *.swp *.tmp "
        "*.log *.dmp *.prof nohup.out *.py.save *.asd *.reapeaks *.pkf *.sfk *.rpp-bak $RECYCLE.BIN "
        "*Zone.Identifier Icon[\x01-\x0e]"  # WSL's note of a download's address; a Mac folder's "Icon\r"
    ),
    "a recording": _names("*.twrec"),
    "an archive": _names("*.zip *.7z *.rar *.tar *.tar.* *.tgz *.whl *.bundle"),
    SOURCE_ART: _names(
        "*.ase *.aseprite *.psd *.psb *.xcf *.kra *.ora *.ai *.afdesign *.afphoto *.clip *.sai *.sai2 *.pdn "
        "*.pxo *.piskel *.pyxel *.procreate *.blend *.blend[0-9] *.tps *.flp *.als *.aup *.aup3 *.rpp *.mmp "
        "*.mmpz *.logicx *.mscz"
    ),
    _DEVELOPERS: _names(
        "conftest.py node_modules *.egg-info *.ipynb *.sh *.bash *.zsh *.bat *.cmd *.ps1 *.command *.spec "
        "*.patch *.diff *.code-workspace *.sublime-* *.iml *.tiled-session *.doc *.docx *.odt *.xls *.xlsx "
        "*.ods *.lnk Makefile Dockerfile justfile"
    ),
}
_AT_THE_TOP = _names(
    "tests test tools build dist *.md *.rst todo todo.* notes.txt requirements*.txt *.lock Pipfile "
    "pyproject.toml ruff.toml setup.cfg tox.ini pytest.ini mypy.ini pyrightconfig.json environment.y*ml "
    "*compose.y*ml package.json package-lock.json"
)
_FOR_PLAYERS = _names("licen[cs]e* copying* notice* credits* authors* attribution* changelog* third?party*")
_PYTHON = _names("*.py *.pyi *.pyw")
_OTHER_FOLDERS = {MANIFEST: "an earlier export", "pyvenv.cfg": _DEVELOPERS, "conda-meta": _DEVELOPERS}

# Games have tokens, keys and secret rooms too, so these names count only for text that is not the engine's.
_SECRET_TEXT = re.compile(
    r"credential|(^|[\W_])creds([\W_]|$)|service.?account|(api|access|private|signing).?(key|token)"
    r"|client.?secret"
    r"|(^|[\W_])(passwords?|(recovery|backup|2fa).?codes)( ?\(\d+\)| \d+| -| copy)*\.(txt|csv)$"
    r"|^(\w+[-_.])?(secrets?|passwords?|token)(\.local)?(\.(json|toml|ya?ml|ini|cfg|conf|txt))?$",
    re.IGNORECASE,
)
_ENGINES_OWN = re.compile(
    rb"""["'](entities|frames|tilewidth|layerInstances)["']\s*:|<(map|tileset|template)\b"""
)
_VALUE = rb"(?=[\w+/=.-]{0,64}\d)(?=[\w+/=.-]{0,64}[A-Za-z])[\w+/=.-]{20,512}+"
_SECRET_CONTENT = {
    "a private key": rb"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY|PuTTY-User-Key-File|AGE-SECRET-KEY-1",
    "an access token": (
        rb"\b(?:A[KS]IA[A-Z0-9]{16}\b|gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{30}|glpat-[\w-]{20}|xox[abprs]-\d"
        rb"|[sr]k_live_\w{16}|sk-(?:[a-z]+-[\w-]{40}|[A-Za-z0-9]{32})|AIza[\w-]{35}|pypi-AgE|npm_[A-Za-z0-9]{36}"
        rb"|eyJ[\w-]{10,500}\.eyJ[\w-]{10})"
        rb"|discord(?:app)?\.com/api/webhooks/\d+/[\w-]{20}|hooks\.slack\.com/services/\w"
    ),
    "a key or a password": (
        rb"""(?i:secret|token|passw(?:or)?d|(?:api|access|private|secret)[_-]?key)["']?[ \t]*[:=][ \t]*"""
        rb"""(?:["']%b["']|(?![\w.]{0,64}\.[A-Za-z_])%b\r?$)"""
        rb"|^(?:export |set )?[A-Z0-9_]{0,40}(?:PASSWORD|SECRET|TOKEN|API_KEY)=[^\s$%%]{6}"
        rb"|://[^\s/:@]{1,64}:[^\s/:@{}$%%]{4,128}@[\w.-]" % (_VALUE, _VALUE)
    ),
}
_SECRET_PATTERNS = {what: re.compile(pattern, re.MULTILINE) for what, pattern in _SECRET_CONTENT.items()}
_LOGIN = [
    re.compile(rb"""(?im)(?:^|["'{,])[ \t]*\w{0,20}(?:%b)["']?[ \t]*[:=][ \t]*["']?[^\s"',}]""" % word)
    for word in (rb"passw(?:or)?d", rb"user(?:_?name)?|login|account|email")
]
_MAX_LOGIN_BYTES = 2048


def why_private(file: Path, path: PurePosixPath) -> str:
    """Return why a file or a folder is not for players, or "". `path` is its place in the game folder."""
    for reason, names in _ANYWHERE.items():
        if names.match(path.name):
            return reason
    if is_backup(file):
        return LITTER
    is_code = path.parts[0] in ROOTS
    if len(path.parts) == 1 and _AT_THE_TOP.match(path.name) and not _FOR_PLAYERS.match(path.name):
        return _DEVELOPERS
    if _PYTHON.match(path.name) and not is_code:
        return f"Python outside {' and '.join(f'{root}/' for root in ROOTS)}"
    if file.is_dir():
        return next((reason for mark, reason in _OTHER_FOLDERS.items() if (file / mark).exists()), "")
    return _by_content(_text_in(file), path)


def _text_in(file: Path) -> bytes:
    """Return the bytes to search for ASCII, or none for a picture, a sound or the like."""
    with contextlib.suppress(PermissionError), file.open("rb") as opened:
        head = opened.read(4096)
        if b"\0" in head and not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return b""
        return (head + opened.read(MAX_SEARCHED_BYTES)).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return b""  # it cannot be copied either, which is told if it is to be shipped


def _by_content(text: bytes, path: PurePosixPath) -> str:
    for what, pattern in _SECRET_PATTERNS.items():
        if found := pattern.search(text):
            line = text.count(b"\n", 0, found.start()) + 1
            return f"a secret: line {line} looks like {what}"
    if not text or _ENGINES_OWN.search(text):
        return ""
    if _SECRET_TEXT.search(path.name):
        return _SECRET
    if path.suffix != ".py" and len(text) <= _MAX_LOGIN_BYTES and all(each.search(text) for each in _LOGIN):
        return "a secret: it looks like a login"
    return "a profiler's trace" if b'"traceEvents"' in text[:4096] else ""
