"""Runs the storm-run that STORM_RUN names."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("STORM_RUN", ROOT / "build/storm-run")).resolve()


def output_of(*arguments: str) -> str:
    return subprocess.run([PROGRAM, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout


def operator_types() -> list[str]:
    rows = [line.split() for line in output_of("operators").splitlines()]
    return [row[0] for row in rows if row and row[1] in ("spout", "bolt", "sink")]
