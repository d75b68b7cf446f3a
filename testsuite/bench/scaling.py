"""Measures what the plugin costs the compiler: growth with input size, and overhead where it does nothing."""
import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Callable

from measure import run

LOOP = "for (int i = 0; i < n; i++)"
STB = "".join(f"#define STB_{name.upper()}_IMPLEMENTATION\n#include <stb/stb_{name}.h>\n"
              for name in ("ds", "perlin"))


def function(body: str, name: str = "f") -> str:
    return f"void {name}(float *__restrict y, const float *x, const float *w, int n, int d) {{\n{body}\n}}\n"


def taps(count: int, index: str) -> str:
    steps = "\n".join(f"v += x[{index.format(k)}];" for k in range(count))
    return function(f"{LOOP} {{\nfloat v = 0;\n{steps}\ny[i] = v;\n}}")


def statements(count: int) -> str:
    steps = "\n".join(f"v = v * w[i / d] + {k};" for k in range(count))
    return function(f"{LOOP} {{\nfloat v = x[i];\n{steps}\ny[i] = v;\n}}")


def instances(count: int) -> str:
    each = "template void f<{}>(float *, const float *, const float *, int, int);\n"
    return "template <int K> " + function(f"{LOOP} y[i] = x[i] * K + w[i / d];") + "".join(map(each.format, range(count)))


def large_sources() -> dict[str, str]:
    """Each kind at a usual size, and at ten times that."""
    sizes: dict[str, tuple[int, Callable[[int], str]]] = {
        "taps": (14, lambda count: taps(count, "(i + {}) % n")),
        "taps in groups": (14, lambda count: taps(count, "(i + {}) % d")),
        "statements": (100, statements),
        "nests in a function": (20, lambda count: function("\n".join(f"{LOOP} y[i] += w[i / d + {k}];" for k in range(count)))),
        "functions": (20, lambda count: "".join(function(f"{LOOP} y[i] += w[i / d + {k}];", f"f{k}") for k in range(count))),
        "instances": (20, instances)}
    return {f"{count} {kind}": write(count) for kind, (usual, write) in sizes.items() for count in (usual, 10 * usual)}


def cost(command: list[str], source: Path) -> tuple[float, float, int, int]:
    """Seconds in the plugin, seconds in all, peak megabytes, and bytes of code."""
    command = command + ["-ftime-report", str(source), "-o", f"{source}.o"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as compiler:
        report = compiler.stderr.read() if compiler.stderr else ""
        usage = os.wait4(compiler.pid, 0)[2]
    own = re.search(r"plugin execution +: +([\d.]+)", report)
    text = sum(map(int, re.findall(r"^\.text\S* +(\d+)", run("size", "-A", f"{source}.o"), re.MULTILINE)))
    return float(own[1]) if own else 0, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, text


def instructions(command: list[str], source: Path) -> int:
    wrapper = f"valgrind,--tool=callgrind,--callgrind-out-file={source}.out"
    command = [*command, "-wrapper", wrapper, str(source), "-S", "-o", os.devnull]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    return int(re.findall(r"Collected : (\d+)", said)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["growth", "overhead"])
    parser.add_argument("--gcc", default="gcc")
    parser.add_argument("--plugin", type=Path, default=Path("loopsplit.so"))
    args = parser.parse_args()
    plain = [args.gcc, "-O2", "-w", "-c"]
    split = [*plain, f"-fplugin={args.plugin.resolve()}"]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "large.c")
        if args.part == "overhead":
            source.write_text(STB)
            base = instructions(plain, source)
            for name, command in {"no pragma": split, "automatic": [*split, "-fplugin-arg-loopsplit-auto"]}.items():
                print(f"{name}: {100 * (instructions(command, source) / base - 1):+.2f}% of {base} instructions")
            return
        print("| Input | Added bytes | In the plugin, s | In all, s | Plain GCC, s | Peak MB |\n| --- |" + " --: |" * 5)
        source = source.with_suffix(".cc")
        for name, text in large_sources().items():
            source.write_text(text)
            own, total, peak, size = cost([*split, "-fplugin-arg-loopsplit-auto"], source)
            _, plain_total, _, plain_size = cost(plain, source)
            print(f"| {name} | {size - plain_size} | {own:.2f} | {total:.2f} | {plain_total:.2f} | {peak} |", flush=True)


if __name__ == "__main__":
    main()
