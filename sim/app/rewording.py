"""Puts what the library says of commands, flags and keys into the words of the page's questions and fields."""

import re

from sim.app.asking import questions
from sim.app.view import in_words, key_in_words
from sim.report.phrases.wording import Wording
from sim.words import capital, quoted, spaced

# Where a flag has no field of its name, or the sentence would not read with the field's label in it.
_PHRASES = {
    " (`--runs`)": "",
    "Four times the `--runs`": "Four times the battles",
    "more `--runs`": "more battles",
    "More `--matches`": "More pairs of fleets",
    "a larger `--search`": "more battles to search with",
    "add `--until-decided`, or judge by another `--measure`": "tick `--until-decided`, or judge by another measure",
    "give each with `--unknown`": "give each under `--unknown`",
    "use `replay` with `--variant` and `--html`": "choose it in the menu at the top, and go to Watch",
    "use `compare` with `--unknown`": "ask `compare` with the figures that you are unsure of,",
    "keep it with `--out DIR`, and use `compare --posterior DIR`": "ask `compare` and choose this answer under its "
    "“More options”",
    "with `--ignore`": "under `--ignore`",
    "with `--set classes.NAME.points=N`": "under Classes",
    "Keep the plan with `--save plan.toml`": "Choose “Open the plan” to see it on the chart",
    "with `weathergage replay plan.toml --html plan.html`": "from there",
    "run `advise` on that file for his side": "then ask `advise` for his side",
    "give it as `--at`. To try another order there, add `--order`": "stop there under Watch, and try another order",
    "add `--order`": "give one under `--order`",
    "leave out `--at`": "ask `turning-points`",
    ", or run `validate` alone for every bundled battle": "",
    "the scenario's `history`": "History",
    "A longer `duration`": "A longer time limit",
    "`--json` and `--out` give": "The CSV gives",
    "add one, or --with PATH=VALUE": "tick a what-if, or make a change of your own",
    "give it some, or name only the others, each with --class": "give it some under Classes, or leave it unticked",
    "name at least two, each with --class": "choose at least two",
    "name some with --class": "add some",
    "give an --order": "give an order",
    ", use compare": ", ask `compare`",
    "with --ignore": "under `--ignore`",
    "infer again with wider ranges, or --ignore": "ask that again with wider ranges, or leave out",
    "list them, or vary `postponed`": "vary the postponement of the battle instead",
}
_KEYS = {"unknown": "unknowns", "order": "orders", "variants": "variant", "until-decided": "until_decided"}
_LEADS = {"use ": "ask ", "with ": "by asking "}
_KEY = re.compile(r"""((?:[\w-]+|"[^"]*")(?:\.(?:[\w-]+|"[^"]*"))*): """)


def reworded(text: str, question: str) -> str:
    """Advice that was written for a terminal, on this question's answer."""

    def field(flag: re.Match[str]) -> str:
        label = _label(flag[1], question)
        return quoted(label) if label else flag[0]

    def asked(command: re.Match[str]) -> str:
        own = questions().get(command[2])
        return _LEADS.get(command[1], "") + quoted(own["title"]) if own else command[0]

    for phrase, words in _PHRASES.items():
        text = text.replace(phrase, words)
    text = re.sub(r"(?<!\S)`?--([a-z-]+)`?", field, text)
    return re.sub(r"(use |with )?`([a-z-]+)`", asked, text).replace("?”.", "?”")


def refusal_in_words(message: str, question: str, wording: Wording | None) -> str:
    """It opens with the field or the figure at fault."""
    subjects = []
    while key := _KEY.match(message):
        first, last = key[1].partition(".")[0], key[1].rpartition(".")[2]
        if label := _label(first, question):
            subjects.append(f"{label} ({spaced(last)})" if first == "orders" != last and last.isidentifier() else label)
        else:
            subjects.append(key_in_words(key[1].removesuffix(".uniform"), wording))
        message = message[key.end() :]
    return capital(": ".join([*subjects[-1:], in_words(reworded(message, question), wording)]))


def _label(name: str, question: str) -> str | None:
    inputs = questions().get(question, {}).get("inputs", ())
    return next((own["label"] for own in inputs if own["key"] == _KEYS.get(name, name)), None)
