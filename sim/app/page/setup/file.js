// The file's own text, for those who want it.

import { send } from "../battle.js";
import { button, h } from "../dom.js";
import { draft, state } from "../state.js";

export function filePanel() {
  const { battle, text, version, is_own: isOwn } = state.view;
  const name = `text of ${battle}`;
  const typed = state.drafts[name]?.text === text ? undefined : state.drafts[name];
  if (!typed) delete state.drafts[name];
  const isOvertaken = typed && typed.version !== version;
  const oninput = ({ target }) => draft(name, { text: target.value, version: typed?.version ?? version });
  return h(
    "div.file",
    {},
    h(
      "p.help",
      {},
      isOwn
        ? `This is ${battle}. The forms, the command line and any editor all work on this one text.`
        : "To save a change makes your own copy.",
    ),
    h("textarea", {
      "aria-label": "The file's text",
      spellcheck: "false",
      wrap: "off",
      value: typed?.text ?? text,
      oninput,
    }),
    isOvertaken &&
      h(
        "p.problem",
        { role: "alert" },
        "The file has changed since you began to type. To save would replace that change.",
      ),
    h(
      "div.row",
      {},
      button(isOvertaken ? "Replace the file" : "Save the text", () => send({ text: typed.text }), {
        class: "primary",
        disabled: !typed,
      }),
      button("Discard", () => draft(name, undefined), { disabled: !typed }),
    ),
  );
}
