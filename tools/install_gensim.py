"""Build gensim from its source release, and install it beside ilk. It needs a C++ compiler.

gensim has no wheel for Python 3.14, and pip cannot build it as it is: the release holds C files
from a Cython too old for this Python (https://github.com/piskvorky/gensim/issues/3634).
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

VERSION = "4.4.0"
PINS = Path(__file__).parents[1] / "constraints.txt"
# The release lacks the source of one extension, which only its edit-distance index uses.
LINES_LEFT_OUT = {"setup.py": "fastss", "gensim/similarities/__init__.py": "levenshtein"}


def pip(command: str, *arguments: str | Path) -> None:
    common = ["--quiet", "--build-constraint", PINS]
    subprocess.run([sys.executable, "-m", "pip", command, *common, *arguments], check=True)


def mend(source: Path) -> None:
    # gensim's own build makes these again where they are missing.
    for generated in [*source.glob("gensim/**/*.c"), *source.glob("gensim/**/*.cpp")]:
        generated.unlink()
    for name, word in LINES_LEFT_OUT.items():
        lines = (source / name).read_bytes().splitlines(keepends=True)
        (source / name).write_bytes(b"".join(line for line in lines if word.encode() not in line))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        pip("download", "--no-deps", "--no-binary=gensim", "--dest", folder, f"gensim=={VERSION}")
        shutil.unpack_archive(Path(folder, f"gensim-{VERSION}.tar.gz"), folder)
        mend(source := Path(folder, f"gensim-{VERSION}"))
        pip("install", source)
