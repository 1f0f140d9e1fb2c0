import ast
import errno
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sim import InputError, writing
from sim.study.store.shell import command_line
from sim.writing import write
from tests.disks import everything_in, room_for
from tests.support import ROOT

WRITERS = {"write_text", "write_bytes", "touch", "unlink", "mkdir", "rmdir", "makedirs", "fdopen", "copyfile"}
WRITERS |= {"copytree", "rmtree", "tofile", "savez", "to_csv", "sink_csv", "sink_parquet", "FileLock"}
WRITERS |= {"TemporaryFile", "NamedTemporaryFile", "mkstemp", "mkdtemp"}
# These write to whatever they are given, which must be a buffer.
ENCODERS = {"write_parquet", "savefig", "dump"}
# A folder of results is made and locked. Numba keeps its own cache.
ALLOWED = {"cache.py": {"rmtree"}, "claims.py": {"mkdir", "rmdir", "unlink", "FileLock"}, "writer.py": {"mkdir"}}
# The chart room makes its folders, drops its own steps of undo, and takes back a study that it could not begin.
ALLOWED |= {"folder.py": {"mkdir"}, "journal.py": {"unlink"}, "studies.py": {"mkdir", "rmtree"}}


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_text("old")
    return path


def writes_in(source):
    for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        name = getattr(call.func, "attr", getattr(call.func, "id", ""))
        arguments = [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "mode")]
        modes = [own.value for own in arguments if isinstance(own, ast.Constant) and isinstance(own.value, str)]
        is_to_buffer = bool(call.args) and ast.unparse(call.args[0]) in ("buffer", "file", "io.BytesIO()")
        if (
            name in WRITERS
            or (name == "open" and any({*mode} & {*"wax+"} for mode in modes))
            or (name in ENCODERS and not is_to_buffer)
            or (name == "write_csv" and call.args and ast.unparse(call.func) != "results.write_csv")
        ):
            yield name


@pytest.mark.parametrize("line", ["p.write_text(t)", "open(p, 'w')", "p.open(mode='ab')", "rows.write_parquet(path)"])
def test_the_search_for_writers_finds_one(line):
    assert [*writes_in(line)]


def test_nothing_else_writes_a_file():
    paths = [path for path in (ROOT / "sim").rglob("*.py") if path.name != "writing.py"]
    found = {path: {*writes_in(path.read_text(encoding="utf-8"))} - ALLOWED.get(path.name, set()) for path in paths}
    assert {path: names for path, names in found.items() if names} == {}


def test_a_full_disk_leaves_the_old_file_and_names_it(old):
    with room_for(1000), pytest.raises(OSError, match=r"old\.csv: cannot be written") as caught:
        write(old, "x" * 5000)
    assert (caught.value.errno, everything_in(old.parent)) == (errno.EFBIG, {old: b"old"})


def test_ctrl_c_leaves_the_old_file_and_no_draft(old):
    def pieces():
        yield "new"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write(old, pieces())
    assert everything_in(old.parent) == {old: b"old"}


def test_a_link_stays_a_link_and_its_file_keeps_its_permissions(old):
    (link := old.with_name("link.csv")).symlink_to(old.name)
    old.chmod(0o640)
    write(link, ["Blü", b"cher"])
    assert (link.is_symlink(), old.read_text("utf-8"), stat.S_IMODE(old.stat().st_mode)) == (True, "Blücher", 0o640)


def test_a_new_file_has_the_usual_permissions_and_may_have_the_longest_name(old):
    write(new := old.with_name("n" * 255), "new")
    assert new.stat().st_mode == old.stat().st_mode


def test_a_file_that_is_read_only_or_must_be_new_is_left(old, monkeypatch):
    with pytest.raises(InputError, match="exists already"):
        write(old, "new", new=True)
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write anything.
    with pytest.raises(PermissionError, match=r"old\.csv: cannot be written: it is read-only"):
        write(old, "new")
    assert old.read_text() == "old"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        heard = pool.submit(pipe.read_text)
        write(pipe, "through")
        assert (heard.result(), pipe.is_fifo()) == ("through", True)


def test_standard_output_adds_to_the_file_that_the_shell_opened(old):
    program = "from sim.writing import write; print(1, end=''); write('/dev/stdout', '2'); print(3, end='')"
    with old.open("a") as file:
        subprocess.run([sys.executable, "-c", program], stdout=file, cwd=ROOT, check=True)
    assert old.read_text() == "old123"


def test_a_reader_on_windows_is_waited_for_and_then_named(old, monkeypatch):
    refusals, replace = [*range(len(writing.REPLACE_PAUSES_S) + 3)], Path.replace

    def held_open(draft, target):
        if refusals:
            raise PermissionError(errno.EACCES, f"Access is denied {refusals.pop()}")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held_open)
    monkeypatch.setattr(writing.time, "sleep", lambda _: None)
    with pytest.raises(PermissionError, match=r"old\.csv: .* close any program that has it open"):
        write(old, "new")
    assert everything_in(old.parent) == {old: b"old"}
    write(old, "new")
    assert old.read_text() == "new"


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\runs\a-1", r"C:\runs\a-1"),
        ("weather.visibility=5 nm", '"weather.visibility=5 nm"'),
        ("a&b<c", '"a&b<c"'),
        ('class="kent"', r'"class=\"kent\""'),
        ("my runs\\", r'"my runs\\"'),
    ],
)
def test_a_command_is_quoted_as_windows_reads_it(monkeypatch, word, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line([word]) == f"weathergage {quoted}"
