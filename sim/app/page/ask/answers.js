// The studies that have been asked for: their progress, their answers, and what can be taken away.

import { grouped } from "../../../report/playback/chart/measures.js";
import { button, h, select } from "../dom.js";
import { capital } from "../forms/paths.js";
import { compilingNote } from "../odds.js";
import { call, pause } from "../server.js";
import { addressOf, go, notify, redraw, state } from "../state.js";

/** @typedef {import("../types.d.ts").Study} Study */

const [BUSY_MS, IDLE_MS] = [400, 3000];
const STATES = {
  waiting: "Waiting its turn",
  fighting: "Fighting",
  drawing: "Drawing the page",
  stopping: "Stopping",
  stopped: "Stopped",
  failed: "Failed",
};
const SHOWN = [
  { name: "", title: "The report" },
  { name: "typical", title: "Watch a typical battle" },
  { name: "extreme", title: "Watch the strangest battle" },
  { name: "history", title: "Watch the one most like history" },
];

export const isActive = (study) => !["done", "stopped", "failed"].includes(study.state);

export async function fetchStudies() {
  const studies = await call("studies").catch(() => state.studies);
  if (JSON.stringify(studies) === JSON.stringify(state.studies)) return;
  state.studies = studies;
  redraw();
}

export async function watchStudies() {
  for (let idleMs = IDLE_MS;; idleMs += BUSY_MS) {
    if (idleMs >= IDLE_MS || state.studies.some(isActive)) idleMs = await fetchStudies().then(() => 0);
    await pause(BUSY_MS);
  }
}

const questionOf = (study) => state.library.questions[study.question]?.title ?? study.question;

/** @param {Study} study */
export function studyCard(study) {
  const when = new Date(1000 * study.asked_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return h(
    "a.card",
    {
      href: addressOf({ ...state.route, tab: "answers", study: study.name, pick: "" }),
      "aria-current": state.route.tab === "answers" && study === openStudy(),
    },
    h("b", {}, questionOf(study)),
    h("small", {}, `${study.title} · ${when}`),
    h("span.excerpt", {}, study.answer ?? `${STATES[study.state]}. ${capital(study.summary)}`),
  );
}

const openStudy = () => state.studies.find(({ name }) => name === state.route.study) ?? state.studies[0];

export function answersScreen() {
  const study = openStudy();
  if (!study) return h("main.waiting", {}, "Nothing has been asked yet. Each answer will be kept here.");
  const head = h(
    "div",
    {},
    h("h2", {}, questionOf(study)),
    h(
      "p.faint",
      {},
      h("a", { href: addressOf({ battle: study.battle }) }, study.title),
      study.summary && ` · ${study.summary}`,
    ),
  );
  return h(
    "main.split",
    {},
    h("nav.list", { "aria-label": "Answers" }, state.studies.map(studyCard)),
    study.state === "done" ? answered(study, head) : h("div.sheet", {}, h("div.question", {}, head, progressOf(study))),
  );
}

/** @param {Study} study */
export function progressOf({ name, state: phase, done, total, left_s: left, compiling, error }) {
  const act = (what) => () => call(what, { study: name }).then(fetchStudies, ({ message }) => notify(message, true));
  if (phase === "stopped" || phase === "failed") {
    const words = error
      ? h("p.problem", { role: "alert" }, error)
      : h("p", {}, "Stopped. The battles fought so far are kept.");
    return h("div.progress", {}, words, button(error ? "Try again" : "Go on", act("resume"), { class: "primary" }));
  }
  const time = left > 0 &&
    (left < 90 ? `, about ${Math.ceil(left)} s to go` : `, about ${Math.round(left / 60)} min to go`);
  const isCounted = phase === "fighting" && total > 0;
  const count = [
    h(
      "p",
      { role: "status" },
      isCounted ? [`${grouped(done)} of ${grouped(total)} battles fought`, time] : `${STATES[phase]}…`,
    ),
    h("progress", {
      max: isCounted ? total : undefined,
      value: isCounted ? done : undefined,
      "aria-label": "Battles fought",
    }),
  ];
  return h(
    "div.progress",
    {},
    h("div", {}, compiling && !done && phase === "fighting" ? h("p", {}, compilingNote(compiling)) : count),
    h("p.help", {}, "You may go on working, or close this page. The study goes on."),
    button("Cancel", act("cancel"), { disabled: phase === "drawing" || phase === "stopping" }),
  );
}

/** @param {Study} study */
function answered({ name, command, warnings, has_battle: hasBattle, has_plan: hasPlan }, head) {
  const { pick = "" } = state.route;
  const file = (own) => `/studies/${encodeURIComponent(name)}/${own}`;
  const download = (words, own, as) => h("a.button", { href: file(own), download: as }, words);
  const source = pick ? `/player?${new URLSearchParams({ study: name, pick })}` : file("report.html");
  return h(
    "div.answer",
    {},
    h(
      "div.row.heading",
      {},
      head,
      select(SHOWN, pick, (own) => go({ study: name, pick: own }), { "aria-label": "What to show" }),
    ),
    h(
      "div.row.take-away",
      {},
      hasPlan && h("a.button.primary", { href: addressOf({ battle: `studies/${name}/plan.toml` }) }, "Open the plan"),
      download("Save the page", "report.html", `${name}.html`),
      download("CSV", "runs.csv", `${name}.csv`),
      download("Study file", "study.toml", `${name}.toml`),
      hasBattle && download("Its battle", "battle.toml", `${name}-battle.toml`),
      h("code", { title: "This repeats the study, from the chart room's folder" }, command),
      button("Copy", () => navigator.clipboard.writeText(command).then(() => notify("The command is copied.")), {
        "aria-label": "Copy the command",
      }),
    ),
    warnings?.length > 0 && h("ul.remarks", {}, warnings.map((words) => h("li", {}, words))),
    h("div.frame", {}, h("iframe", { key: source, src: source, title: "The answer" })),
  );
}
