"""A file's earlier texts, kept on disk so that undo and redo outlast the page and the server."""

import hashlib
from pathlib import Path
from typing import Literal

from sim.app.folder import inside, save, text_of

JOURNALS = Path(".weathergage")
LAST_EDIT = JOURNALS / "last-edit.txt"
MOST_STEPS = 200
Stack = Literal["undo", "redo"]


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:20]


class Journal:
    def __init__(self, file: Path) -> None:
        self._file, self._folder = file, JOURNALS / version_of(file.as_posix())
        self._seen = self._folder / "seen.toml"

    def has(self, stack: Stack) -> bool:
        return bool(self._steps(stack))

    def record(self, text: str) -> None:
        """Write the file, as one step to undo."""
        self._push("undo", self._caught_up())
        self._clear("redo")
        self._write(text)

    def go(self, stack: Stack) -> None:
        text = self._caught_up()
        for step in self._steps(stack)[-1:]:
            self._push("redo" if stack == "undo" else "undo", text)
            self._write(text_of(step))
            step.unlink()

    def begin(self, text: str) -> None:
        """Make the file. Another that once had its name leaves it no past."""
        save(self._file, text, new=True)
        self._clear("undo")
        self._clear("redo")
        save(self._seen, text)

    def _caught_up(self) -> str:
        """The file's text. A change that was made outside becomes a step of its own, so no undo skips over it."""
        text = text_of(self._file)
        if inside(self._seen).is_file() and (seen := text_of(self._seen)) != text:
            self._push("undo", seen)
            self._clear("redo")
            save(self._seen, text)
        return text

    def _write(self, text: str) -> None:
        save(self._file, text)
        save(self._seen, text)

    def _steps(self, stack: Stack) -> list[Path]:
        return sorted(inside(self._folder / stack).glob(f"{'[0-9]' * 8}.toml"))

    def _push(self, stack: Stack, text: str) -> None:
        steps = self._steps(stack)
        save(self._folder / stack / f"{int(steps[-1].stem) + 1 if steps else 0:08}.toml", text)
        for step in steps[: 1 - MOST_STEPS]:
            step.unlink()

    def _clear(self, stack: Stack) -> None:
        for step in self._steps(stack):
            step.unlink()


def note_edit(token: str, battle: str) -> None:
    """A page that never heard the answer sends its edit again, which must not be made twice."""
    save(LAST_EDIT, f"{version_of(token)} {battle}")


def battle_after(token: str) -> str | None:
    """The battle that this edit went to, if it was the last one made."""
    last, _, battle = (text_of(LAST_EDIT) if inside(LAST_EDIT).is_file() else "").partition(" ")
    return battle if last == version_of(token) else None
