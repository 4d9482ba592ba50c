"""Run every benchmark, or the named ones: `python benchmarks [NAME ...]`."""

import os
import platform
import sys
from importlib import import_module
from pathlib import Path

NAMES = sorted(file.stem for file in Path(__file__).parent.glob("[a-z]*.py"))

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(NAMES):
        sys.exit(f"unknown benchmark {min(unknown)}: choose from {', '.join(NAMES)}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for name in sys.argv[1:] or NAMES:
        print(f"\n== {name} ==", flush=True)
        import_module(name).run()
