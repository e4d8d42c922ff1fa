"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path):
    program = "\n".join(blocks(page, "python"))
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_the_readme_shows_real_output(run):
    shown = blocks(ROOT / "README.md", "text")[0]
    rows = [re.split(r"\s{2,}", line)[:3] for line in shown.splitlines()]
    printed = run("cluster", "--example").stdout
    assert rows == [re.split(r"\s{2,}", line)[:3] for line in printed.splitlines()]


def test_links_lead_to_files_and_every_page_is_listed():
    targets = {
        page: {page.parent / link for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())}
        for page in PAGES
    }
    assert [link for links in targets.values() for link in links if not link.exists()] == []
    assert set(PAGES[1:]) <= targets[PAGES[0]]
