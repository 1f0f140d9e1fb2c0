"""A report's pieces, sorted into the parts of a page."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from markupsafe import Markup

from sim.report.pieces import Grid, Piece, Sourced, Words


@dataclass(frozen=True)
class Section:
    title: str
    note: str = ""
    figures: list[Markup] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    player: Markup | None = None


@dataclass
class Outline:
    """`remarks` follow the answer. `notes`, which end a report in the terminal, tell a page's reader how to read it."""

    title: str = ""
    answer: str = ""
    remarks: list[Piece] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    advice: list[Words] = field(default_factory=list)
    notes: list[Piece] = field(default_factory=list)


def outline_of(report: Iterable[Piece]) -> Outline:
    outline = Outline()
    open_part = outline.remarks
    for piece in report:
        match piece:
            case Words(text, "title"):
                outline.title = text
            case Words(text, "answer"):
                outline.answer = text
            case Words(text, "heading"):
                outline.sections.append(Section(text))
                open_part = outline.sections[-1].pieces
            case Words(_, "advice"):
                outline.advice.append(piece)
                open_part = outline.notes
            case _:
                open_part.append(piece)
    return outline


def sources_in(sections: Iterable[Section]) -> list[Sourced]:
    """One figure from the record for each source and grade that the tables cite, the best sources first."""
    grids = (piece for section in sections for piece in section.pieces if isinstance(piece, Grid))
    cells = (cell for grid in grids for row in grid.rows for cell in row if isinstance(cell, Sourced))
    return [cell for _, cell in sorted({(cell.grade, cell.source): cell for cell in cells}.items())]
