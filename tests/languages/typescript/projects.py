"""Small TypeScript projects."""

import json

from tests.support import open_workspace, write


def project(root, files):
    """A dictionary is written as JSON, and a list of specifiers as a file that imports them."""

    def text(content):
        if isinstance(content, list):
            return "".join(f"import '{specifier}'\n" for specifier in content)
        return json.dumps(content) if isinstance(content, dict) else content

    return open_workspace(write(root, {path: text(content) for path, content in files.items()}))


def options(**given):
    return {"compilerOptions": given}


def targets_of(workspace, path):
    """For each link its target, or its module marked as external (`+`) or unresolved (`?`)."""
    return [
        link.target or ("?" if link.unresolved else "+") + link.module
        for link in workspace.codebase.links[path]
    ]


def empty(*paths):
    return dict.fromkeys(paths, "")


def kinds_of(workspace, path):
    return {target: edge.kind.label for target, edge in workspace.codebase.edges[path].items()}
