"""The examples in the manual and the README run."""

import re
import subprocess
import sys
from pathlib import Path

import backtrail as bt
import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "page", ["docs/python.md", "docs/optimising.md", "docs/studies.md", "docs/campaigns.md", "README.md"]
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_everything_public_has_a_docstring():
    modules = [bt, bt.colouring, bt.cover, bt.paths, bt.queens, bt.sat, bt.sudoku]
    things = [thing for module in modules for name, thing in vars(module).items() if not name.startswith("_")]
    things += [thing for owner in (bt.Model, bt.Problem) for name, thing in vars(owner).items() if name[0] != "_"]
    ours = [thing for thing in things if callable(thing) and getattr(thing, "__module__", "").startswith("backtrail")]
    assert len(ours) > 80
    assert [
        thing.__name__ for thing in ours if not thing.__doc__ and thing.__name__ not in dir(bt._search) + dir(bt._graph)
    ] == []


def test_the_command_is_installed(tmp_path):
    command = Path(sys.executable).with_name("backtrail")
    assert subprocess.run([command, "queens", "8"], capture_output=True, text=True).stdout == "92\n"
    assert subprocess.run([command, "queens", "3", "--first"], capture_output=True).returncode == 1
    subprocess.run([command, "minizinc", "install", "--dir", tmp_path], check=True)
    assert str(command) in (tmp_path / "backtrail.msc").read_text()
