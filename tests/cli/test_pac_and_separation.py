import pytest

from mistakebound.pac import sizes
from mistakebound.separation import run
from mistakebound.separation.learners import ForwardLearner

MINE = """
class Chatty:
    def __init__(self, n, loud=True):
        self.kept, self.loud = [1] * n, loud

    def predict(self, x):
        return int(any(a and b for a, b in zip(self.kept, x)))

    def update(self, x, y):
        if self.loud:
            print("updating")
        if not y:
            self.kept = [a and not b for a, b in zip(self.kept, x)]


class Raises(Chatty):
    def update(self, x, y):
        raise KeyError("lost")


class Junk(Chatty):
    def predict(self, x):
        return "yes"


def doubling(seed, k):
    return seed << k | seed


def text(seed, k):
    return "01" * k


def broken(seed, k):
    return 1 // 0
"""
DISJUNCTION = ("--class", "disjunction", "-n", 6, "-k", 2, "--distribution", "skewed")
SMALL = ("-k", 12, "--rounds", 100)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MINE)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def few_draws(monkeypatch):
    monkeypatch.setattr(run, "_REDUCTION_TRIALS", 150)
    monkeypatch.setattr(run, "HALVING_KS", range(4, 7))


def stopped(result, cause):
    """Bad input that came to light after some progress was shown."""
    last = result.err.splitlines()[-1]
    return (result.status, result.out) == (2, "") and last.startswith("error:") and cause in last


def test_pac_runs_four_learners_on_three_distributions(cli):
    result = cli("pac", "-n", 6, "-k", 2, "--trials", 2, "--json")
    rows = result.json["rows"]
    assert (result.status, result.json["grade"], len(rows)) == (3, "tested", 18)
    assert {row["learner"] for row in rows} == {"klivans-servedio", "spielman", "cover", "mitm"}
    assert all(row["mean_samples"] <= row["sample_size"] for row in rows)
    assert all(row["exact_errors"] == 2 for row in rows)


def test_pac_depends_on_its_seed_alone(cli):
    def errors(seed):
        options = ("--conversion", "angluin", "--trials", 10, "--seed", seed, "--json")
        return cli("pac", "winnow2", *DISJUNCTION, *options).json["rows"][0]["errors"]

    assert errors(1) == errors(1) != errors(2)


def test_pac_fails_on_a_tenth_of_the_samples(cli, monkeypatch):
    assert cli("pac", "spielman").status == 0
    full = sizes.spielman
    monkeypatch.setattr(sizes, "spielman", lambda *arguments: full(*arguments) // 10)
    result = cli("pac", "spielman")
    assert (result.status, result.out.count("]  above delta")) == (1, 3)


def test_pac_converts_a_users_learner_that_prints(cli):
    options = ("--bound", "n", "--conversion", "angluin", "--json")
    result = cli("pac", "mine.py:Chatty", *DISJUNCTION, *options)
    assert (result.status, result.json["rows"][0]["bound"]) == (0, 6)
    assert result.json["assumptions"]


def test_pac_reports_a_false_bound(cli):
    result = cli("pac", "elimination", *DISJUNCTION, "--bound", 1, "--trials", 5)
    assert result.status == 1
    assert "bound exceeded" in result.out


def test_pac_runs_over_points(cli):
    result = cli("pac", "halving", "--class", "interval", "-n", 8, "--trials", 2, "--json")
    assert {row["distribution"] for row in result.json["rows"]} == {"uniform", "skewed"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("pac", "--epsilon", 0), "epsilon must be"),
        (("pac", "--delta", "nan"), "delta must be"),
        (("pac", "--epsilon", 1e-12), "the limit"),
        (("pac", "--trials", 0), "trials must be"),
        (("pac", "spielmann"), "did you mean spielman"),
        (("pac", "--distribution", "skew"), "did you mean skewed"),
        (("pac", "--class", "disjunction"), "parity only"),
        (("pac", "spielman", "--bound", 3), "for an online learner"),
        (("pac", "winnow2", "--bound", "0-1"), "negative"),
        (("pac", "mine.py:Chatty", *DISJUNCTION), "give --bound"),
        (("pac", "halving", "--class", "interval", "--distribution", "sparse"), "over points"),
        (("separation", "-k", 3), "at least 4"),
        (("separation", "-k", 10**6), "at most 512"),
        (("separation", "cover"), "cannot run on Blum's class"),
        (("separation", "--param", "a=1"), "name one"),
        (("separation", "--generator", "shaky"), "did you mean shake"),
        (("separation", "--generator", "mine.py:text"), "must return an int"),
        (("separation", "--generator", "mine.py:broken"), "ZeroDivisionError"),
    ],
)
def test_bad_input_is_refused(cli, arguments, cause):
    assert cli(*arguments).refused(cause)


@pytest.mark.parametrize(("name", "cause"), [("Raises", "KeyError"), ("Junk", "yes")])
def test_a_faulty_learner_gets_a_one_line_error(cli, name, cause):
    assert stopped(cli("pac", f"mine.py:{name}", *DISJUNCTION, "--bound", 6, "--json"), cause)
    assert stopped(cli("separation", f"mine.py:{name}", *SMALL, "--json"), cause)


def test_separation_shows_both_sides(cli, few_draws):
    result = cli("separation", "mine.py:Chatty", *SMALL, "--json")
    found = result.json
    *reverse, forward = found["online"]
    low, high = found["coin_range"]
    assert (result.status, found["hardness"]["grade"], (low, high)) == (0, "conditional", (37, 63))
    assert all(row["reached"] for row in found["pac"])
    assert [low <= row["mistakes"] <= high for row in reverse] == [True] * 4
    assert (forward["order"], forward["mistakes"]) == ("forward", 1)
    assert [row["calls"] for row in found["halving"]] == [k * 2**k for k in (4, 5, 6)]
    detected = {
        r["generator"]: [a["detected"] for a in r["advantages"]] for r in found["reductions"]
    }
    assert detected == {"leaky": [True, True], "shake": [False, False]}


def test_separation_takes_a_users_generator(cli, few_draws):
    result = cli("separation", *SMALL, "--generator", "mine.py:doubling")
    assert result.status == 0
    assert "with the generator doubling (yours)" in result.out
    assert "better than a coin" in result.out


def test_separation_fails_if_a_bound_is_broken(cli, few_draws, monkeypatch):
    monkeypatch.setattr(ForwardLearner, "update", lambda *arguments: None)
    result = cli("separation", *SMALL, "--generator", "leaky")
    assert result.status == 1
    assert "ABOVE its bound of 1" in result.out


@pytest.mark.thorough
@pytest.mark.parametrize("command", ["pac", "separation"])
def test_the_defaults_pass(cli, command):
    assert cli(command, "--json").json["outcome"] == "passed"
