// A result, under the editor and on its lines.

import { anchorOf } from "./reading.js";

/**
 * @typedef {import("./server.js").Result} Result
 * @typedef {import("./server.js").Finding} Finding
 * @typedef {import("./server.js").Goal} Goal
 * @typedef {{showLine: (line: number) => void, read: (page: string) => void, open: (name: string) => void}} Actions
 */

const MOST_FINDINGS = 10;

/** @param {Finding} finding */
const styleOf = (finding) => (finding.severity === "error" && finding.kind !== "unsupported" ? "bad" : "doubtful");

/** @param {number} value */
const figure = (value) =>
  value.toLocaleString("en", value < 999.5 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

/** @param {Result} result */
export function headline({ verdict, failed_case, cases }) {
  const style = verdict === "pass" ? "good" : verdict === "fail" ? "bad" : "doubtful";
  const passed = Words.count(cases.filter(({ status }) => status === "passed").length, "case");
  const rest = verdict === "pass" ? passed : (failed_case ?? "").replaceAll("=", " = ").replaceAll(",", ", ");
  return [make("b", { class: style }, verdict.toUpperCase()), ` ${rest}`];
}

/** @param {Result} result */
export function notesOnLines({ findings, goals, file }) {
  const ofFindings = findings.slice(0, MOST_FINDINGS).flatMap((finding) =>
    finding.locations.map((spot, i) => {
      const words =
        i === 0
          ? new Set([`${finding.kind}: ${finding.message}`, spot.note === finding.message ? "" : spot.note])
          : [spot.note];
      return { ...spot, text: [...words].filter(Boolean).join("\n"), style: styleOf(finding) };
    }),
  );
  const ofGoals = goals.flatMap(({ met, name, costliest }) =>
    met === false && costliest
      ? [{ ...costliest, text: `${name} is missed, and most of it is here`, style: "doubtful" }]
      : [],
  );
  return [...ofFindings, ...ofGoals].filter((note) => note.file === file && note.text);
}

/**
 * @param {Finding} finding
 * @param {string} file
 * @param {Actions} actions
 */
function findingView(finding, file, actions) {
  const spots = finding.locations.map((spot) => {
    const place =
      spot.file === file
        ? makeButton(`line ${spot.line}`, () => actions.showLine(spot.line), { class: "link" })
        : `${spot.file}:${spot.line}`;
    return make("li", {}, place, spot.note === finding.message ? "" : ` ${spot.note}`);
  });
  const kind = `${finding.kind}${finding.severity === "warning" ? " (warning)" : ""}`;
  return make(
    "article",
    {},
    make("p", {}, make("b", { class: styleOf(finding) }, `${kind}: `), make("b", {}, finding.message)),
    make("ul", {}, ...spots),
    finding.detail ? make("pre", {}, finding.detail) : "",
    make("p", { class: "advice" }, finding.advice),
    makeButton(`What causes ${finding.kind}`, () => actions.read(`docs/findings/${finding.kind}.md`), {
      class: "link",
    }),
  );
}

/** @param {Goal} goal */
function goalRow(goal) {
  const state = goal.met === null ? "unknown" : goal.met ? "met" : "missed";
  const measured =
    goal.value === null
      ? ""
      : `${figure(goal.value)}, at ${goal.limit_is_minimum ? "least" : "most"} ${figure(goal.limit)}`;
  const why = goal.met === false ? [goal.limiter && `limited by ${goal.limiter}`, goal.explanation] : [];
  return make(
    "tr",
    {},
    make("td", { class: goal.met ? "good" : "doubtful" }, state),
    make("th", { scope: "row" }, goal.name),
    make("td", {}, goal.note || measured, make("small", {}, [goal.counts, ...why].filter(Boolean).join("; "))),
  );
}

/**
 * @param {import("./server.js").Checked} checked
 * @param {Actions} actions
 */
export function details({ result, help, next }, actions) {
  const onward = [
    help && makeButton(`Read “${help.heading}”`, () => actions.read(`${help.page}#${anchorOf(help.heading)}`)),
    next && makeButton(`Go on to ${next}`, () => actions.open(next)),
  ];
  return [
    result.verdict === "pass"
      ? make("table", { class: "goals", "aria-label": "Goals" }, ...result.goals.map(goalRow))
      : "",
    ...result.findings.slice(0, MOST_FINDINGS).map((finding) => findingView(finding, result.file, actions)),
    ...result.notes.map((note) => make("p", {}, note)),
    result.printed
      ? make("div", {}, make("p", {}, "It printed:"), make("pre", { class: "printed" }, result.printed))
      : "",
    make("p", { class: "onward" }, ...onward.map((button) => button || "")),
  ];
}
