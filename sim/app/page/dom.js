// Screens are described afresh at each change, and the page is patched to match, which keeps focus and scroll.
// Text goes in only as text nodes and attributes, so no user's words can become markup.

/** @typedef {{ tag: string, props: Record<string, any>, children: Child[] }} Sketch */
/** @typedef {Sketch | HTMLElement | string} Child */

/** @type {WeakMap<Node, Sketch>} */
const drawn = new WeakMap();
/** Fields that hold typing which has not yet been entered. */
const typedIn = new WeakSet();
addEventListener("input", ({ target }) => typedIn.add(target), true);
addEventListener("change", ({ target }) => typedIn.delete(target), true);

/**
 * An element, as in `h("p.note", { id }, "Text")`. A child that is false or missing still holds its place, so that
 * its coming and going does not disturb its neighbours. A `key` that changes makes a new element.
 * @param {string} selector
 * @param {Record<string, any>} [props]
 * @returns {Sketch}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const className = [...classes, props.class].filter(Boolean).join(" ") || undefined;
  const kept = children.flat(Infinity).map((
    child,
  ) => (typeof child === "object" && child ? child : String(child || "")));
  return { tag, props: { ...props, class: className }, children: kept };
}

export const button = (words, onclick, props = {}) => h("button", { type: "button", onclick, ...props }, words);

/** `choices` each have a `name` and a `title`. */
export function select(choices, value, onChoose, props = {}) {
  const options = choices.map(({ name, title }) => h("option", { value: name }, title));
  return h("select", { value, onchange: ({ target }) => onChoose(target.value, target), ...props }, options);
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  children.forEach((child, place) => {
    const old = parent.childNodes[place];
    const node = nodeFor(child, old);
    if (node !== old) old ? old.replaceWith(node) : parent.append(node);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

/** @param {Child} child */
function nodeFor(child, old) {
  if (child instanceof HTMLElement) return child;
  if (typeof child === "string") return old instanceof Text && old.data === child ? old : new Text(child);
  const before = old && drawn.get(old);
  const fits = before?.tag === child.tag && before.props.key === child.props.key;
  const element = fits ? old : document.createElement(child.tag);
  patch(element, child.children);
  setProps(element, fits ? before.props : {}, child.props);
  drawn.set(element, child);
  return element;
}

function setProps(element, before, props) {
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (name === "value" && element.matches("input, select, textarea")) {
      const isStale = value !== before.value || element.matches("select");
      if (isStale && (props.oninput || !typedIn.has(element))) element.value = value ?? "";
    } else if (name === "key" || value === before[name]) continue;
    else if (name.startsWith("on") || name === "checked") element[name] = value;
    else if (name === "style") element.style.cssText = value ?? "";
    else if (value === undefined || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
}
