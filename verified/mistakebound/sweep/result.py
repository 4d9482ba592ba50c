"""What a sweep found."""

from dataclasses import dataclass
from pathlib import Path

from mistakebound.results.result import Outcome, Result
from mistakebound.results.text import Report
from mistakebound.sweep.cell import Cell, Options
from mistakebound.sweep.points import SIZES, Point, value_at
from mistakebound.sweep.wording import class_size_of, is_one_run, least_refuting, remarks_of
from mistakebound_specs.fields import Json, number_to_json


@dataclass(frozen=True, repr=False)
class SweepResult(Report):
    folder: Path
    learner: str
    concept_class: str
    fixed: Point  # the params that are the same in every cell, and the tie rule
    options: Options
    cells: tuple[Cell, ...]
    set_aside: int = 0  # certificates of an earlier sweep that are no part of this one

    def __str__(self) -> str:
        from mistakebound.sweep.report import describe_sweep

        return describe_sweep(self)

    @property
    def tie(self) -> int | str | None:
        return self.fixed.get("tie")

    @property
    def params(self) -> Json:
        return {name: value for name, value in self.fixed.items() if name != "tie"}

    @property
    def results(self) -> list[Result]:
        return [cell.result for cell in self.cells if cell.result is not None]

    @property
    def least_refuted(self) -> Cell | None:
        """The cell of least n, then k and so on, that refutes the bound."""
        least = least_refuting(self.cells)
        return None if least is None else least[0]

    @property
    def outcome(self) -> Outcome:
        """The worst over the cells, by the rule of a single search. A failed cell is undecided."""
        cells = [cell for cell in self.cells if not cell.is_skipped]
        outcomes = {cell.result.outcome if cell.result else "undecided" for cell in cells}
        if "failed" in outcomes:
            return "failed"
        return "undecided" if "undecided" in outcomes else "passed"

    def to_json(self) -> Json:
        least = self.least_refuted
        return {
            "learner": self.learner,
            "class": self.concept_class,
            "tie": self.tie,
            "params": self.params,
            "options": vars(self.options),
            "set_aside": self.set_aside,
            "remarks": remarks_of(self.results),
            "least_refuted": least and least.values,
            "cells": [_cell_to_json(cell) for cell in self.cells],
        }


def _cell_to_json(cell: Cell) -> Json:
    numbers, result = {"lower": cell.lower, "upper": cell.upper, "bound": cell.bound}, cell.result
    return {
        **{name: value_at(cell.values, name) for name in SIZES},
        "params": {name: value for name, value in cell.values.items() if name not in SIZES},
        **(class_size_of(result) if result else {}),
        "status": cell.status,
        "file": cell.file,
        **{name: None if each is None else number_to_json(each) for name, each in numbers.items()},
        "expected": result and result.problem.learner.gives_chances,
        "one_run": result and is_one_run(result),
        "grade": cell.grade,
        "verdict": cell.verdict,
        "assumptions": cell.assumptions,
        "reason": cell.reason,
        "reused": cell.reused,
    }
