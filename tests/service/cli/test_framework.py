import io
import subprocess
import sys
import time
from typing import Annotated, Literal

import click
import pytest
from click.testing import CliRunner

from corymb import InputError
from corymb.options.base import ADVANCED, Options, Strings
from corymb.progress import report
from corymb_service.cli import progress
from corymb_service.cli.flags import flags


class Sample(Options):
    k: int | None = None
    """How many."""
    order: Literal["heat", "time"] = "heat"
    stop_words: Strings | None = None
    fold: bool = True
    explain: Annotated[bool, ADVANCED] = False


@click.command()
@flags(Sample)
def sample(options):
    return options.model_dump(exclude_unset=True)


def test_flags_come_from_the_options():
    def given(line):
        return sample.main(line.split(), standalone_mode=False)

    assert given("") == {}
    assert given("-k 3 --no-fold --explain") == {"k": 3, "fold": False, "explain": True}
    assert given('--stop-words a,b --stop-words ["c,d"]') == {"stop_words": ["a", "b", "c,d"]}
    with pytest.raises(InputError, match="'k' takes a whole number, not 'many'"):
        given("--k many")


def test_the_short_help_leaves_out_advanced_options():
    short = CliRunner().invoke(sample, ["--help"]).output
    assert "How many." in short
    assert "heat, time" in short
    assert "--explain" not in short
    assert "--explain" in CliRunner().invoke(sample, ["--help-all"]).output


def test_help_lists_the_commands_and_imports_none_of_them():
    script = (
        "import sys; from corymb_service.cli import main;"
        "main(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    words = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"serve", "cluster"} <= set(words)
    assert not {"numpy", "flask", "pydantic", "rich", "corymb_service.cli.commands"} & set(words)


def test_an_error_is_one_line(run, monkeypatch):
    monkeypatch.setenv("CORYMB_\x1b[2J", "1")
    result = run("serve")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(r"Error: CORYMB_\x1b[2J is not one of the settings")
    assert result.stderr.count("\n") == 1


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_progress_bar_shows_only_on_long_work(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 60)
    with progress.progress_bar():
        report("Merging", 1, 4)
    assert terminal.getvalue() == ""
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 0)
    with progress.progress_bar():
        report("Merging", 1, 4)
        assert any(time.sleep(0.05) or "25%" in terminal.getvalue() for _ in range(200))
    assert "Merging" in terminal.getvalue()
