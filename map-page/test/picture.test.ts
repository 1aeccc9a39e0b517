import assert from "node:assert/strict";
import { test } from "node:test";
import { completeFrom, restingLinks, selectedLinks } from "../src/arrow-choice";
import { sizerFor } from "../src/box-size";
import { linkBetween } from "../src/model";
import { twoWayPairs } from "../src/scene";
import { descending, shortened } from "../src/util";
import { explorerOf, project, randomProject, randomViews, type Import } from "./projects";

const ruler = (text: string, font: string) => text.length * 0.6 * parseFloat(font.split(" ")[1]!);

test("a box with more files is never smaller, and its title fits", () => {
  for (const { scene } of randomViews())
    for (const room of [300, 1200]) {
      const sizeOf = sizerFor(scene, room, ruler);
      const boxes = scene.rows.flatMap((row) =>
        row.things.map((thing) => ({ thing, ...sizeOf(row, thing) })),
      );
      const counting = boxes.filter((box) => /^\d+ files?$/.test(box.caption));
      descending(counting, (box) => box.thing.files.length).forEach((box, at, all) => {
        assert.ok(!at || (box.width <= all[at - 1]!.width && box.height <= all[at - 1]!.height));
        for (const line of box.title)
          assert.ok(ruler(line, box.isSmall ? "600 11px" : "600 12.5px") < box.width);
      });
    }
});

test("no main arrow of the overview is lighter than one that is left out", () => {
  for (const seed of [1, 2, 3, 4, 5]) {
    const { scene } = explorerOf(randomProject(seed));
    const drawn = restingLinks(scene, "main");
    const lightest = Math.min(...drawn.filter((link) => !link.wrong).map((link) => link.edges.length));
    const omitted = scene.links.filter((link) => !drawn.includes(link)).map((link) => link.edges.length);
    assert.ok(omitted.length && Math.max(...omitted) <= lightest);
    assert.ok(Math.max(...omitted) < completeFrom(scene.links, drawn)!);
  }
});

test("an arrow opens the imports that it counts", () => {
  for (const { scene, model } of randomViews()) {
    const chosen = [...scene.things.values(), model.thingOf(model.central[0]!)];
    const arrows = chosen.flatMap((thing) => selectedLinks(scene, thing).drawn);
    for (const { from, to, edges } of [...scene.links, ...arrows.map((arrow) => arrow.meaning)])
      assert.equal(linkBetween(from, to).edges.length, edges.length, `${from.id} to ${to.id}`);
  }
});

test("neighbours are above and below as their levels are", () => {
  for (const { scene } of randomViews()) {
    if (scene.opened?.kind !== "subsystem") continue;
    for (const { kind, label, things } of scene.rows) {
      const side = label.endsWith("above") ? -1 : label.endsWith("below") ? 1 : 0;
      for (const other of kind === "outside" ? things.flatMap((thing) => thing.members ?? thing) : [])
        assert.equal(Math.sign(other.shelf! - scene.opened.shelf!), side);
    }
  }
});

test("two-way pairs are ranked by their lighter way", () => {
  const files = (folder: string) => [0, 1, 2, 3, 4].map((at) => `${folder}/${at}.py`);
  const ways = { ab: 5, ba: 1, bc: 2, cb: 3, ac: 4, cd: 1, dc: 1 };
  const imports = Object.entries(ways).flatMap(([[from, to], count]) =>
    files(from!)
      .slice(0, count)
      .map((path): Import => [path, `${to}/0.py`]),
  );
  const pairs = twoWayPairs(explorerOf(project([..."abcd"].map(files), imports)).scene);
  assert.deepEqual(
    pairs.map((pair) => pair.map((link) => link.from.label + link.edges.length).join()),
    ["b2,c3", "b1,a5", "c1,d1"],
  );
});

test("a path loses its folders before any of its name", () => {
  const within = (length: number) => shortened("src/parts/KeepAlive.ts", (text) => text.length <= length);
  assert.deepEqual([22, 20, 14, 10].map(within), [
    "src/parts/KeepAlive.ts",
    "…/parts/KeepAlive.ts",
    "…/KeepAlive.ts",
    "src…ive.ts",
  ]);
});
