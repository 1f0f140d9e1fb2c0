"""Follows a page of the manual as a reader would, and gives it back with the output that its examples print.

Each fenced block is taken in turn:

- One with `title="NAME"` is saved as that file.
- A `toml` block that names a `scenario` is a study file, and must pass `check`.
- Each `weathergage` line of an `sh` block is run. Unless its output is shown, it is cut down to a few runs.
- A `python` block is run, and sees the names of those before it.
- An `output` block holds what the last of those printed. `parts=1-2,4` keeps only those paragraphs, and `lines=1-9`
  only those lines of what is left.
"""

import io
import re
import shlex
import textwrap
from contextlib import redirect_stdout
from pathlib import Path

FENCE = re.compile(r"^```(?P<language>\w*)(?P<notes>.*)\n(?P<text>(?s:.*?))^```", re.MULTILINE)
FEW_RUNS = dict.fromkeys(("run", "branch", "compare", "sweep", "validate", "tactics", "builds"), ("--runs", 20))
FEW_RUNS["infer"] = ("--points", 50, "--runs", 4)
FEW_RUNS["advise"] = ("--runs", 20, "--search", 1000)
WIDTH = 110
GAP = "..."


def blocks_of(page):
    return [*FENCE.finditer(page.read_text(encoding="utf-8"))]


def title_of(block):
    return (found := re.search('title="(.*?)"', block["notes"])) and found[1]


def titled_files(page):
    return {title_of(block): block["text"] for block in blocks_of(page) if title_of(block)}


def commands_in(block):
    lines = block["text"].replace("\\\n", " ").splitlines() if block["language"] == "sh" else ()
    return [shlex.split(own, comments=True)[1:] for own in lines if own.startswith("weathergage") and "*" not in own]


def has_examples(page):
    return any(commands_in(own) or (own["language"] == "python" and not title_of(own)) for own in blocks_of(page))


def printed_by(page, weathergage):
    """Runs its examples in the working folder. Gives all that was printed, for each of its `output` blocks."""
    blocks, names, printed, outputs = blocks_of(page), {}, "", []

    def call(*arguments):
        done = weathergage(*arguments)
        assert done.code == 0, (arguments, done.err)
        return done.out

    if saved := re.search(r"Save the \w+ parts as `(.+?)`", page.read_text(encoding="utf-8")):
        Path(saved[1]).write_text("\n".join(own["text"] for own in blocks if own["language"] == "toml"), "utf-8")
    for block, following in zip(blocks, [*(own["language"] for own in blocks[1:]), None], strict=True):
        if title_of(block):
            Path(title_of(block)).write_text(block["text"], encoding="utf-8")
        elif block["language"] == "toml" and re.search("^scenario =", block["text"], re.MULTILINE):
            Path("study.toml").write_text(block["text"], encoding="utf-8")
            call("check", "study.toml")
        elif block["language"] == "sh":
            few = {} if following == "output" else FEW_RUNS
            printed = "".join(call(*own, *few.get(own[0], ())) for own in commands_in(block))
        elif block["language"] == "python":
            with redirect_stdout(io.StringIO()) as stream:
                exec(block["text"], names)
            printed = stream.getvalue()
        elif block["language"] == "output":
            outputs.append(printed)
    return outputs


def with_outputs(page, outputs):
    """The page's text, with an excerpt of each of `outputs` in its block."""
    waiting = iter(outputs)

    def refilled(block):
        is_output = block["language"] == "output"
        return f"```output{block['notes']}\n{excerpt(next(waiting), block['notes'])}\n```" if is_output else block[0]

    return FENCE.sub(refilled, page.read_text(encoding="utf-8"))


def excerpt(printed, notes):
    spans = dict(note.split("=") for note in notes.split())
    parts = chosen(printed.strip("\n").split("\n\n"), spans.get("parts"))
    lines = chosen("\n\n".join(parts).splitlines(), spans.get("lines"))
    return "\n".join(wrapped(line.rstrip()) for line in lines)


def chosen(items, spans):
    """`spans` count from 1, as in "1-3,5". What is left out between them is marked."""
    if spans is None:
        return items
    kept, last = [], 0
    for span in spans.split(","):
        ends = [*map(int, span.split("-"))]
        assert ends[-1] <= len(items), f"there are only {len(items)} to choose {spans} from"
        kept += [GAP] * (0 < last < ends[0] - 1) + items[ends[0] - 1 : ends[-1]]
        last = ends[-1]
    return kept


def wrapped(line):
    """Prose is wrapped as a terminal would wrap it. A row of a table or of a log is left whole."""
    is_prose = "  " not in line and "─" not in line
    return textwrap.fill(line, WIDTH, break_on_hyphens=False) if is_prose else line
