"""Takes a program through `measure`, `loopsplit-report --run` and `use`."""
import json
import shutil
import subprocess
from pathlib import Path
from typing import Any


def run_report(plugin: Path, folder: Path, *command: str | Path, within: Path | None = None) -> Any:
    done = subprocess.run([plugin.resolve().with_name("loopsplit-report"), folder, "--json", "--run", "--", *command],
                          cwd=within, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


def measuring(folder: Path) -> str:
    shutil.rmtree(folder, ignore_errors=True)
    return f"-fplugin-arg-loopsplit-measure={folder}"


def using(folder: Path) -> str:
    return f"-fplugin-arg-loopsplit-use={folder}"


def kernel_gain(report: Any) -> float:
    """Of all nests together, or zero if one is too short to time."""
    rows = {tuple(row["nests"]): row for row in report["rows"] if row["calls"]}.values()
    if not rows or not all(row["measured_gain"] for row in rows):
        return 0
    return float(sum(row["share"] for row in rows) / sum(row["share"] / row["measured_gain"] for row in rows))
