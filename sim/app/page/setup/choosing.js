// Which side, squadron, unit or area is chosen. The address holds it, so it outlasts a reload.

import { idOf } from "../forms/form.js";
import { fieldAt } from "../forms/names.js";
import { at, isTable } from "../forms/paths.js";
import { go, state } from "../state.js";

const PANEL_OF = {
  sides: "",
  classes: "classes",
  weather: "weather",
  victory: "victory",
  history: "history",
  sources: "history",
  rules: "rules",
};

/** @returns {import("../types.d.ts").Path | undefined} */
export function chosen() {
  const path = state.route.chosen?.split("/").map((
    key,
    place,
    keys,
  ) => (keys[place - 1] === "squalls" ? Number(key) : key));
  return path && isTable(at(state.view.table, path)) && fieldAt(path)?.form ? path : undefined;
}

export const isUnit = (path) => path?.[0] === "sides" && path[2] === "units";
export const choose = (path) => go({ chosen: path?.join("/"), panel: "" }, { inPlace: true });

export function goToMistake(path) {
  const isKnown = path.length && fieldAt(path.slice(0, 1));
  const panel = isKnown ? PANEL_OF[path[0]] ?? "setting" : "file";
  const within = path[0] === "sides"
    ? { chosen: path.slice(0, path.length > 3 && fieldAt(path.slice(0, 4))?.form ? 4 : 2).join("/") }
    : {};
  go({ panel, ...within, class: path[0] === "classes" ? path[1] : state.route.class }, { inPlace: true });
  queueMicrotask(() => {
    const field = path.map((_, depth) => document.getElementById(idOf(path.slice(0, depth + 1)))).findLast(Boolean);
    field?.scrollIntoView({ block: "center" });
    field?.focus();
  });
}
