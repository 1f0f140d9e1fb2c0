// All that the page knows. Change it, and call `redraw`.

/** @type {import("./types.d.ts").State} */
export const state = {
  library: undefined,
  route: {},
  measures: [],
  studies: [],
  pending: [],
  drafts: recalled("drafts") ?? {},
  copiedFrom: {},
  isCutOff: false,
  refusals: 0,
};

const NOTICE_MS = 9000; // A fault stays until it is dismissed.

export const changes = new EventTarget();
let isDue = false;

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    changes.dispatchEvent(new Event("redraw"));
  });
}

export function recalled(name) {
  return JSON.parse(sessionStorage.getItem(name));
}

export const remember = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));

export function draft(name, value) {
  state.drafts[name] = value;
  remember("drafts", state.drafts);
  redraw();
}

export function notify(words, isFault = false) {
  const notice = state.notice = words ? { words, isFault } : undefined;
  if (notice && !isFault) setTimeout(() => state.notice === notice && notify(""), NOTICE_MS);
  redraw();
}

export const addressOf = (route) => `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;

/** Go to another screen of the same battle. The browser's Back skips the changes that are made `inPlace`. */
export function go(parts, { inPlace = false } = {}) {
  history[inPlace ? "replaceState" : "pushState"](null, "", addressOf({ ...state.route, ...parts }));
  dispatchEvent(new Event("popstate"));
}
