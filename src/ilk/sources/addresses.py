"""Paths and addresses in the forms that an index may store."""

import os
import re
from pathlib import Path
from urllib.parse import quote

# Undecodable bytes, characters that would break a line, and what would look like their escapes.
_ODD = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]|\\(?=x[0-9a-f]{2})")
_USER = re.compile(r"^((?:[a-z][a-z0-9+.-]*:)?//)[^/?#]*@", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(
    r"(?<=[?&#])[\w.-]*(?:token|secret|passw(?:or)?d|signature|credentials?|api[_-]?key"
    r"|access[_-]?key|(?<![\w-])(?:sig|auth|pwd))=[^&#]*&?",
    re.IGNORECASE,
)


def printable(path: str) -> str:
    r"""The path on one line of valid text, its odd bytes written like `\xe9`."""
    if path.isprintable() and "\\" not in path:
        return path
    return _ODD.sub(lambda odd: "".join(f"\\x{byte:02x}" for byte in os.fsencode(odd[0])), path)


def storable(path: str) -> str:
    """An absolute path as it is, or as a `file:` address if text cannot hold it."""
    return path if printable(path) == path else Path(path).as_uri()


def without_credentials(address: str) -> str:
    """The address less its user, its password and any parameter that carries a secret."""
    address = _USER.sub(r"\1", address.strip())
    cleaned, removed = _SECRET_PARAMETER.subn("", address)
    return re.sub(r"[?&]+(?=#)|[?&#]+$", "", cleaned) if removed else address


def address_of(base_url: str, key: str) -> str:
    return f"{base_url.rstrip('/')}/{quote(key, errors='surrogateescape')}"


def natural_name(name: str) -> str:
    """A file's or folder's name as an origin's."""
    return printable(name).replace(":", "-") or "root"
