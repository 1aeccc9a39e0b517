"""After edits, what the worker leaves for a pause catches up with what a cold start shows."""

import random
import re

from tests.server.editor import Editor
from tests.support import commit, write

NAMES = [f"app.{folder}.m{number}" for folder in ("core", "store", "web") for number in range(4)]
PATHS = [name.replace(".", "/") + ".py" for name in NAMES]


def random_imports(rng):
    return "pass\n" + "".join(f"import {name}\n" for name in rng.sample(NAMES, rng.randrange(4)))


def shown(editor):
    """But for the subsystems, which depend on earlier edits."""
    measures = r"(?:degree|closeness|betweenness|eigenvector) [\d.]+|reach \d+"
    return {
        path: (editor.lenses(path)[1:], re.findall(measures, editor.hover(path, 0, 0) or ""))
        for path in PATHS
    }


def test_lenses_and_hovers_come_to_equal_a_cold_start(tmp_path):
    rng, root = random.Random(1), tmp_path.resolve()
    texts = {path: random_imports(rng) for path in PATHS}
    with Editor(commit(write(root / "edited", texts))) as editor:
        editor.ready(PATHS[0])
        before = shown(editor)
        for path in rng.sample(PATHS, 6):
            texts[path] = editor.open(path, random_imports(rng))
        with Editor(commit(write(root / "cold", texts))) as cold:
            cold.ready(PATHS[0])
            expected = shown(cold)
        assert expected != before and all(measures for _, measures in expected.values())
        editor.eventually(lambda: shown(editor), expected)
