// A box that searches a long list, by mouse or keyboard.

import { h } from "./dom.js";
import { redraw } from "./state.js";

const MOST_SHOWN = 60;

/** Only one is open at a time. */
let open = { id: "", query: "", place: 0 };

const FILLERS = ["of", "the", "s", "hms", "sms", "uss"];
const AMERICAN = { armor: "armour", caliber: "calibre", center: "centre", meter: "metre" };

const folded = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(
    /armor|caliber|center|meter/g,
    (own) => AMERICAN[own],
  );
export const wordsIn = (text) => folded(text).match(/[\p{L}\p{N}.]+/gu) ?? [];

const stemsIn = (text) => wordsIn(text).map((word) => word.replace(/(?<=\p{L}{3})s$/u, ""));

/** Each typed word must begin one of the item's, plural or not. Whole words of its name come first. */
function matching(items, query) {
  const sought = stemsIn(wordsIn(query).filter((word) => !FILLERS.includes(word)).join(" "));
  if (!sought.length) return items;
  const hasAll = (text) => {
    const words = wordsIn(text);
    return sought.every((start) => words.some((word) => word.startsWith(start)));
  };
  const distance = ({ title, alias = "" }) => {
    const stems = stemsIn(`${title} ${alias}`);
    return sought.every((word) => stems.includes(word)) ? 0 : hasAll(`${title} ${alias}`) ? 1 : 2;
  };
  return items.filter(({ title, alias = "", about = "", also = "" }) => hasAll(`${title} ${alias} ${about} ${also}`))
    .map((item) => ({ item, place: distance(item) }))
    .sort((one, two) => one.place - two.place)
    .map(({ item }) => item);
}

function show(id, query = "", place = 0) {
  open = { id, query, place };
  redraw();
}

addEventListener("click", ({ target }) => open.id && !(/** @type {Element} */ (target)).closest(".search") && show(""));

/**
 * `items` gives things with a `title`, and perhaps `about` and `also`, words that are shown or only searched, and
 * an `alias`, which counts as its title. `last` gives one more, for what was typed. With `onDrag` they can be dragged.
 * @param {{ id: string, label: string, placeholder: string, items: () => any[], onPick: Function, last?: Function, onDrag?: Function }} search
 */
export function searchBox({ id, label, placeholder, items, onPick, last, onDrag }) {
  const isOpen = open.id === id;
  const found = isOpen ? matching(items(), open.query) : [];
  const shown = isOpen ? [...found.slice(0, MOST_SHOWN), ...(last ? [last(open.query)] : [])] : [];
  const pick = (item) => {
    onPick(item, open.query);
    show("");
  };
  const onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) show(id, isOpen ? open.query : "", isOpen ? (open.place + step + shown.length) % (shown.length || 1) : 0);
    else if (event.key === "Enter" && shown[open.place]) pick(shown[open.place]);
    else if (event.key === "Escape" || event.key === "Tab") show("");
    if (step || event.key === "Enter") event.preventDefault();
    if (step) {
      queueMicrotask(() => document.getElementById(`${id}-${open.place}`)?.scrollIntoView({ block: "nearest" }));
    }
  };
  const option = (item, place) =>
    h(
      "li",
      {
        id: `${id}-${place}`,
        role: "option",
        class: item.isLast && "is-last",
        "aria-selected": place === open.place,
        draggable: Boolean(onDrag && !item.isLast) && "true",
        onclick: () => pick(item),
        ondragstart: (event) => onDrag(event, item, open.query),
        ondragend: () => show(""),
      },
      h("span", {}, item.title),
      h("small", {}, item.about),
    );
  const rest = found.length > MOST_SHOWN
    ? (open.query ? `${found.length} match. Another word will narrow them.` : `Type to search all ${found.length}.`)
    : !found.length && "Nothing matches.";
  return h(
    "div.search",
    {},
    h("input", {
      type: "search",
      role: "combobox",
      autocomplete: "off",
      placeholder,
      value: isOpen ? open.query : "",
      "aria-label": label,
      "aria-expanded": isOpen,
      "aria-activedescendant": isOpen ? `${id}-${open.place}` : undefined,
      onclick: () => !isOpen && show(id),
      oninput: ({ target }) => show(id, target.value),
      onkeydown,
    }),
    isOpen &&
      h(
        "ul",
        { role: "listbox", tabindex: -1, "aria-label": label },
        rest && h("li.faint", { role: "none" }, rest),
        shown.map(option),
      ),
  );
}
