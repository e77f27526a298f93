"""Debian's MediaWiki with Scribunto, on SQLite, served by `php -S` on loopback."""

import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

CODE = Path(os.environ.get("MEDIAWIKI_FOLDER", "/usr/share/mediawiki"))
SETTINGS = """
$wgServer = 'http://' . ( $_SERVER['HTTP_HOST'] ?? 'localhost' );
$wgCacheDirectory = __DIR__ . '/cache';
$wgScribuntoDefaultEngine = 'luastandalone';
$wgScribuntoEngineConf['luastandalone']['luaPath'] = '%s';
$wgRateLimits = [];
$wgJobRunRate = 0;
$wgPingback = false;
# Small results make every kind of query continue.
$wgAPIMaxResultSize = 40000;
"""


class RealWiki:
    def __init__(self, folder):
        self.folder, self.address = folder, ""
        self.environment = os.environ | {"MW_CONFIG_FILE": str(folder / "LocalSettings.php")}

    def script(self, name, *arguments, stdin=""):
        command = ["php", CODE / "maintenance" / f"{name}.php", *arguments]
        done = subprocess.run(
            command, input=stdin, env=self.environment, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def install(self, lua):
        options = f"--dbtype=sqlite --dbpath={self.folder} --confpath={self.folder} --dbname=dewiki"
        options += " --lang=de --scriptpath= --extensions=Scribunto --skins= --pass=test-only-9c1f"
        self.script("install", *options.split(), "Testwiki", "Admin")
        with (self.folder / "LocalSettings.php").open("a") as file:
            file.write(SETTINGS % lua)


@contextmanager
def real_wiki(folder):
    """A German wiki, whose modules are called `Modul:`."""
    lua = shutil.which("lua5.1")
    if not (shutil.which("php") and lua and (CODE / "extensions/Scribunto").is_dir()):
        pytest.skip("needs MediaWiki: apt-get install mediawiki php-sqlite3 lua5.1")
    wiki, log = RealWiki(folder), folder / "server.log"
    wiki.install(lua)
    command = ["php", "-d", "opcache.enable_cli=1", "-S", "127.0.0.1:0", "-t", CODE]
    with log.open("w") as output:
        server = subprocess.Popen(command, env=wiki.environment, stdout=output, stderr=output)
    try:
        while not (started := re.search(r"http://127\.0\.0\.1:\d+", log.read_text())):
            assert server.poll() is None, log.read_text()
            time.sleep(0.05)
        wiki.address = f"{started[0]}/api.php"
        yield wiki
    finally:
        server.terminate()
        server.wait()
