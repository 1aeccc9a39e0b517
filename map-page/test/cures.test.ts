import assert from "node:assert/strict";
import { test } from "node:test";
import { cureOf, Planner } from "../src/cures";
import type { PlanData, Step } from "../src/data";
import type { Sent } from "../src/host";
import { linkBetween, Model } from "../src/model";
import { project } from "./projects";

function step(number: number, effects: Partial<Step>): Step {
  return { number, action: "", gain: "", needs: [], withdrawn: [], ends: [], frees: [], ...effects };
}

const model = new Model(
  project(
    [["web/a.py"], ["db/x.py", "db/y.py"]],
    [
      ["web/a.py", "db/x.py"],
      ["db/x.py", "web/a.py", true],
      ["db/y.py", "web/a.py", true],
    ],
    [["web/a.py", "db/x.py"]],
  ),
);
const tangle = model.tangles[0]!;
const plan: PlanData = {
  steps: [
    step(1, {}),
    step(2, { ends: [["web/a.py", "db/y.py"]], frees: ["other.py"] }),
    step(3, { needs: [1], ends: [["db/x.py", "web/a.py"]] }),
    step(4, { frees: ["db/x.py", "web/a.py", "other.py"] }),
  ],
  notRewritten: [],
};

test("a red arrow has the steps that end its findings, and those that they need", () => {
  const { steps, cured, ailing } = cureOf(plan, linkBetween(model.parts[1]!, model.parts[0]!));
  assert.deepEqual([steps.map((each) => each.number), cured, ailing], [[1, 3], 1, 2]);
});

test("a tangle has the steps that free its files", () => {
  const { steps, cured, ailing } = cureOf(plan, tangle);
  assert.deepEqual([steps.map((each) => each.number), cured, ailing], [[4], 2, 2]);
});

test("one plan is asked for at a time, and an answer to an earlier request is dropped", () => {
  const sent: Sent[] = [];
  const planner = new Planner(undefined, (message) => sent.push(message));
  planner.want(tangle);
  planner.want(tangle);
  planner.receive({ id: 1, plan });
  planner.want(tangle);
  planner.use("apply", [plan.steps[2]!]);
  planner.outdate();
  planner.want(tangle);
  planner.receive({ id: 1, plan });
  assert.equal(planner.stateFor(tangle).is, "awaited");
  assert.deepEqual(sent, [
    { type: "plan", id: 1, onlyNew: false },
    { type: "apply", id: 1, steps: [1, 3] },
    { type: "plan", id: 2, onlyNew: false },
  ]);
});

test("a new finding gets a plan of its own, and then the whole one if that has nothing for it", () => {
  const sent: Sent[] = [];
  const planner = new Planner(plan, (message) => sent.push(message));
  const old = linkBetween(model.parts[1]!, model.parts[0]!);
  const fresh = { ...old, edges: old.edges.map((edge) => ({ ...edge, isNew: true })) };
  for (const selection of [old, fresh]) planner.want(selection);
  assert.deepEqual(sent, [{ type: "plan", id: 1, onlyNew: true }]);
  assert.equal(planner.stateFor(old).is, "absent");
  planner.receive({ id: 1, plan: { ...plan, steps: [] } });
  planner.receive({ id: 2, plan });
  assert.deepEqual(sent.slice(1), [{ type: "plan", id: 2, onlyNew: false }]);
  assert.deepEqual(planner.stateFor(fresh), { is: "ready", plan });
});
