"""Real git repositories for tests."""

import os
import subprocess


def git(folder, *arguments, **environment):
    settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", **environment}
    subprocess.run(
        ["git", *arguments], cwd=folder, env=os.environ | settings, check=True, capture_output=True
    )


def commit(folder, files, author="ann", day=1):
    """Write the files and commit them on that day of January 2020."""
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    stamp = {
        "NAME": author,
        "EMAIL": f"{author}@example.org",
        "DATE": f"2020-01-{day:02}T12:00:00Z",
    }
    people = {f"GIT_{who}_{k}": v for who in ("AUTHOR", "COMMITTER") for k, v in stamp.items()}
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--message=Edit", **people)
