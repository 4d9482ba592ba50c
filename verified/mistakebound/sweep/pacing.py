"""Progress that stays silent for quick jobs, and calm for long ones."""

import time

from mistakebound.limits import Progress

_SECONDS_BETWEEN_REPORTS = 1.0


def now_and_then(progress: Progress) -> Progress:
    last = time.monotonic()

    def sometimes(message: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_REPORTS:
            progress(message)
            last = time.monotonic()

    return sometimes
