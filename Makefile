PYTHON ?= python3
BIN := .venv/bin

.PHONY: verify test thorough lint lean notes benchmark mutate

verify: .venv/has-core
	$(BIN)/mistakebound verify

test: .venv/has-test
	$(BIN)/pytest -n 2

thorough: .venv/has-test
	$(BIN)/pytest -n 2 --thorough

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lean: .venv/has-test
	$(BIN)/python proofs_notes/lean/check.py
	$(BIN)/pytest -n 2 tests/lean

notes: .venv/has-plot
	$(BIN)/python proofs_notes/atlas.py
	$(BIN)/python proofs_notes/rebuild.py

benchmark: .venv/has-core
	$(BIN)/python benchmarks

mutate: .venv/has-mutation
	tests/mutation.sh $(if $(MUTANTS),'$(MUTANTS)')

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# One stamp for each set of dependencies: the core alone, or an extra of pyproject.toml.
.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -e ".$(if $(filter core,$*),,[$*])"
	touch $@
