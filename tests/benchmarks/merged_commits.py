"""How many of a project's merged commits `check --since` would have failed, and on what."""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from archline import open_project
from tests.support import git

SOURCES = ("*.py", "*.ts", "*.tsx", "*.js")
MEDIA = (
    "gif",
    "gz",
    "jar",
    "jpg",
    "mp4",
    "otf",
    "pdf",
    "png",
    "ttf",
    "wasm",
    "woff2",
    "zip",
)  # Not checked out.


def replayed(repository, revision, count):
    """The last commits that changed sources, each with a snapshot whose reference is its parent."""
    with TemporaryDirectory() as folder:
        git(folder, "clone", "--shared", "--no-checkout", str(repository.resolve()), ".")
        git(folder, "sparse-checkout", "set", "--no-cone", "/*", *(f"!*.{suffix}" for suffix in MEDIA))
        log = git(folder, "log", "--first-parent", "--format=%H", f"-{count}", revision, "--", *SOURCES)
        project = None
        for commit in log.split():
            git(folder, "checkout", "--force", commit)
            project = project or open_project(folder, since="HEAD^")
            yield commit, project.refresh()


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a clone with history")
    parser.add_argument("revision", nargs="?", default="HEAD", help="the newest commit to replay")
    parser.add_argument("--commits", type=int, default=150, help="how many to replay")
    arguments = parser.parse_args()
    verdicts = []
    for commit, snapshot in replayed(arguments.repository, arguments.revision, arguments.commits):
        failing = snapshot.check_report().failing
        verdicts.append(bool(failing))
        for finding in failing:
            print(commit[:8], finding, flush=True)
    print(f"{sum(verdicts)} of {len(verdicts)} commits fail ({sum(verdicts) / len(verdicts):.1%})")


if __name__ == "__main__":
    main()
