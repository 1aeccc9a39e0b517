// The plan of `archline fix`, and which of its steps end what is selected.

import { isLink, type Selection } from "./arrow-choice";
import type { MapData, PlanData, Step } from "./data";
import type { Sent } from "./host";
import { isWrong } from "./model";

export interface Cure {
  /** In the plan's order, with the steps that the others need. */
  steps: Step[];
  /** What each step does for the selection: the findings that it ends, or the files that it frees. */
  shares: Map<Step, number>;
  cured: number;
  ailing: number; // The selection's findings, or its files.
}

export type PlanState =
  | { is: "absent" | "awaited" | "outdated" }
  | { is: "ready"; plan: PlanData }
  | { is: "failed"; error: string };

export function needsCure(selection: Selection): boolean {
  return isLink(selection) ? selection.wrong > 0 : selection.kind === "tangle";
}

export function cureOf(plan: PlanData, selection: Selection): Cure {
  const ailing = new Set(
    isLink(selection)
      ? selection.edges.filter(isWrong).map(({ source, target }) => `${source.path}\0${target.path}`)
      : selection.files.map((file) => file.path),
  );
  const curedBy = (step: Step) =>
    (isLink(selection) ? step.ends.map((ends) => ends.join("\0")) : step.frees).filter((each) =>
      ailing.has(each),
    );
  const useful = plan.steps.filter((step) => curedBy(step).length);
  const numbers = withNeeds(useful);
  return {
    steps: plan.steps.filter((step) => numbers.includes(step.number)),
    shares: new Map(useful.map((step) => [step, curedBy(step).length])),
    cured: new Set(useful.flatMap(curedBy)).size,
    ailing: ailing.size,
  };
}

/** Ascending. A step's needs include theirs. */
export function withNeeds(steps: Step[]): number[] {
  return [...new Set(steps.flatMap((step) => [...step.needs, step.number]))].sort((a, b) => a - b);
}

/** A plan takes seconds, so an editor is asked for one only when the user wants to see it, and never as they type. */
export class Planner {
  private state: PlanState;
  private id = 0;
  private onlyNew = false;
  private subject: Selection | undefined; // What a plan was last wanted for.
  /** The links for which the plan of what is new has nothing. A rule's finding is new until it is accepted. */
  private readonly older = new Set<string>();

  constructor(
    saved: PlanData | undefined,
    private readonly send: ((message: Sent) => void) | undefined,
  ) {
    this.state = saved ? { is: "ready", plan: saved } : { is: "absent" };
  }

  stateFor(selection: Selection): PlanState {
    return this.wantsOnlyNew(selection) === this.onlyNew ? this.state : { is: "absent" };
  }

  /** Asks, unless a plan that suits the selection is there or on its way. */
  want(selection: Selection): void {
    this.subject = selection;
    const state = this.stateFor(selection);
    if (this.onlyNew && state.is === "ready" && !cureOf(state.plan, selection).steps.length)
      this.older.add(keyOf(selection));
    if (!this.send || ["ready", "awaited"].includes(this.stateFor(selection).is)) return;
    [this.state, this.onlyNew] = [{ is: "awaited" }, this.wantsOnlyNew(selection)];
    this.send({ type: "plan", id: ++this.id, onlyNew: this.onlyNew });
  }

  receive(answer: { id: number; plan: PlanData } | { id: number; error: string }): void {
    if (answer.id !== this.id) return;
    this.state =
      "plan" in answer ? { is: "ready", plan: answer.plan } : { is: "failed", error: answer.error };
    if ("plan" in answer) this.want(this.subject!);
  }

  /** A map also comes anew for its history or its subsystems, and those leave a plan as it is. */
  follow(before: MapData, after: MapData): void {
    const codeOf = ({ files, imports, phrases }: MapData) => JSON.stringify([files.path, imports, phrases]);
    const findingsOf = ({ wrong }: MapData) => wrong.map(([source, target]) => [source, target]).join();
    if (this.state.is !== "ready") return;
    if (codeOf(before) !== codeOf(after) || findingsOf(before) !== findingsOf(after)) this.outdate();
  }

  /** The code has changed. A plan that is on its way is still taken, as the editor checks it before any use. */
  outdate(): void {
    if (this.state.is !== "ready") return;
    this.state = { is: "outdated" };
    this.older.clear();
  }

  use(type: "preview" | "apply", steps: Step[]): void {
    this.send?.({ type, id: this.id, steps: withNeeds(steps) });
  }

  /** A plan for the whole project takes longer, and may spend all its steps on old faults. */
  private wantsOnlyNew(selection: Selection): boolean {
    const isNew = isLink(selection) && selection.edges.some((edge) => edge.isNew);
    return isNew && !this.older.has(keyOf(selection));
  }
}

function keyOf(selection: Selection): string {
  return isLink(selection) ? `${selection.from.id}\0${selection.to.id}` : selection.id;
}
