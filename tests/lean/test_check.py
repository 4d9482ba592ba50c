"""`make lean` fails on a gap, an axiom or a false bound, and no output claims more."""

import runpy
import shutil
from pathlib import Path

import pytest

from mistakebound_specs.checker import theorems

ROOT = Path(__file__).parents[2]
SCRIPT = runpy.run_path(str(ROOT / "proofs_notes" / "lean" / "check.py"))
check, lake = SCRIPT["check"], SCRIPT["lake"]


def test_the_product_lists_exactly_the_statements():
    assert SCRIPT["stated"](SCRIPT["HERE"]) == set(theorems.IN_LEAN)


@pytest.fixture
def checking(project, tmp_path):
    """Check a project with the one statement 1 + 1 = 2 and the given proof file."""

    def run(proof, imports="Arguments"):
        shutil.copy(project / "lakefile.toml", tmp_path)
        (tmp_path / "Statements.lean").write_text("")
        (tmp_path / "Arguments.lean").write_text(
            "import Statements\ndef Statement.one_and_one : Prop := 1 + 1 = 2\n"
        )
        (tmp_path / "Proofs").mkdir()
        (tmp_path / "Proofs" / "Sum.lean").write_text(f"import {imports}\n{proof}\n", "utf-8")
        check(tmp_path, ["one-and-one"])

    return run


HEAD = "theorem Proof.one_and_one : Statement.one_and_one := "


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("proof", "complaint"),
    [
        (HEAD + "sorry", "sorry"),
        (f"set_option warningAsError false in\n{HEAD}sorry", "rests on sorryAx"),
        (f"axiom free : False\n{HEAD}free.elim", "rests on free"),
        (HEAD + "by unfold Statement.one_and_one; native_decide", "rests on .*native_decide"),
        ("theorem Proof.one_and_one : True := trivial", "mismatch"),
        ("", "Unknown"),
    ],
)
def test_a_proof_with_a_gap_is_refused(checking, proof, complaint):
    with pytest.raises(SystemExit, match=complaint):
        checking(proof)


@pytest.mark.thorough
def test_a_proof_file_cannot_bring_its_own_statement(checking):
    with pytest.raises(SystemExit, match=r"already contains 'Statement\.one_and_one'"):
        checking(f"def Statement.one_and_one : Prop := True\n{HEAD}trivial", imports="Statements")


@pytest.mark.thorough
def test_a_whole_proof_is_accepted(checking, tmp_path):
    checking(HEAD + "rfl")
    assert SCRIPT["axioms"](tmp_path, ["one-and-one"]) == {"one-and-one": set()}


def test_an_id_without_a_statement_is_refused():
    with pytest.raises(SystemExit, match="disagree on theorem-2-2"):
        check(SCRIPT["HERE"], [*theorems.IN_LEAN, "theorem-2-2"])


# Each change makes the statement false, so no other proof could be found for it.
CHANGES = [
    ("Halving", "(V.length / count f V).log2", "(V.length / (2 * count f V)).log2"),
    ("Halving", "(V.length / least).log2", "((V.length / least).log2 - 1)"),
    (
        "Cover",
        "k * ceilDiv n t + ceilLog2 (choose t k)",
        "k * ceilDiv n t + ceilLog2 (choose t k) - 1",
    ),
    ("Cover", ":= k * ceilDiv n t +", ":= k * (n / t) +"),
    ("Cover", "∀ f ∈ PAR n k, ∀ xs,\n    ∃ Nₛ", "∀ f ∈ PAR n (k + 1), ∀ xs,\n    ∃ Nₛ"),
    ("Pairs", ".length ^ 2).log2", ".length ^ 1).log2"),
    ("Pairs", "(n + 1) ^ (2 * ceilDiv k 2)", "(n + 0) ^ (2 * ceilDiv k 2)"),
    ("Rank", "(n - rank seen)", "(n - rank seen - 1)"),
    ("Dimensions", "→ 2 ^ d ≤ V.length", "→ 3 ^ d ≤ V.length"),
    ("Dimensions", "V xs < depths h domain V", "V xs + 1 < depths h domain V"),
    ("WrongLabels", "volume V q < 2 ^ q", "volume V q ≤ 2 ^ q"),
    ("WrongLabels", "(1 + a + b) / 2", "(1 + a + b) / 3"),
    ("Potentials", "≤ log (sum w / w j) + ψ b", "≤ log (sum w / (2 * w j)) + ψ b"),
    ("Potentials", "          ℝ.of o.loss ≤", "          ℝ.of (o.loss / 2) ≤"),
    ("Rules", "o.loss + left ≤ cap", "o.loss + left ≤ cap + 1"),
    ("StateGraphs", "P.loss s x y + left ≤ cap", "P.loss s x y + left ≤ cap + 1"),
]


@pytest.mark.thorough
@pytest.mark.parametrize(("proofs", "old", "new"), CHANGES)
def test_a_changed_constant_breaks_the_proof(project, tmp_path, proofs, old, new):
    copy = shutil.copytree(project, tmp_path / "lean", ignore=shutil.ignore_patterns(".lake"))
    texts = {file: file.read_text("utf-8") for file in copy.glob("*.lean")}
    assert sum(text.count(old) for text in texts.values()) == 1
    for file, text in texts.items():
        file.write_text(text.replace(old, new), "utf-8")
    with pytest.raises(SystemExit, match=rf"error: Proofs/{proofs}\.lean"):
        lake(copy, "build", f"Proofs.{proofs}")
