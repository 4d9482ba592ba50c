import json
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from mistakebound.cli import main

SEEDED = {"deadline": None, "derandomize": True, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=40, **SEEDED)
settings.register_profile("thorough", max_examples=1000, **SEEDED)


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="run slow tests and more examples")


def pytest_configure(config):
    settings.load_profile("thorough" if config.getoption("--thorough") else "quick")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--thorough"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("thorough")])
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, cause):
        """Whether this was bad input, reported in one line that names the cause."""
        return (self.status, self.out, self.err.count("\n")) == (2, "", 1) and cause in self.err


@pytest.fixture
def cli(capfd):
    """Run the command line in this process: cli("search", "gauss", "-n", 3, "-k", 1)."""

    def run(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return Run(status, *capfd.readouterr())

    return run
