"""Prints the benchmarks as Markdown tables. Times are nanoseconds; ratios above 1 favour the plugin."""
import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Callable

import cost_constants
import measured
import profiles
import programs
from chart import chart, scatter
from history import History
from measure import Build, build, time_all, time_points, without_division, without_pragmas

HERE = Path(__file__).parent
KERNELS = sorted([*HERE.glob("kernels/*.c"), *HERE.glob("field/*.c*")])
LEAST_VS_AUTOMATIC = 0.85  # The same code at two addresses has differed by 0.15.
RETRIES = 7
SHORTEST_COMPARED_CALL = 1000
LARGEST_ERROR = 2
DIVISORS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 24, 30, 32, 48, 64, 100, 256, 500, 999, 1000, 2000]


def row(*cells: object) -> None:
    print("| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True)


def table(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    row("---", *["--:"] * (len(columns) - 1))


class Bench:
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args, self.folder = args, folder
        self.history = History(args.flags, args.against)
        self.plugin = [f"-fplugin={args.plugin.resolve()}", "-fplugin-arg-loopsplit-quiet"]
        self.flags = [*args.flags.split(), "-ffp-contract=off", "-fno-math-errno", "-w"]
        self.gcc = [args.gcc, *self.flags]

    def builds(self, source: Path, *flags: str, **others: list[str]) -> dict[str, Build]:
        commands = {"gcc": self.gcc, "plugin": [*self.gcc, *self.plugin], **others}
        return {name: build([*command, *flags], source, self.folder / f"{source.stem}.{name}")
                for name, command in commands.items()}

    def settled(self, name: str, trial: Callable[[], dict[str, int]]) -> dict[str, int]:
        """Notes the loop's speed-up. One that seems to have lost since the earlier run gets further trials."""
        ns = trial()
        for _ in range(RETRIES):
            if self.history.has_lost(name, ns["gcc"] / ns["plugin"]):
                ns = {build: min(time, ns[build]) for build, time in trial().items()}
        self.history.ratios[name] = ns["gcc"] / ns["plugin"]
        return ns

    def time(self, name: str, builds: dict[str, Build], *arguments: str) -> dict[str, int]:
        return self.settled(" ".join([name, *arguments]), lambda: time_all(builds, *arguments))

    def compare(self, title: str, sources: list[Path]) -> None:
        table(title, "Kernel", "GCC", "Clang", "By hand", "Limit", "Plugin", "vs GCC", "vs hand", "vs limit", "Added bytes",
              "Compile time")
        columns: dict[str, list[float]] = {name: [] for name in ("gcc", "hand", "limit", "bytes", "time")}
        for source in sources:
            text = source.read_text()
            others = {"hand": [*self.gcc, "-O3", "-DBY_HAND"]} if "BY_HAND" in text else {}
            if shutil.which(self.args.clang) and "-fopenmp" not in text:
                others["clang"] = [self.args.clang, *self.flags, "-Dnoipa=noinline"]
            builds = self.builds(source, **others)
            if "// limit:" in text:
                builds["limit"] = build([*self.gcc, "-O3", f"-I{source.parent}"], without_division(source, self.folder),
                                        self.folder / f"{source.stem}.limit")
            ns = self.time(source.stem, builds)
            cells = {peer: ns[peer] / ns["plugin"] for peer in columns if peer in ns}
            cells |= {"bytes": builds["plugin"].text_bytes - builds["gcc"].text_bytes,
                      "time": builds["plugin"].seconds / builds["gcc"].seconds}
            for name, cell in cells.items():
                columns[name].append(cell)
            row(source.stem, *(ns.get(name, "") for name in ("gcc", "clang", "hand", "limit", "plugin")),
                *(cells.get(name, "") for name in columns))
        row("**mean**", *[""] * 5, *("" if not cells else round(mean(cells)) if name == "bytes" else geometric_mean(cells)
                                     for name, cells in columns.items()))

    def kernels(self) -> None:
        self.compare("Core kernels", sorted(HERE.glob("kernels/*.c")))

    def field(self) -> None:
        self.compare("Field kernels", sorted(HERE.glob("field/*.c*")))

    def fresh(self) -> None:
        self.compare("Fresh loops", sorted(HERE.glob("fresh/*.c*")))

    def automatic(self) -> None:
        """Fails if a pragma is slower than automatic mode by more than the noise, and further trials do not close the gap."""
        table("Pragmas against automatic mode", "Kernel", "Automatic", "Pragma", "vs automatic")
        plugin = [*self.gcc, *self.plugin]
        ratios = {}
        for source in KERNELS:
            builds = {"plugin": build(plugin, source, self.folder / "plugin"),
                      "auto": build([*plugin, "-fplugin-arg-loopsplit-auto", f"-I{source.parent}"],
                                    without_pragmas(source, self.folder), self.folder / "auto")}
            ns = time_all(builds)
            for _ in range(RETRIES):
                if ns["auto"] < LEAST_VS_AUTOMATIC * ns["plugin"]:
                    builds = dict(reversed(builds.items()))
                    ns = {name: min(time, ns[name]) for name, time in time_all(builds).items()}
            ratios[source.stem] = ns["auto"] / ns["plugin"]
            row(source.stem, ns["auto"], ns["plugin"], ratios[source.stem])
        row("**mean**", "", "", geometric_mean(ratios.values()))
        row("**least**", "", "", min(ratios.values()))
        if slower := [name for name, ratio in ratios.items() if ratio < LEAST_VS_AUTOMATIC]:
            raise SystemExit(f"slower with the pragma: {', '.join(slower)}")

    def groups(self) -> None:
        table("GroupNorm at 64 x 320", "Group", "GCC", "Plugin", "Limit", "vs GCC", "vs limit")
        builds = self.builds(HERE / "group_sizes.c", limit=[*self.gcc, "-DNO_DIVISION"])
        times = {size: self.time("groups", builds, str(size)) for size in range(2, 31)}
        gains = {size: [ns[peer] / ns["plugin"] for peer in ("gcc", "limit")] for size, ns in times.items()}
        for size in (2, 3, 4, 5, 8, 10, 16, 20, 30):
            row(size, *(times[size][name] for name in ("gcc", "plugin", "limit")), *gains[size])
        row("**mean of 2 to 30**", "", "", "", *map(geometric_mean, zip(*gains.values())))

    def sweep(self) -> None:
        builds = self.builds(HERE / "sweep.c", limit=[*self.gcc, "-DNO_DIVISION"])
        names = [f"rows of {length}, {name}" for length in (1000, 5) for name in ("plugin", "limit")]
        table("Sweep: speed-up over GCC", "Divisor", *names)
        series: dict[str, dict[int, float]] = {name: {} for name in names}
        for divisor in DIVISORS:
            for length in (1000, 5):
                ns = self.time("sweep", builds, str(length), str(divisor))
                for name in ("plugin", "limit"):
                    series[f"rows of {length}, {name}"][divisor] = ns["gcc"] / ns[name]
            row(divisor, *(points[divisor] for points in series.values()))
        if self.args.chart:
            self.args.chart.write_text(chart(series))

    def trips(self) -> None:
        shown = [1, 2, 4, 8, 12, 16, 24, 32, 48, 64]
        table("Short calls: speed-up over GCC", "Loop, divisor", *(f"{count} trips" for count in shown), "Least", "At")
        ratios = time_points(self.builds(HERE / "trips.c", "-falign-functions=64", "-fno-strict-aliasing"))
        for loop in dict.fromkeys(point[:2] for point in ratios):
            points = {int(point[2]): ratio for point, ratio in ratios.items() if point[:2] == loop}
            least = min(points, key=points.__getitem__)
            self.history.ratios[" ".join(["trips", *loop])] = geometric_mean(points.values())
            row(", ".join(loop), *(points[count] for count in shown), points[least], least)
        row("**least**", *[""] * len(shown), min(ratios.values()), "")

    def groupnorm(self) -> None:
        table("GroupNorm at 2 x 96 x 96 x 960", "Threads", "GCC", "Plugin", "Limit", "vs GCC")
        builds = self.builds(HERE / "full_groupnorm.c", limit=[*self.gcc, "-DNO_DIVISION"])
        for threads in "12":
            ns = self.time("groupnorm", builds, threads)
            row(threads, ns["gcc"], ns["plugin"], ns["limit"], ns["gcc"] / ns["plugin"])

    def reciprocal(self) -> None:
        table("Data dividends", "Type", "GCC", "libdivide", "Plugin", "vs GCC")
        has_peer = not subprocess.run([self.args.gcc, "-E", "-include", "libdivide.h",
                                      "-xc", "/dev/null"], capture_output=True).returncode
        for word, short in {"uint32_t": "u32", "int32_t": "s32", "uint64_t": "u64", "int64_t": "s64"}.items():
            peer = {"peer": [*self.gcc, f"-DLIBDIVIDE={short}"]} if has_peer else {}
            ns = self.time(word, self.builds(HERE / "reciprocal.c", f"-DWORD={word}", **peer))
            row(word, ns["gcc"], ns.get("peer", ""), ns["plugin"], ns["gcc"] / ns["plugin"])

    def clauses(self) -> None:
        table("Clauses", "Clause", "GCC", "Plugin", "vs GCC")
        for source in sorted(HERE.glob("clauses/*.c")):
            ns = self.time(f"clause {source.stem}", self.builds(source))
            row(source.stem, ns["gcc"], ns["plugin"], ns["gcc"] / ns["plugin"])

    def nests(self, source: Path) -> list[Path]:
        return profiles.profiled_nests([*self.gcc, *self.plugin], source, self.folder)

    def estimates(self) -> None:
        table("Estimates that are off by more than two times", "Kernel", "Estimated", "Measured", "Error")
        points = {}
        for source in KERNELS:
            if estimate := profiles.estimate(self.args.plugin.resolve().with_name("loopsplit-opt"), self.nests(source)):
                if source.stem not in self.history.ratios:
                    self.time(source.stem, self.builds(source))
                points[source.stem] = estimate, self.history.ratios[source.stem]
        errors = {name: estimate / gain for name, (estimate, gain) in points.items()}
        for name in sorted(errors, key=errors.__getitem__):
            if not 1 / LARGEST_ERROR <= errors[name] <= LARGEST_ERROR:
                row(name, *points[name], errors[name])
        row(f"**mean of all {len(errors)}**", "", "", geometric_mean(errors.values()))
        row("**typical factor**", "", "", geometric_mean(max(error, 1 / error) for error in errors.values()))
        if self.args.plot:
            self.args.plot.write_text(scatter(points, LARGEST_ERROR))

    def constants(self) -> None:
        table("Constants of the cost model", "Constant", "In the source", "Measured")
        measured = cost_constants.times(self.gcc, self.folder)
        sizes, divisors = profiles.workloads([nest.read_text() for source in KERNELS for nest in self.nests(source)])
        for name, value in (measured | sizes).items():
            row(f"`{name}`", cost_constants.in_source(name), value)
        bounds = [1, 2, 3, 4, 7, 8, 16, 64, 256, 2**31]
        table("Divisors in the kernels", "Up to", *map(str, bounds[:-1]), "More")
        row("Percent", *(round(100 * sum(count for value, count in divisors.items() if low < value <= high) / divisors.total())
                         for low, high in zip([0, *bounds], bounds)))

    def measuring(self) -> None:
        table("Measured gains", "Kernel", "GCC", "Plugin", "vs GCC", "Measured", "Error", "With `use`", "Added bytes",
              "With `use`")
        plugin, figures = [*self.gcc, *self.plugin], self.folder / "figures"
        errors = []
        for source in KERNELS:
            probed = build([*plugin, measured.measuring(figures)], source, self.folder / "probed")
            gain = measured.kernel_gain(measured.run_report(self.args.plugin, figures, probed.binary))
            builds = self.builds(source, use=[*plugin, measured.using(figures)])
            ns = self.time(source.stem, builds)
            if gain and ns["plugin"] > SHORTEST_COMPARED_CALL:
                errors.append(gain * ns["plugin"] / ns["gcc"])
                row(source.stem, ns["gcc"], ns["plugin"], ns["gcc"] / ns["plugin"], gain, errors[-1], ns["gcc"] / ns["use"],
                    *(builds[name].text_bytes - builds["gcc"].text_bytes for name in ("plugin", "use")))
        close = sum(abs(error - 1) <= 0.2 for error in errors)
        row(f"**{close} of {len(errors)} within 20%**", "", "", "", "", geometric_mean(errors), "", "", "")

    def programs(self) -> None:
        commands = {"gcc": [self.args.gcc], "plugin": [self.args.gcc, *self.plugin, "-fplugin-arg-loopsplit-auto"]}
        for name, package in programs.PACKAGES.items():
            folder = self.folder / name
            archive = programs.download(name, folder)
            trees = {kind: programs.build_tree(name, archive, folder / kind, command) for kind, command in commands.items()}
            table(f"{name} in automatic mode", "Workload", "GCC", "Plugin", "vs GCC")
            for workload, command in package.workloads.items():
                ns = self.settled(f"{name} {workload}", lambda: programs.time_workload(command, trees))
                row(workload, ns["gcc"], ns["plugin"], ns["gcc"] / ns["plugin"])
            plain, split = trees.values()
            row("**code, bytes**", plain.text_bytes, split.text_bytes, f"{split.text_bytes / plain.text_bytes - 1:+.0%}")
            row("**build, seconds**", plain.seconds, split.seconds, f"{split.seconds / plain.seconds - 1:+.0%}")

    def conclude(self) -> None:
        if self.args.save:
            self.history.save(self.args.save)
        if not self.args.against:
            return
        table("Against the earlier run: speed-ups over GCC that moved by a tenth", "Loop", "Earlier", "Now", "Share")
        for name, earlier, now in self.history.moved():
            row(name, earlier, now, now / earlier)
        if not self.history.ratios.keys() & self.history.earlier.keys():
            raise SystemExit(f"{self.args.against} has none of these loops")
        if losses := self.history.losses():
            raise SystemExit(f"lost a fifth of their speed: {', '.join(losses)}")


def main() -> None:
    parts = ["fresh", "kernels", "field", "estimates", "groups", "sweep", "trips", "groupnorm", "reciprocal", "clauses",
             "automatic"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=[*parts, "constants", "measuring", "programs"],
                        help="the last three run only if named; 'programs' downloads source packages from Debian")
    parser.add_argument("--gcc", default="gcc")
    parser.add_argument("--clang", default="clang")
    parser.add_argument("--plugin", type=Path, default=Path("loopsplit.so"))
    parser.add_argument("--flags", default="-O3 -march=native")
    parser.add_argument("--chart", type=Path, help="write the sweep there as SVG")
    parser.add_argument("--plot", type=Path, help="write the estimates there as SVG")
    parser.add_argument("--save", type=Path, help="write each loop's speed-up there")
    parser.add_argument("--against", type=Path, help="compare with what --save wrote, and fail if a loop has lost a fifth")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args, Path(folder))
        for part in args.only or parts:
            getattr(bench, part)()
        bench.conclude()


if __name__ == "__main__":
    main()
