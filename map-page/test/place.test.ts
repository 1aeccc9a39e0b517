import assert from "node:assert/strict";
import { test } from "node:test";
import { addressOf, placeAt, type Place } from "../src/place";
import { EditorVisits } from "../src/visits";
import { explorerOf, project, randomProject, randomViews } from "./projects";

test("any place comes back from its address", () => {
  const place: Place = {
    opened: ["fold:layer:a | b:", "subsystem:db\nlower"],
    selected: ["file:a&b=c #%2F+.py", "file:日本/é.py"],
    pinned: "subsystem:db",
    isMatrix: true,
    isByChange: true,
    density: "wrong",
    query: "C:\\a b",
    zoom: [1.69, 0.25, 0.5],
    lengths: [["in", 108]],
    scroll: 40,
    active: "a.py",
  };
  assert.deepEqual(placeAt(new URL(`file:///map.html#${addressOf(place)}`).hash.slice(1)), place);
});

test("nonsense is left out, and the start has no address", () => {
  assert.equal(addressOf(placeAt("view=x&zoom=0,1,1&list=in:-4&list=7&scroll=far&arrows=no&%")), "");
  assert.equal(placeAt("zoom=1,Infinity,1").zoom, undefined);
});

test("every scene and selection is found again from its ids", () => {
  for (const explorer of randomViews()) {
    const other = explorerOf(explorer.model.data);
    for (const selection of [explorer.scene.links[0], [...explorer.scene.things.values()].at(-1)]) {
      explorer.select(selection);
      other.goTo(explorer.spot);
      assert.deepEqual(other.spot, explorer.spot);
      assert.deepEqual([...other.scene.things.keys()], [...explorer.scene.things.keys()]);
    }
  }
});

test("a subsystem that is opened in a fold has the fold on its way back", () => {
  const explorer = explorerOf(randomProject(1));
  const fold = [...explorer.scene.things.values()].find((thing) => thing.members?.[0]!.kind === "subsystem")!;
  explorer.open(fold);
  for (const member of fold.members!.slice(0, 2)) {
    explorer.open(member);
    assert.deepEqual(explorer.spot.opened, [fold.id, member.id]);
  }
  explorer.open(explorer.model.parts.find((part) => !fold.members!.includes(part))!);
  assert.equal(explorer.spot.opened.length, 1);
});

test("a tangle stays selected when the file that it is named after leaves it", () => {
  const files = [["a/x.py", "a/y.py"], ["b/z.py"]];
  const explorer = explorerOf(project(files, [], [files.flat()]));
  explorer.select(explorer.model.tangles[0]);
  explorer.load(project(files, [], [["a/y.py", "b/z.py"]]));
  assert.deepEqual(explorer.spot.selected, ["tangle:a/y.py"]);
});

test("an editor keeps the present visit beside its own state", () => {
  let state: object = { file: "a.py" };
  const editor = { getState: () => state, setState: (next: object) => (state = next) };
  const arrivals: string[] = [];
  const visits: EditorVisits = new EditorVisits(editor, () => arrivals.push(visits.address));
  visits.add("in=a", "top");
  visits.amend("in=a&scroll=9");
  visits.add("in=b", "a");
  assert.equal(new EditorVisits(editor, () => {}).address, "in=b");
  for (let times = 0; times < 3; times++) visits.back();
  assert.deepEqual(arrivals, ["in=a&scroll=9", ""]);
  assert.deepEqual([state, visits.cameFrom], [{ file: "a.py", place: "" }, ""]);
});
