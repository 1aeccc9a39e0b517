import pytest

from tests.support import open_workspace, write

LIBRARY = """
=== index.ts
export * from './first'
export * from './nested'
export * as space from './space'
export { inner as renamed, default as Main } from './second'
export type { Shape } from './nested'
export { useState } from 'react'
export { looped } from './nested'
import { passed } from './second'
export { passed as relayed }
export const shadowed = 1
=== nested/index.ts
export * from '..'
export * from './deep'
export { looped } from '..'
=== nested/deep.ts
export interface Shape {}
export declare const enum Colour {}
export async function* walk() {}
export const one = 1, { two, a: [three], b = hidden } = f()
export namespace N {
  export const hidden = 1
}
=== first.ts
const local = 1
export { local as listed }
export const shadowed = 2
export default 3
=== second.ts
export const inner = 1, passed = 2
export default class {}
=== space.ts
=== old/index.js
module.exports = require('./all')
=== old/all.js
exports.tool = require('./tool')
=== old/tool.js
"""


@pytest.mark.parametrize(
    ("names", "barrel", "expected"),
    [
        ("listed", ".", "first.ts"),
        ("renamed, Main, relayed", ".", "second.ts"),
        ("Shape, Colour, walk, one, two, three, b", ".", "nested/deep.ts"),
        ("looped", ".", "nested/index.ts"),
        ("space", ".", "space.ts"),
        ("shadowed, useState, hidden, unknown, default as d", ".", "index.ts"),
        ("tool", "./old", "old/tool.js"),
        ("other", "./old", "old/all.js"),
    ],
)
def test_a_name_is_followed_to_the_file_that_defines_it(tmp_path, names, barrel, expected):
    write(write(tmp_path, LIBRARY), {"user.ts": f"import {{ {names} }} from '{barrel}'"})
    targets, _ = open_workspace(tmp_path).resolver.followed("user.ts")
    assert {target: edge.weight for target, edge in targets.items()} == {expected: names.count(",") + 1}


def test_a_declaration_file_is_one_unit_with_its_implementation(tmp_path):
    workspace = open_workspace(write(tmp_path, dict.fromkeys(["a.d.ts", "a.js", "b.d.mts", "b.js"], "")))
    assert [workspace.resolver.followed(path)[1] for path in ("a.d.ts", "b.d.mts")] == ["a.js", "b.d.mts"]
