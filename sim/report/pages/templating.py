"""The templates that set a report's pieces as HTML, with their filters."""

import re
import zlib

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sim.report.pieces import Cited, Keyed, Sourced

_ADDRESS_OR_FILE = re.compile(r"(https?://[^\s<>\"]*[^\s<>\".,;]|[\w/-]+(?:[._][^\W\d][\w/-]*)+)")
_OUR_SOURCES = {"unchecked": "From memory, and not checked", "ours": "Our own estimate"}


def _with_code(text: str) -> Markup:
    parts = re.split(r"`([^`]+)`", text)
    return Markup().join(Markup("<code>{}</code>").format(own) if place % 2 else own for place, own in enumerate(parts))


def _cited(source: str) -> Markup:
    """Only an address on the web becomes a link."""
    parts: list[str] = _ADDRESS_OR_FILE.split(_OUR_SOURCES.get(source, source))
    for place in range(1, len(parts), 2):
        is_link = parts[place].startswith(("http://", "https://"))
        form = '<a href="{0}" rel="noreferrer"><code>{0}</code></a>' if is_link else "<code>{0}</code>"
        parts[place] = Markup(form).format(parts[place])
    return Markup().join(parts)


def _anchor(figure: Sourced) -> str:
    return f"source-{figure.grade}{zlib.crc32(figure.source.encode()):x}"


TEMPLATES = Environment(
    loader=PackageLoader("sim.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.filters |= {"with_code": _with_code, "cited": _cited, "anchor": _anchor}
TEMPLATES.tests |= {
    "keyed": lambda words: isinstance(words, Keyed),
    "sourced": lambda words: isinstance(words, Sourced),
    "a_citation": lambda words: isinstance(words, Cited),
}
