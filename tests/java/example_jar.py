"""Builds the classes in example/, which are written as Storm's users write theirs."""

import functools
import os
import random
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAM = Path(os.environ.get("STORM_RUN", HERE.parents[1] / "build/storm-run")).resolve()
STORM_JARS = PROGRAM.parent / "adapter/lib/*"


@functools.cache
def example_jar() -> Path:
    classes, jar = PROGRAM.parent / "example-classes", PROGRAM.parent / "example.jar"
    sources = sorted(HERE.glob("example/*.java"))
    if not jar.exists() or any(source.stat().st_mtime > jar.stat().st_mtime for source in sources):
        subprocess.run(["javac", "-proc:none", "-cp", STORM_JARS, "-d", classes, *sources], check=True)
        subprocess.run(["jar", "--create", "--file", jar, "-C", classes, "."], check=True)
    return jar


def sentences(count: int) -> list[str]:
    rng = random.Random(1)
    return [" ".join(f"w{int(rng.paretovariate(0.7))}" for _ in range(5)) for _ in range(count)]


def shop_topology(folder: Path) -> dict[str, object]:
    """example.Shop, with spouts that end."""
    spouts = [{"id": spout, "options": {"until-idle": "200ms"}} for spout in ("lines", "clicks", "sales")]
    config = {"example.folder": str(folder)}
    return {"config": config, "topologySource": {"className": "example.Shop"}, "spouts": spouts}


def shop_results(folder: Path) -> tuple[list[str], list[str], list[str]]:
    """Its counts, its last ranking and its joined rows, so far."""
    counts, tops, joined = (
        (folder / name).read_text().splitlines() if (folder / name).exists() else []
        for name in ("counts", "tops", "joined")
    )
    return sorted(counts), tops[-1:], sorted(joined)
