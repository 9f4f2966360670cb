"""A run among signals, full disks, closed pipes and other people's permissions."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import filelock
import pytest

from numhg.records.journal import Journal, RunDescription

VERIFY = ("verify", "--method", "symbolic")
PROGRAM = (sys.executable, "-m", "numhg", *VERIFY)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, modes and /dev/full")


@pytest.fixture
def rows(tmp_path):
    (tmp_path / "in.csv").write_text("news,headline\nIt has 3 cats.,3 Cats\n")
    return tmp_path / "in.csv"


@on_linux
def test_an_output_keeps_its_mode_and_so_do_its_partial_rows(cli, rows, tmp_path):
    (output := tmp_path / "out.jsonl").touch(0o600)
    (journal := Journal(output, RunDescription("", [], {}, {}, {}))).start(resume=False)
    assert journal.path.stat().st_mode & 0o777 == 0o600
    (link := tmp_path / "link.jsonl").symlink_to(output)
    cli(*VERIFY, rows, "-o", link)
    assert output.stat().st_mode & 0o777 == 0o600 and "supported" in output.read_text()


@on_linux
def test_sigterm_leaves_no_copy_of_standard_input(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([*PROGRAM, "-"], stdin=subprocess.PIPE, env=environment) as run:
        while not any(tmp_path.glob("*/input")) and run.poll() is None:
            time.sleep(0.02)
        run.send_signal(signal.SIGTERM)
        assert run.wait() == 143
    assert list(tmp_path.iterdir()) == []


@on_linux
def test_a_full_standard_error_changes_no_exit_code_and_a_full_output_is_an_error(rows, tmp_path):
    with Path("/dev/full").open("w") as full:
        assert subprocess.call([*PROGRAM, rows, "-o", tmp_path / "out.csv"], stderr=full) == 0
        assert subprocess.call([*PROGRAM, tmp_path / "absent.csv"], stderr=full) == 2
        assert subprocess.call([*PROGRAM, rows], stdout=full) == 2


def test_reading_a_page_prints_no_librarys_warning(tmp_path):
    (page := tmp_path / "a.html").write_text("<h1>3 Cats Here</h1><p>It has 3 cats.</p>")
    done = subprocess.run([*PROGRAM, page], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def failing(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


def test_a_file_system_with_no_locks(cli, rows, tmp_path, monkeypatch):
    monkeypatch.setattr(filelock.FileLock, "_acquire", failing(errno.ENOLCK))
    assert cli(*VERIFY, rows, "-o", tmp_path / "out.csv").returncode == 0


def test_a_closed_pipe_as_windows_reports_it(cli, rows, monkeypatch):
    monkeypatch.setattr("numhg.cli.messages.print", failing(errno.EINVAL), raising=False)
    assert cli(*VERIFY, rows).returncode == 141


@pytest.mark.parametrize("form", ["--json", "--markdown", "--latex", "--task=blank"])
@pytest.mark.parametrize("command", ["score", "audit"])
def test_a_name_cannot_steer_the_terminal(cli, samples, command, form):
    files = (samples / "careless-answers.txt", "--gold", samples / "blanks.json")
    done = cli(command, *files, form, "--name", "a\x1b[2J\x9b1m")
    assert done.returncode == 0 and not set("\x1b\x9b") & set(done.stdout + done.stderr)
