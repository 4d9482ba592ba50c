import pytest

from mistakebound import prove, run_sweep


@pytest.fixture(scope="session")
def winnows(tmp_path_factory):
    folder, sizes = tmp_path_factory.mktemp("winnows"), {"n": "2..3", "k": 1, "jobs": 1}
    run_sweep("winnow1", **sizes, out=folder / "one")
    varied = {"params": {"theta": "n/2"}, "vary": {"alpha": [1.5, 3]}, "bound": "alpha*n - 1"}
    run_sweep("winnow2", **sizes, **varied, out=folder / "two")
    return folder / "one", folder / "two"


@pytest.fixture(scope="session")
def proved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proved")
    prove("perceptron", "disjunction", bound="(n+1)*(4*k+1)", out=folder)
    return folder
