"""A real `ilk serve` on a free port of loopback."""

import re
import subprocess
import sys
from contextlib import contextmanager

import httpx


@contextmanager
def serving(index, *options):
    command = [sys.executable, "-m", "ilk", "serve", "--port", "0", "--index", index, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+(?=/ )", server.stderr.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                yield client
        finally:
            server.terminate()
