#!/usr/bin/env bash
# Mutation testing of what must be trusted: specs/ and the proof kernel. Run it with `make mutate`,
# or on some modules with `make mutate MUTANTS='mistakebound_specs.checker.*'`.
# mutmut wants the packages at the top of the project, so it works on a copy in mutants/.
set -euo pipefail
cd "$(dirname "$0")/.."
mutmut=$PWD/.venv/bin/mutmut

rm -rf mutants
mkdir mutants
cp -rp specs/mistakebound_specs verified/mistakebound tests examples mutants
cd mutants
cat > pyproject.toml <<'TOML'
[tool.pytest.ini_options]
addopts = "--import-mode=importlib --hypothesis-profile=mutation"
markers = ["thorough"]

[tool.mutmut]
source_paths = ["mistakebound_specs", "mistakebound"]
only_mutate = ["mistakebound_specs/*", "mistakebound/proofs/kernel/*"]
also_copy = ["examples"]
# These mostly reword a message, or put None where it crashes at once.
disable_mutation_types = ["string", "argument.removal", "assignment"]
timeout_multiplier = 3.0
use_git_change_detection = false
timeout_constant = 3.0
# A mutant that survives runs every test that reaches it, so these are the quick, direct ones.
pytest_add_cli_args_test_selection = [
    "tests/specs",
    "tests/proofs/test_kernel.py",
    "tests/programs/test_states.py",
    "tests/rules/test_formulas.py",
    "tests/classes/test_optimal.py",
    "tests/separation/test_tree.py",
    # The first two run in other processes, which a mutant does not reach. The others are slow.
    "-k", "not (nothing_installed or shed_its_condition or independent_values or two_experts)",
]
TOML
"$mutmut" run "$@"
"$mutmut" results
