import re
import runpy
from pathlib import Path

import pytest

NOTES = Path(__file__).parents[2] / "proofs_notes"
PAGES = sorted(NOTES.glob("*.md"))
rebuilt = runpy.run_path(str(NOTES / "rebuild.py"))["rebuilt"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_generated_tables_are_current(page):
    text = page.read_text("utf-8")
    assert rebuilt(text) == text, "run: python proofs_notes/rebuild.py"


def test_a_stale_table_is_replaced():
    stale = (
        "before\n<!-- table: cover-sizes 7,2,7 -->\n| 7 | 2 | 7 | 7 | 6 | 6 |\n<!-- end -->\nafter"
    )
    assert rebuilt(stale).endswith("| 7 | 2 | 7 | 7 | 6 | 5 |\n\n<!-- end -->\nafter")


def test_links_between_notes_lead_somewhere():
    for page in PAGES:
        for name, heading in re.findall(
            r"\]\(([\w.-]+\.md)(?:#([\w-]+))?\)", page.read_text("utf-8")
        ):
            target = (NOTES / name).read_text("utf-8")
            assert not heading or f"\n## {heading}\n" in target, (page.name, name, heading)
