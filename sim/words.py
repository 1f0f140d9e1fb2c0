"""Numbers, names and outcomes as they are said."""

from collections.abc import Sequence

_CLOSING_QUOTES = "'\"\N{RIGHT SINGLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"


def figure(number: float) -> str:
    """Three significant digits, or all of the whole ones."""
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def counted(number: int | str, noun: str) -> str:
    """As in "2 hits" or "+1 point". The `number` may be one that is already written."""
    written = number if isinstance(number, str) else f"{number:,}"
    return f"{written} {noun}{'' if written.lstrip('+-') == '1' else 's'}"


def outcome(name: str) -> str:
    return {"draw": "a draw", "undecided": "no decision"}.get(name, f"a win for {name}")


def spaced(name: str) -> str:
    return " ".join(name.replace("-", " ").replace("_", " ").split()) or name


def capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def followed(title: str, joint: str, rest: str) -> str:
    """After a title that ends a sentence, as a study's often does, the `rest` begins another, with no `joint`."""
    ends_sentence = title.rstrip(_CLOSING_QUOTES).endswith(tuple("?!.\N{HORIZONTAL ELLIPSIS}"))
    return f"{title} {capital(rest)}" if ends_sentence else f"{title}{joint}{rest}"


def quoted(title: str) -> str:
    return f"\N{LEFT DOUBLE QUOTATION MARK}{title}\N{RIGHT DOUBLE QUOTATION MARK}"


def possessive(who: str) -> str:
    return f"{who}'" if who.endswith("s") and who.rpartition(" ")[2].islower() else f"{who}'s"


def listed(items: Sequence[str], most: int | None = None, last: str = "and") -> str:
    """As in "a, b and c". Past the `most`, the rest are counted."""
    if most is not None and len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    comma = "; " if any(", " in item for item in items) else ", "
    return f" {last} ".join(filter(None, (comma.join(items[:-1]), *items[-1:])))
