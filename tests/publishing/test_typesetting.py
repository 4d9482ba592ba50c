"""Users' names stay text in every format of `cite`, and its LaTeX compiles and fits the page."""

import csv
import re
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from mistakebound import cite, run_sweep, verify, worst_case
from mistakebound.publishing.paper.citation import Code
from mistakebound.publishing.paper.formats import to_markdown

ROOT = Path(__file__).parents[2]
AWKWARD = r"=a_b % & # \ { é ő Ł ~ ^ $ 中"


@pytest.fixture
def awkward(tmp_path):
    """A certificate in which the learner, the class and the target all have awkward names."""
    learner, concepts = tmp_path / f"{AWKWARD}.py", tmp_path / f"{AWKWARD}}}}}.py"
    shutil.copy(ROOT / "examples/elimination.py", learner)
    concepts.write_text(f"CLASS = {{{AWKWARD!r}: lambda x: 0}}", "utf-8")
    worst_case(
        f"{learner}:Elimination", f"{concepts}:CLASS", n=2, jobs=1, out=tmp_path / "awkward.json"
    )
    return tmp_path / "awkward.json", f"{learner}:Elimination"


@pytest.mark.thorough
def test_names_stay_text_in_a_spreadsheet(awkward):
    file, learner = awkward
    [record] = csv.DictReader(cite(file, format="csv", learner=learner).splitlines())
    assert record["target"] == f"'{AWKWARD}"
    assert record["learner"].startswith("'=")
    assert record["class"].startswith("'=")


@pytest.mark.parametrize("name", [AWKWARD, "*a* _b_ [c](d) <b> &amp; `e` ``"])
def test_names_stay_text_in_markdown(name):
    [inline] = MarkdownIt().parseInline(to_markdown((name, " ", Code(name))))
    parts = [(token.type, token.content) for token in inline.children]
    assert parts == [("text", f"{name} "), ("code_inline", name)]


@pytest.mark.thorough
def test_latex_and_bibtex_compile_and_print_awkward_names(
    tmp_path, compile_paper, awkward, winnows, proved
):
    def without_spaces(*paths, **options):
        text = compile_paper(*paths, **options)
        log = (tmp_path / "paper.log").read_text(errors="replace")
        assert all(float(points) < 10 for points in re.findall(r"Overfull .hbox \(([\d.]+)", log))
        return "".join(text.split())

    claims, long = tmp_path / "claims", tmp_path / "long"
    verify("bgm-halving", "erratum-bgm-k-log-n", "blum-cor-3.4", out=claims)
    run_sweep("halving", "threshold", n="1..40", jobs=1, out=long)
    paths = awkward[0], ROOT / "tests/data/stored-sweep", claims, long, *winnows, proved
    body, _, references = without_spaces(*paths, learner=awkward[1]).partition("References")
    for part in (body, references):
        assert part.count("=a_b%&#\\{") >= 3
        assert "~^$[U+4E2D]" in part
    assert "(Continued.)" in body
    names = [f"{AWKWARD} {word}" for word in ("the first", "the second")]
    assert "(Continued.)" in without_spaces(*winnows, x="n", names=names)  # it is too wide
