import assert from "node:assert/strict";
import { test } from "node:test";
import { Model } from "../src/model";
import { search } from "../src/search";
import { project } from "./projects";

const LOCKER = "src/poetry/packages/locker.py";
const model = new Model(
  project(
    [
      ["src/kostal_plenticore/sensor.py", "web/Button.test.tsx", "web/Button.tsx", "my docs/read me.py"],
      [LOCKER, "src/poetry/packages/__init__.py", "src/poetry/packages/locker_tools.py"],
      ["src/poetry/core.py", "src/poetry/__init__.py", "src/poetry/sensor.py", "crate/src/net/mod.rs"],
    ],
    [[LOCKER, "src/poetry/sensor.py"]],
  ),
);

function found(query: string): string[] {
  return search(model, query).map((thing) => (thing.kind === "file" ? thing.files[0]!.path : thing.label));
}

for (const query of [
  "locker",
  "LOCKER.py",
  "packages locker",
  "poetry.packages.locker",
  "poetry.packages.locker.Locker",
  "from poetry.packages.locker import Locker",
  "./src/poetry/packages/locker.py",
  "../packages/locker",
  "src\\poetry\\packages\\locker.py",
  "C:\\Users\\A B\\poetry\\src\\poetry\\packages\\locker.py",
  "/home/a/poetry/src/poetry/packages/locker.py",
  "/usr/lib/python3.12/site-packages/poetry/packages/locker.py",
  "locker.py:12",
  "locker.py:12:5: error",
  "locker.py(12,5)",
  '  File "/app/poetry/packages/locker.py", line 12, in lock',
  "https://example.org/poetry/blob/main/src/poetry/packages/locker.py#L12",
  "`src/poetry/packages/locker.py`",
])
  test(`${query} finds the file`, () => assert.equal(found(query)[0], LOCKER));

for (const [query, first] of [
  ["core", "src/poetry/core.py"],
  ["packages", "packages"],
  ["poetry.packages", "src/poetry/packages/__init__.py"],
  ["poetry.packages.locker_t", "src/poetry/packages/locker_tools.py"],
  ["sensor", "src/poetry/sensor.py"],
  ["/tmp/kostal_plenticore/sensor.py", "src/kostal_plenticore/sensor.py"],
  ["button", "web/Button.tsx"],
  ["/home/a/my docs/read me.py", "my docs/read me.py"],
  ["crate::net", "crate/src/net/mod.rs"],
  ["poetry.locker", LOCKER],
  ["src::net", "crate/src/net/mod.rs"],
] as const)
  test(`${query} finds ${first} first`, () => assert.equal(found(query)[0], first));

test("what names no file finds none", () => {
  for (const query of ["nothing", "nothing.py:3", "/home/a/src/poetry/nothing.py", "./", "::"])
    assert.deepEqual(found(query), [], query);
});
