"""Measures what the plugin costs the compiler: growth with input size, and overhead where it does nothing."""
import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

LOOP = "#pragma loopsplit\nfor (int i = 0; i < n; i++)"
STB = "".join(f"#define STB_{name.upper()}_IMPLEMENTATION\n#include <stb/stb_{name}.h>\n"
              for name in ("ds", "rect_pack", "perlin"))


def function(body: str) -> str:
    return f"void f(float *restrict y, const float *x, const float *w, int n, int d) {{\n{body}\n}}\n"


def large_bodies() -> dict[str, str]:
    bodies = {}
    for count in (100, 1000):
        bodies[f"{count} nests"] = "\n".join(f"{LOOP} y[i] += w[i / d + {k}];" for k in range(count))
    for count in (100, 1000):
        steps = "\n".join(f"v = v * w[i / d] + {k};" for k in range(count))
        bodies[f"{count} statements"] = f"{LOOP} {{\nfloat v = x[i];\n{steps}\ny[i] = v;\n}}"
    return bodies


def cost(command: list[str], source: Path) -> tuple[float, float, int]:
    """Seconds in the plugin, seconds in all, and peak megabytes."""
    command = command + ["-ftime-report", str(source)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as compiler:
        report = compiler.stderr.read() if compiler.stderr else ""
        usage = os.wait4(compiler.pid, 0)[2]
    own = re.search(r"plugin execution +: +([\d.]+)", report)
    return float(own[1]) if own else 0, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def instructions(command: list[str], source: Path) -> int:
    wrapper = f"valgrind,--tool=callgrind,--callgrind-out-file={source}.out"
    said = subprocess.run([*command, "-wrapper", wrapper, str(source)], check=True, capture_output=True, text=True).stderr
    return int(re.findall(r"Collected : (\d+)", said)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["growth", "overhead"])
    parser.add_argument("--gcc", default="gcc")
    parser.add_argument("--plugin", type=Path, default=Path("loopsplit.so"))
    args = parser.parse_args()
    plain = [args.gcc, "-O2", "-w", "-S", "-o", os.devnull]
    split = [*plain, f"-fplugin={args.plugin.resolve()}"]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "large.c")
        if args.part == "overhead":
            source.write_text(STB)
            base = instructions(plain, source)
            for name, command in {"no pragma": split, "automatic": [*split, "-fplugin-arg-loopsplit-auto"]}.items():
                print(f"{name}: {100 * (instructions(command, source) / base - 1):+.2f}% of {base} instructions")
            return
        print("| Input | In the plugin, s | In all, s | Peak MB | Plain GCC, s | Its peak MB |\n| --- |" + " --: |" * 5)
        for name, body in large_bodies().items():
            source.write_text(function(body))
            (own, total, peak), (_, plain_total, plain_peak) = cost(split, source), cost(plain, source)
            print(f"| {name} | {own:.2f} | {total:.1f} | {peak} | {plain_total:.1f} | {plain_peak} |", flush=True)


if __name__ == "__main__":
    main()
