// The log beside the chart, and the ticket queue that can take its place.

import { between, countBy } from "./battle.js";
import { clamp } from "./chart/measures.js";
import { element } from "./facts.js";
import { momentIcon, sideOf } from "./timeline.js";

const LINES_AT_ONCE = 160; // A fleet action has thousands, which are too slow to lay out.
const TICKET_KINDS = ["hit", "miss", "void", "launch"];

export class Log {
  lines = [];
  now;
  past;
  first = 0; // of the lines laid out
  room = LINES_AT_ONCE;

  constructor({ log: list, earlier, later }, battle, onChoose) {
    this.list = list;
    this.earlier = earlier;
    this.later = later;
    this.battle = battle;
    this.box = list.parentElement;
    list.addEventListener("click", ({ target }) => {
      const button = target.closest("button");
      if (button) onChoose(this.lines[button.value]);
    });
    list.addEventListener("keydown", (event) => this.press(event));
    earlier.addEventListener("click", () => this.focusOn(this.first - 1));
    later.addEventListener("click", () => this.focusOn(this.first + this.room));
  }

  /** `current` is the line last gone to, if any. Otherwise the last that has come is marked. */
  show(lines, step, current) {
    const past = countBy(lines, step);
    const now = lines.includes(current) ? lines.indexOf(current) : past - 1;
    const isSame = lines.length === this.lines.length && lines.every((line, place) => line === this.lines[place]);
    if (isSame && now === this.now && past === this.past) return;
    Object.assign(this, { lines, now, past });
    if (!isSame || now < this.first || now >= this.first + this.room) this.layOut(now);
    this.mark(Math.max(now, 0));
    // A line under the reader's hand stays put.
    cancelAnimationFrame(this.scrolling);
    if (!(current && this.list.contains(document.activeElement))) this.scrolling = requestAnimationFrame(() => this.scroll());
  }

  /** Only the box, and never the page that it is on. */
  scroll() {
    const button = this.button(Math.max(this.now, 0));
    if (button) this.box.scrollTop = button.offsetTop - this.box.clientHeight / 2;
  }

  layOut(around) {
    const { lines, list, room } = this;
    const hadFocus = list.contains(document.activeElement);
    this.first = clamp(around - room / 2, 0, Math.max(lines.length - room, 0));
    list.replaceChildren(...lines.slice(this.first, this.first + room).map((line, place) => this.item(line, place)));
    this.earlier.hidden = !this.first;
    this.later.hidden = this.first + room >= lines.length;
    if (hadFocus) this.button(Math.max(around, 0))?.focus({ preventScroll: true });
  }

  item(line, place) {
    const icon = line.mark ? momentIcon(line.mark, sideOf(line)) : element("span", "wg-icon");
    const button = element("button", "", element("time", "", this.battle.stamp(line.step)), icon, element("span", "", line.text));
    return element("li", "", Object.assign(button, { type: "button", value: this.first + place }));
  }

  button(place) {
    return this.list.children[place - this.first]?.firstChild;
  }

  /** The whole list is one stop for Tab, at the line `stop`. */
  mark(stop) {
    for (const { firstChild: button } of this.list.children) {
      const place = Number(button.value);
      button.tabIndex = place === stop ? 0 : -1;
      button.ariaCurrent = place === this.now ? "time" : null;
      button.classList.toggle("wg-to-come", place >= this.past);
    }
  }

  focusOn(place) {
    const stop = clamp(place, 0, this.lines.length - 1);
    if (!this.button(stop)) this.layOut(stop);
    this.mark(stop);
    this.button(stop).focus();
  }

  press(event) {
    const by = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity }[event.key];
    if (!by) return;
    event.preventDefault();
    this.focusOn(Number(event.target.value) + by);
  }

  /** Paper has room for every line. */
  setForPrint(isForPrint) {
    this.room = isForPrint ? this.lines.length : LINES_AT_ONCE;
    this.layOut(this.now);
    this.mark(Math.max(this.now, 0));
  }
}

export function showQueue(parts, battle, step, chosen) {
  const item = ({ text, kind, unit, target }) => {
    const line = element("li", (unit === chosen || target === chosen) && "wg-chosen", text);
    return Object.assign(line.dataset, kind && { kind }) && line;
  };
  const tickets = between(battle.tickets, step - 1, step);
  const byKind = Map.groupBy(tickets, ({ kind }) => kind);
  const kinds = TICKET_KINDS.filter((kind) => byKind.has(kind));
  parts.tally.textContent = kinds.map((kind) => `${byKind.get(kind).length} ${kind}`).join(", ");
  parts.queue.replaceChildren(...tickets.filter(({ kind }) => parts.misses.checked || kind !== "miss").map(item));
  parts.barrier.replaceChildren(...between(battle.commits, step - 1, step).map(item));
}
