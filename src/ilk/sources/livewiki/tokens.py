"""The operator's access token. It lives in the environment alone, and goes only where told."""

import os
import re
from urllib.parse import urlsplit

from ilk.errors import SourceError

TOKEN_VARIABLE, HOSTS_VARIABLE = "ILK_WIKI_TOKEN", "ILK_WIKI_TOKEN_HOSTS"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def token_for(address: str) -> str:
    """One run may read many farms, so a token is no use without the hosts that it belongs to."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token:
        return ""
    url = urlsplit(address)
    domains = os.environ.get(HOSTS_VARIABLE, "").lower().replace(",", " ").split()
    if not domains:
        raise SourceError(
            f"{TOKEN_VARIABLE} is set, but not the hosts that may see it. "
            f"If it is for {address}, set {HOSTS_VARIABLE}={url.hostname}"
        )
    if not any(f".{url.hostname}".endswith(f".{name.lstrip('*.')}") for name in domains):
        return ""
    if url.scheme != "https" and url.hostname not in _LOOPBACK:
        raise SourceError(f"{address} would carry {TOKEN_VARIABLE} unencrypted. Use https://.")
    if not re.fullmatch(r"[!-~]+", token):
        raise SourceError(f"{TOKEN_VARIABLE} holds spaces or odd characters. Give the token alone.")
    return token
