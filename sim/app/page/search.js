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

/** Each word that was typed must begin one of the item's, plural or not. Those that match by name come first. */
function matching(items, query) {
  const sought = wordsIn(query).filter((word) => !FILLERS.includes(word)).map((word) =>
    word.replace(/(?<=\p{L}{3})s$/u, "")
  );
  const hasAll = (text) => {
    const words = wordsIn(text);
    return sought.every((start) => words.some((word) => word.startsWith(start)));
  };
  const found = sought.length
    ? items.filter(({ title, alias = "", about = "", also = "" }) => hasAll(`${title} ${alias} ${about} ${also}`))
    : items;
  const isNamed = ({ title, alias = "" }) => hasAll(`${title} ${alias}`);
  return sought.length ? [...found.filter(isNamed), ...found.filter((item) => !isNamed(item))] : found;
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
