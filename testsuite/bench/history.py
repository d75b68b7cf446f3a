"""Keeps each loop's speed-up over GCC, so that a later run can be compared with it loop by loop."""
import json
from pathlib import Path

LEAST_SHARE = 0.8  # One kernel's ratio moves by up to a fifth from run to run.
SHOWN_SHARE = 0.9


class History:
    def __init__(self, flags: str, earlier: Path | None) -> None:
        self.flags = flags
        self.ratios: dict[str, float] = {}
        self.earlier: dict[str, float] = {}
        if not earlier:
            return
        try:
            saved = json.loads(earlier.read_bytes())
            self.earlier = {name: float(ratio) for name, ratio in saved["ratios"].items()}
            if saved["flags"].split() != flags.split():
                raise SystemExit(f"{earlier} was measured with --flags='{saved['flags']}'")
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as problem:
            raise SystemExit(f"{earlier} is no file that --save wrote: {problem}") from None

    def has_lost(self, name: str, ratio: float) -> bool:
        return ratio < LEAST_SHARE * self.earlier.get(name, 0)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps({"flags": self.flags, "ratios": self.ratios}, indent=1) + "\n")

    def moved(self) -> list[tuple[str, float, float]]:
        """The loops of both runs that gained or lost a tenth, the worst first."""
        pairs = [(name, self.earlier[name], now) for name, now in self.ratios.items() if self.earlier.get(name)]
        return sorted((pair for pair in pairs if not SHOWN_SHARE <= pair[2] / pair[1] <= 1 / SHOWN_SHARE),
                      key=lambda pair: pair[2] / pair[1])

    def losses(self) -> list[str]:
        return [name for name, ratio in self.ratios.items() if self.has_lost(name, ratio)]
