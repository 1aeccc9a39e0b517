"""Replays a project's commits, and asks `related` about each in the state just before it."""

import random
from argparse import ArgumentParser
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from archline import History, open_project
from archline.graph.imports import Role
from archline.history.habits import USUALLY, habitual_files
from archline.history.related import holds_tests, related_files
from archline.languages.registry import language_of
from tests.benchmarks.merged_commits import MEDIA
from tests.support import git

TOP = 20


def commits_of(folder, revision):
    """The sources that each commit touched, newest first."""
    log = git(folder, "log", "--no-merges", "--no-renames", "--name-only", "--format=%x00%H", revision)
    entries = (entry.splitlines() for entry in log.split("\0")[1:])
    return {name: {path for path in paths if language_of(path)} for name, *paths in entries}


def reciprocal_rank(paths, wanted):
    return max((1 / rank for rank, path in enumerate(paths[:TOP], 1) if path in wanted), default=0)


def measures(state, changed, start, earlier_commits):
    """Gives the name of each measure that applies to this commit, and its value."""
    codebase, history, rest = state.codebase, state.history, changed - {start}

    def ranked(given, history=history, **options):
        found = related_files(codebase, history, given, TOP, text=state.workspace.text, **options)
        return [each.path for each in found]

    shared = Counter(path for each in earlier_commits if start in each and len(each) <= 30 for path in each)
    counted = sorted(shared.keys() & codebase.edges.keys() - {start}, key=lambda path: (-shared[path], path))
    yield "MRR", reciprocal_rank(ours := ranked([start]), rest)
    yield "MRR of counting", reciprocal_rank(counted, rest)
    yield "MRR without history", reciprocal_rank(ranked([start], History()), rest)
    yield "right in the top 3", not rest.isdisjoint(ours[:3])
    if tests := {path for path in rest if holds_tests(codebase, path, state.workspace.text)}:
        yield "a changed test in the top 3", not tests.isdisjoint(ranked([start], tests=True)[:3])
    withheld = random.Random(start).choice(sorted(changed))
    yield "withheld file in the top 3", withheld in ranked(changed - {withheld})[:3]
    yield "withheld file seems forgotten", withheld in habitual_files(history, changed - {withheld}, USUALLY)
    yield "false alarms", not habitual_files(history, changed, USUALLY).keys().isdisjoint(codebase.edges)


def replay(repository, revision, trials):
    values, rng = defaultdict(list), random.Random(0)
    with TemporaryDirectory() as folder:
        git(folder, "clone", "--shared", "--no-checkout", str(repository.resolve()), ".")
        git(folder, "sparse-checkout", "set", "--no-cone", "/*", *(f"!*.{suffix}" for suffix in MEDIA))
        commits, project = commits_of(folder, revision), None
        for name in (name for name, paths in commits.items() if 2 <= len(paths) <= 15):
            git(folder, "checkout", "--force", f"{name}^")
            project = project or open_project(folder)
            state = project.refresh().state
            changed = commits[name] & state.codebase.edges.keys()
            starts = sorted(path for path in changed if state.codebase.roles[path] is not Role.TEST)
            if len(changed) < 2 or not starts:
                continue
            earlier = [commits[each] for each in git(folder, "rev-list", "--no-merges", "HEAD").split()]
            for measure, value in measures(state, changed, rng.choice(starts), earlier):
                values[measure].append(value)
            if len(values["MRR"]) == trials:
                break
    return values


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a clone with history")
    parser.add_argument("revision", nargs="?", default="HEAD", help="the newest commit to replay")
    parser.add_argument("--commits", type=int, default=60, help="how many to replay")
    arguments = parser.parse_args()
    for measure, values in replay(arguments.repository, arguments.revision, arguments.commits).items():
        print(f"{measure:30} {mean(values):.3f} of {len(values)}")


if __name__ == "__main__":
    main()
