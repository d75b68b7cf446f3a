"""Measures the constants of the cost model that stand for times."""
import re
from pathlib import Path

from measure import build, run

HERE = Path(__file__).parent


def in_source(name: str) -> str:
    folders = [HERE.parents[1] / folder for folder in ("analysis", "transforms")]
    texts = (path.read_text() for folder in folders for path in sorted(folder.rglob("*.[ch]")))
    return next(found[1] for text in texts if (found := re.search(rf"\b{name} = ([\d.]+)", text)))


def times(gcc: list[str], folder: Path) -> dict[str, float]:
    lines = run(build(gcc, HERE / "constants.c", folder / "constants").binary).splitlines()
    return {name: float(value) for name, value in map(str.split, lines)}
