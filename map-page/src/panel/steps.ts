// The steps of `archline fix` that end a red arrow or a tangle.

import { isLink, type Selection } from "../arrow-choice";
import { cureOf, withNeeds, type Planner } from "../cures";
import type { PlanData, Step } from "../data";
import { html, type Child } from "../dom";
import { editor } from "../host";
import { counted, figure } from "../util";
import { fact, linkButton } from "../widgets";

export function stepsSection(planner: Planner, selection: Selection, planAgain: () => void): Child {
  const state = planner.stateFor(selection);
  const content =
    state.is === "ready"
      ? steps(planner, state.plan, selection)
      : state.is === "awaited"
        ? fact("Planning… A large project takes a while.")
        : state.is === "failed"
          ? fact(`No plan was made: ${state.error} `, linkButton("Try again", planAgain))
          : editor
            ? fact(
                state.is === "outdated" && "The code has changed. ",
                linkButton("Plan the steps", planAgain),
              )
            : fact(
                "This page holds no plan. Run ",
                command("archline fix"),
                ", or save it with ",
                code("--plan"),
                ".",
              );
  return html("section", { class: "cure" }, html("h3", {}, "How to end it"), content);
}

function steps(planner: Planner, plan: PlanData, selection: Selection): Child {
  const { steps: own, shares, cured, ailing } = cureOf(plan, selection);
  if (!own.length) return noSteps(plan);
  const [verb, noun] = isLink(selection) ? ["end", "finding"] : ["free", "file"];
  const share = (count: number) =>
    count < ailing
      ? `${figure(count)} of its ${counted(ailing, noun)}`
      : `its ${counted(count, noun).replace(/^1 /, "")}`;
  const item = (step: Step) =>
    html(
      "li",
      { class: "step" },
      html("p", {}, html("b", {}, `${step.number}. `), `${step.action}.`),
      fact(
        shares.has(step)
          ? `It ${verb}s ${share(shares.get(step)!)}. In all, ${step.gain}.`
          : "A later step needs it.",
        step.needs.length > 0 &&
          ` It needs step${step.needs.length > 1 ? "s" : ""} ${step.needs.join(", ")}.`,
      ),
      step.withdrawn.length > 0 &&
        fact(`Code outside the project can no longer import ${step.withdrawn.join(", ")}.`),
      editor && choices(planner, [step], ""),
    );
  return [
    own.length > 1 && fact(`These ${own.length} steps ${verb} ${share(cured)}.`),
    html("ul", {}, own.map(item)),
    editor
      ? own.length > 1 && choices(planner, own, " all")
      : fact(command(`archline fix --only ${withNeeds(own)} --diff`)),
  ];
}

function noSteps({ steps: all, notRewritten }: PlanData): Child {
  return fact(
    all.length
      ? `The plan has ${counted(all.length, "step")}, but none for this. `
      : "No safe step was found. ",
    notRewritten.length > 0 && `Archline cannot rewrite ${notRewritten.join(" or ")}. `,
    command("archline cuts"),
    " lists the imports to remove by hand.",
  );
}

function choices(planner: Planner, chosen: Step[], suffix: string): Child {
  return html(
    "div",
    { class: "choices" },
    html("button", { click: () => planner.use("preview", chosen) }, `Preview${suffix}`),
    html("button", { click: () => planner.use("apply", chosen) }, `Apply${suffix}`),
  );
}

function code(text: string): Child {
  return html("code", {}, text);
}

/** One click selects it. */
function command(text: string): Child {
  return html("code", { class: "command" }, text);
}
