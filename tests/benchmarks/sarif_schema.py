"""Validates the SARIF of real projects against the schema that OASIS publishes.

python -m tests.benchmarks.sarif_schema sarif-schema-2.1.0.json FOLDER...
"""

import json
import sys
from pathlib import Path

import jsonschema

from tests.support import archline


def main(schema, *folders):
    schema = json.loads(Path(schema).read_text("utf-8"))
    for folder in folders:
        log = json.loads(archline("check", folder, "--misplaced", "--format", "sarif").stdout)
        jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
        print(f"{folder}: valid, with {len(log['runs'][0]['results'])} results")


if __name__ == "__main__":
    main(*sys.argv[1:])
