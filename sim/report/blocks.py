"""Which report tells of which result, and how its pieces are set as HTML."""

import re
import zlib
from collections.abc import Callable, Iterable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sim.report.advice import advice_report
from sim.report.balance import balance_report
from sim.report.branch import branch_report
from sim.report.builds import builds_report
from sim.report.compare import comparison_report
from sim.report.inference import inference_report
from sim.report.odds import batch_report
from sim.report.pieces import Cited, Keyed, Piece, Sourced
from sim.report.prices import price_report
from sim.report.sensitivity import sensitivity_report
from sim.report.sweeps import sweep_report
from sim.report.tactics import tactics_report
from sim.report.trust import validation_report

_REPORTS: dict[str, Callable[[Any], Iterable[Piece]]] = {
    "Advice": advice_report,
    "Balance": balance_report,
    "Batch": batch_report,
    "Branch": branch_report,
    "Builds": builds_report,
    "Comparison": comparison_report,
    "Inference": inference_report,
    "Pricing": price_report,
    "Sensitivity": sensitivity_report,
    "Sweep": sweep_report,
    "Tactics": tactics_report,
    "Validation": validation_report,
}
_ADDRESS_OR_FILE = re.compile(r"(https?://[^\s<>\"]*[^\s<>\".,;]|[\w/-]+(?:[._][^\W\d][\w/-]*)+)")
_OUR_SOURCES = {"unchecked": "From memory, and not checked", "ours": "Our own estimate"}


def report_on(result: Any) -> Iterable[Piece]:
    return _REPORTS[type(result).__name__](result)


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
