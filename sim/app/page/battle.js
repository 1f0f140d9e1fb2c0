// Keeps the open battle in step with its file: edits go out in order, and changes made outside come in.

import { call, pause, Refusal } from "./server.js";
import { go, notify, recalled, redraw, remember, state } from "./state.js";

const LOOK_EVERY_MS = 1000;

let version = ""; // of the text that the next edit is to
let turn = 0; // It goes up at each edit or change of battle, and a reply from an earlier turn is dropped.

export const edit = (...actions) => send({ actions });
export const set = (path, value) => edit({ do: "set", path, value });

export function send(parts) {
  turn += 1;
  state.pending.push({ token: crypto.randomUUID(), variant: state.route.variant ?? "", ...parts });
  keepPending();
  notify("");
  if (state.pending.length === 1) sendPending(state.view.battle);
}

function keepPending(battle = state.view.battle) {
  remember("pending", { battle, version, edits: state.pending });
}

/** Send what a reload cut short. */
export function resumeEdits() {
  const kept = recalled("pending");
  if (!kept?.edits.length) return undefined;
  [state.pending, version] = [kept.edits, kept.version];
  return sendPending(kept.battle);
}

async function sendPending(battle) {
  while (state.pending.length) {
    try {
      const view = await call("edit", { battle, version, ...state.pending[0] });
      state.pending.shift();
      if (state.route.battle === battle) accept(view);
      [battle, version] = [view.battle, view.version];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The later ones were made on the strength of this one.
      state.pending = [];
      state.refusals += 1;
      if (state.view) state.view.stamp = "";
      notify(error.message, true);
    }
    keepPending(battle);
  }
  turn += 1;
  if (!state.view?.stamp || !isOpen(state.view)) await refresh();
  redraw();
}

function accept(view) {
  const { battle } = state.route;
  if (view.variant === (state.route.variant ?? "") || !state.view) state.view = view;
  else Object.assign(state.view, { battle: view.battle, stamp: "" });
  if (view.battle !== battle) {
    state.copiedFrom[view.battle] = battle;
    go({ battle: view.battle }, { inPlace: true });
    if (battle !== "new") notify(`This is now your own copy, ${view.battle}. The bundled battle stays as it was.`);
  }
  redraw();
}

export const isOpen = (view) =>
  Boolean(view) && view.battle === state.route.battle && view.variant === (state.route.variant ?? "");

/** Read the battle that the address names, if it is not as the page has it. */
export async function refresh() {
  const { battle, variant = "" } = state.route;
  if (!battle || state.pending.length) return;
  const [asked, old] = [turn += 1, isOpen(state.view) ? state.view : undefined];
  try {
    const view = await call("battle", { battle, variant, stamp: old?.stamp ?? "" });
    if (!view || asked !== turn || battle !== state.route.battle) return;
    if (old?.stamp) {
      notify(`${battle}, or a file that it reads, was changed outside this page. This is how it now stands.`);
    }
    [state.view, version] = [view, view.version];
    if (view.variant !== variant) go({ variant: "" }, { inPlace: true });
    redraw();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (asked === turn && state.notice?.words !== error.message) notify(error.message, true);
  }
}

export async function watchFile() {
  while (true) {
    await pause(LOOK_EVERY_MS);
    if (isOpen(state.view) || state.notice?.isFault) await refresh();
  }
}

let measured = "";

/** What the battle measures. It is fetched only for a screen that asks, since a fleet's list is long. */
export function measures() {
  const { battle, variant, stamp } = state.view;
  if (measured !== stamp) {
    measured = stamp;
    call("measures", { battle, variant }).catch(() => []).then((found) => {
      if (measured === stamp) state.measures = found;
      redraw();
    });
  }
  return state.measures;
}
