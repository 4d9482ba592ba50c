"""A sweep with two jobs beside the same sweep with one, as whole commands, start-up included.

It needs two idle cores.
"""

import subprocess
import sys
import tempfile
import time

from _measuring import figure, say

CELLS = 16
SWEEP = f"sweep cover -n 1024..{1024 + CELLS - 1} -k 4 -t 32"


def wall_seconds(arguments: str, jobs: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "mistakebound", *arguments.split(), "--out", folder]
        start = time.monotonic()
        subprocess.run([*command, "--jobs", str(jobs)], check=True, capture_output=True)
        return time.monotonic() - start


def run() -> None:
    wall_seconds("sweep cover -n 64 -k 2 -t 4", 1)  # fills numba's cache
    one, two = (wall_seconds(SWEEP, jobs) for jobs in (1, 2))
    say(
        f"In wall time, on {CELLS} cells of {figure(one / CELLS)} s each, two jobs are "
        f"{figure(one / two)} times as fast as one."
    )
