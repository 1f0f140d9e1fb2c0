"""What a reader could not read on a page that is open in a browser."""

from pathlib import Path

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
# What the pages' margins leave of the width of an A4 sheet, and of the height of a Letter.
PAPER = {"width": 703, "height": 950}
_CHECK = f"(keys => {{\n{Path(__file__).with_suffix('.js').read_text(encoding='utf-8')}\n}})"


def illegible(page, keys=()):
    """A line for each fault on a Playwright page or a Selenium driver, as it now stands. Each starts with its kind.

    clipped: beyond the side of the window, or outside its SVG or a box that hides it. A box may scroll down on a
        screen, but never sideways.
    sideways: the page scrolls that way.
    overlap: two texts lie on each other, in HTML or SVG and at any angle.
    small: under 11 px as drawn.
    raw key: a dotted path, snake_case or one of `keys`, outside <code> and <pre>.

    Text on a canvas is not seen.
    """
    if hasattr(page, "execute_script"):
        return page.execute_script(f"return {_CHECK}(arguments[0])", [*keys])
    return page.evaluate(_CHECK, [*keys])


def illegible_in_any_view(page, keys=()):
    """The faults of a Playwright page on a desktop and a phone, folded and then unfolded, and on paper."""
    faults = {}

    def look(view, size, media="screen"):
        page.set_viewport_size(size)
        page.emulate_media(media=media)
        for fault in illegible(page, keys):
            faults.setdefault(fault, view)

    look("paper", PAPER, "print")
    look("desktop", DESKTOP)
    look("phone", PHONE)
    page.evaluate("document.querySelectorAll('.report details').forEach(own => own.open = true)")
    page.evaluate("document.querySelectorAll('.report [type=checkbox]').forEach(own => own.checked = true)")
    look("phone, unfolded", PHONE)
    look("desktop, unfolded", DESKTOP)
    return [f"{view}: {fault}" for fault, view in faults.items()]


def keys_of(*scenarios):
    """The names with hyphens, which no pattern could tell from words such as "what-if"."""
    names = set()
    for scenario in scenarios:
        names |= {*scenario.sides, *scenario.classes, *scenario.variants, *(name for _, name in scenario.titles)}
    return sorted(name for name in names if "-" in name)
