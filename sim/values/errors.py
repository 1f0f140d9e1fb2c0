"""What is wrong with a user's input, where it is, and how to mend it."""

import logging
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache

KeyPath = tuple[str | int, ...]

MOST_CHOICES_LISTED = 12
_LISTS = {
    "scenario": "scenarios",
    "ruleset": "rules",
    "class": "classes",
    "constant": "constants",
    "scenario, ruleset or class": "scenarios|rules|classes",
}


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the key and the mend."""

    fault: "BadKeyError | None" = None  # the same without its file, if it lies at a key


class PluginError(InputError):
    """A mistake in a plugin. It stops a study, where a fault in one point's figures would fail only that point."""


class BadKeyError(InputError):
    """A fault at a key, raised by code that does not know which file the key came from."""

    def __init__(self, path: KeyPath, problem: str) -> None:
        # SimPy and pickle both rebuild an exception from its arguments.
        super().__init__(path, problem)
        self.path = path
        self.problem = problem

    def __str__(self) -> str:
        return f"{dotted(self.path)}: {self.problem}" if self.path else self.problem

    def blamed_on(self, origin: str) -> InputError:
        error = InputError(f"{origin}: {self}")
        error.fault = self
        return error


def dotted(path: KeyPath) -> str:
    """A key path as `--set` takes it."""
    return ".".join(f'"{key}"' if "." in str(key) else str(key) for key in path)


def unknown(kind: str, given: object, choices: Iterable[str], aliases: Mapping[str, str] | None = None) -> str:
    """Say that `given` is no known `kind`, and offer the nearest choice, or else a way to find one."""
    names = sorted(set(choices))
    problem = f"unknown {kind} {shown(given)}"
    if not names:
        return f"{problem}; there are none to choose from"
    kin = [name for name in names if str(given).casefold() in name.split("-")]
    if 1 < len(kin) <= MOST_CHOICES_LISTED:  # "cruiser" is no slip for "carrier"
        return f"{problem}; did you mean one of {', '.join(kin)}?"
    if near := nearest(given, names, aliases):
        problem += f"; did you mean {near!r}?"
    if len(names) <= MOST_CHOICES_LISTED:
        return f"{problem} (choose from {', '.join(names)})"
    if near:
        return problem
    if kind in _LISTS:
        return f"{problem}; see `weathergage list {_LISTS[kind]}`"
    return f"{problem} (choose from {', '.join(names[:MOST_CHOICES_LISTED])} and others)"


def nearest(given: object, choices: list[str], aliases: Mapping[str, str] | None = None) -> str | None:
    """The choice that `given` may be a slip for. `aliases` maps other spellings to choices."""
    spellings = {alias.casefold(): choice for alias, choice in (aliases or {}).items() if choice in choices}
    spellings |= {choice.casefold(): choice for choice in choices}
    # In a long list, something is always half alike by chance.
    cutoff = 0.5 if len(choices) <= MOST_CHOICES_LISTED else 0.7
    matches = get_close_matches(str(given)[:200].casefold(), spellings, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def shown(value: object) -> str:
    """A user's value, quoted and cut to fit in a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def printable(text: object) -> str:
    """With control characters written as escapes, so that a terminal cannot obey them."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in str(text))


@lru_cache(maxsize=256)
def warn_once(message: str) -> None:
    """A sweep loads its scenario again at every point."""
    logging.getLogger("sim").warning("Warning: %s", message)
