"""Which files are not worth indexing or not safe to, told by name and by content."""

import codecs
import re

from ilk.text.languages import language_of_file

# Three times SQLite's amalgamation, the largest source file in common use.
MAX_FILE_BYTES = 32 << 20

BINARY = "binary or an image"
DUMP = "a dump or archive (a dump is read when it is named as a source)"
MINIFIED = "minified"
OVERSIZE = f"larger than {MAX_FILE_BYTES >> 20} MB"
SECRET = "a secret (key, password or credentials)"
TABLE = "a table (its rows are read when it is named as a source)"
UNMARKED_UTF16 = "UTF-16 without a byte-order mark (save it as UTF-8)"

_SUFFIXES = {
    BINARY: """.a .aar .avi .avif .bin .bmp .class .db .deb .dll .dmg .doc .docx .dylib .egg .eot
        .exe .flac .gif .h5 .ico .iso .jar .jpeg .jpg .lib .mkv .mo .mov .mp3 .mp4 .nbc .nbi .npy
        .npz .o .ogg .onnx .otf .pdf .pickle .pkl .png .ppt .pptx .psd .pt .pyc .pyd .pyo .rpm
        .safetensors .so .sqlite .sqlite3 .svg .tif .tiff .torrent .ttf .war .wasm .wav .webm
        .webp .whl .woff .woff2 .xls .xlsx""",
    DUMP: ".7z .bz2 .gz .rar .tar .tgz .xz .zip .zst",
    SECRET: """.env .envrc .flaskenv .git-credentials .htpasswd .jks .kdbx .keystore .keytab .netrc
        .npmrc .p12 .p8 .pfx .pgpass .ppk .pypirc .s3cfg .tfstate .vault-token .dockercfg .key""",
    TABLE: ".csv .tsv .jsonl .ndjson .parquet",
}
_REASON_BY_SUFFIX = {suffix: why for why, all_ in _SUFFIXES.items() for suffix in all_.split()}
_MINIFIED_ENDINGS = (".min.js", ".min.mjs", ".min.css", "-min.js", ".js.map", ".css.map")
_SECRET_NAME = re.compile(
    r"\.env[._-].*|_netrc|\.my\.cnf|kubeconfig|id_(?:rsa|dsa|ecdsa|ed25519)(?!.*\.pub$).*"
    r"|.*\.tfstate\.backup|\.?(?:credentials|secrets?|client_secrets?(?:_.*)?)"
    r"(?:\.(?:json|ya?ml|toml|ini|cfg|conf|properties|xml|txt|tfvars))?"
)
SECRET_FOLDERS = frozenset({".ssh", ".aws", ".gnupg", ".kube", ".azure"})

# The header alone is common in code that handles keys, so the key's body must follow it:
# as lines of a file, or of a string with its quotes and escapes.
_PRIVATE_KEY = re.compile(
    r"PRIVATE KEY(?: BLOCK)?-----(?:\s{1,80}+[\w-]{1,40}+: [^\n]{0,200}+){0,4}"
    r"""(?:\\[nr]|[\s"'`+,\\#>*]){0,80}+[A-Za-z0-9+/]{60}"""
)
_TOKEN = re.compile(
    r"""aws_secret_access_key["' ]*[=:]["' ]*[A-Za-z0-9+/]{40}|gh[opsu]_[A-Za-z0-9]{36}"""
    r"|github_pat_\w{80}|xox[abp]-\d{9,}-|sk_live_[A-Za-z0-9]{24}|AGE-SECRET-KEY-1[A-Z0-9]{58}"
    r"|PuTTY-User-Key-File-\d: |client-key-data: [A-Za-z0-9+/]{60}"
)
NOT_PROGRAMS = frozenset({"", "ini", "json", "toml", "xml", "yaml"})
# Files of credentials are small, and a search for tokens is slow.
_SETTINGS_CHARACTERS = 16_384

SNIFFED_BYTES = 2048
_TEXT_BYTES = bytes([*b"\a\b\t\n\v\f\r\x1b", *range(0x20, 0x100)])
# Random bytes have 9% of control characters. Source code has none, or a stray one in a string.
_CONTROL_SHARE = 0.03
_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)

_MINIFIABLE = frozenset({"javascript", "typescript", "css", "json"})
# Mean characters and separators on a line. An embedded image has the first without the second.
_MINIFIED_LINE = 400
_MINIFIED_SEPARATORS = 20
_MINIFIED_LEAST = 1000

_DUMP_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<mediawiki[\s>]|<posts>\s*<row )")


def reason_by_name(name: str) -> str:
    """Why a file of this name is left out unread, or "" if it is not."""
    name = name.lower()
    if reason := _REASON_BY_SUFFIX.get(name[name.rfind(".") :]):
        return reason
    if name.endswith(_MINIFIED_ENDINGS):
        return MINIFIED
    return SECRET if _SECRET_NAME.fullmatch(name) and not _is_program(name) else ""


def reason_by_bytes(data: bytes, language: str) -> str:
    """Why a file that starts with these bytes is not text, or "" if it is."""
    head = data[:SNIFFED_BYTES]
    controls = head.translate(None, _TEXT_BYTES)
    if not controls or head.startswith(_MARKS):
        return ""
    if len(controls) <= len(head) * _CONTROL_SHARE and (language or 0 not in controls):
        return ""
    return UNMARKED_UTF16 if language and abs(2 * head.count(0) - len(head)) < 2 else BINARY


def reason_by_text(text: str, language: str) -> str:
    """Why a file with this text is left out, or "" if it is not."""
    if _holds_secret(text, language):
        return SECRET
    if language in _MINIFIABLE and _is_minified(text):
        return MINIFIED
    return DUMP if language in ("", "xml") and _DUMP_START.match(text) else ""


def _is_program(name: str) -> bool:
    return language_of_file(name) not in NOT_PROGRAMS and not name.startswith(".env")


def _holds_secret(text: str, language: str) -> bool:
    if "PRIVATE KEY" in text and _PRIVATE_KEY.search(text):
        return True
    return language in NOT_PROGRAMS and _TOKEN.search(text, 0, _SETTINGS_CHARACTERS) is not None


def _is_minified(text: str) -> bool:
    middle = len(text) // 2
    if len(text) < _MINIFIED_LEAST or text.count("\n", middle, middle + _MINIFIED_LINE) > 3:
        return False
    lines = text.count("\n") + 1
    if len(text) < lines * _MINIFIED_LINE:
        return False
    return sum(map(text.count, ";,{")) >= lines * _MINIFIED_SEPARATORS
