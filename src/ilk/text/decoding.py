"""Bytes to text."""

import logging

# It takes an empty file for an undecodable one, and says so on the terminal.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(data: bytes) -> str:
    """Text with plain newlines, from UTF-8, UTF-16 with a mark, or a legacy Western encoding."""
    from bs4 import UnicodeDammit

    # Left to itself it would ask a guessing library, if one happened to be installed.
    dammit = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = dammit.unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
