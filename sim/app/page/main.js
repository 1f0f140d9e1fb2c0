// Starts the page, and shows the screen that the address names.

import { answersScreen, watchStudies } from "./ask/answers.js";
import { askScreen } from "./ask/ask.js";
import { isOpen, refresh, resumeEdits, send, watchFile } from "./battle.js";
import { drawBoard } from "./board/board.js";
import { keepClicks } from "./clicks.js";
import { button, h, patch } from "./dom.js";
import { header } from "./header.js";
import { homeScreen } from "./home.js";
import { fetchOdds } from "./odds.js";
import { call } from "./server.js";
import { setupScreen } from "./setup/setup.js";
import { changes, notify, redraw, state } from "./state.js";
import { watchScreen } from "./watch.js";

const SCREENS = { ask: askScreen, watch: watchScreen };
const room = document.getElementById("room");

function screen() {
  const { battle, tab } = state.route;
  if (tab === "answers") return answersScreen();
  if (!battle) return homeScreen();
  if (state.view?.battle !== battle) return h("main.waiting", {}, !state.notice && "Opening…");
  return (SCREENS[tab] ?? setupScreen)();
}

function notices() {
  const { notice, isCutOff } = state;
  const cutOff =
    "The chart room's server has stopped. Start it again with “weathergage app”, and your edits will go on.";
  return h(
    "div.notices",
    {},
    isCutOff && h("p.notice.is-fault", { role: "alert" }, cutOff),
    notice && h(
      "p.notice",
      { class: notice.isFault && "is-fault", role: notice.isFault ? "alert" : "status" },
      notice.words,
      button("×", () => notify(""), { class: "bare", "aria-label": "Dismiss" }),
    ),
  );
}

let isDrawing = false;

function draw() {
  // To remove a field that has the focus fires its handlers, which may ask for another drawing.
  if (isDrawing) return redraw();
  isDrawing = true;
  try {
    patch(room, [header(), screen(), notices()]);
  } finally {
    isDrawing = false;
  }
  room.ariaBusy = String(Boolean(state.pending.length || (state.route.battle && !isOpen(state.view))));
  document.title = [isOpen(state.view) && state.view.table.title, "Weathergage"].filter(Boolean).join(" · ");
  drawBoard();
  fetchOdds();
}

const routeInAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

async function follow() {
  const old = state.route;
  state.route = routeInAddress();
  if (old.tab !== state.route.tab || old.battle !== state.route.battle) state.notice = undefined;
  redraw();
  if (!state.route.battle) state.files = await call("files");
  else if (!isOpen(state.view)) await refresh();
  redraw();
}

/** A field keeps its own undo while it has the focus. */
function press(event) {
  const key = event.key?.toLowerCase();
  const isUndoKey = (event.ctrlKey || event.metaKey) && (key === "z" || key === "y");
  if (!isUndoKey || !isOpen(state.view) || event.target.matches("input, textarea")) return;
  event.preventDefault();
  send({ step: key === "y" || event.shiftKey ? "redo" : "undo" });
}

state.library = await call("library");
state.route = routeInAddress();
changes.addEventListener("redraw", draw);
addEventListener("popstate", follow);
addEventListener("keydown", press);
keepClicks();
// What is half typed is entered, and so is sent or kept.
addEventListener("beforeunload", () => /** @type {HTMLElement} */ (document.activeElement)?.blur());
await resumeEdits();
await follow();
watchFile();
watchStudies();
