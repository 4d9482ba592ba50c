import subprocess
import sys

import pytest

HEAD = "from mistakebound.runtime.compiled import compiled\n"


@pytest.mark.thorough
def test_cached_code_is_renewed_when_a_function_that_it_calls_changes(tmp_path):
    caller = "from inner import value\n@compiled\ndef outer(): return value()\n"
    (tmp_path / "outer.py").write_text(HEAD + caller)
    command = [sys.executable, "-c", "import outer; print(outer.outer())"]
    for value in (1, 22):
        (tmp_path / "inner.py").write_text(f"{HEAD}@compiled\ndef value(): return {value}\n")
        assert subprocess.check_output(command, cwd=tmp_path, text=True) == f"{value}\n"
        assert list(tmp_path.rglob("outer.*.nbi"))
