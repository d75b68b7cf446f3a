"""Times a GroupNorm apply step under torch.compile: Inductor's own split, its scalar kernel, that kernel through the
plugin in automatic mode, and as the limit Inductor's code for a single group.

Needs PyTorch, and the plugin built for --cxx.
"""
import argparse
import os
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean
from typing import Any

BATCH, PIXELS, CHANNELS, ROUNDS = 2, 256, 960, 3
GROUP_SIZES = (30, 10, 4)
MODES = ("own", "scalar", "plugin", "limit")


def apply_step(x: Any, mean: Any, rstd: Any, gamma: Any, beta: Any) -> Any:
    def spread(statistic: Any) -> Any:
        return statistic.repeat_interleave(CHANNELS // statistic.shape[1], dim=1).unsqueeze(1)
    return (x - spread(mean)) * spread(rstd) * gamma + beta


def measure(scalar: bool, size: int) -> None:
    """Prints nanoseconds per element."""
    torch: Any = import_module("torch")
    torch.set_num_threads(1)
    if scalar:
        config: Any = import_module("torch._inductor.config")
        config.cpp.simdlen = 1
        import_module("torch._inductor.codegen.cpp").CppScheduling.try_loop_split = lambda self, nodes: nodes
    elif not import_module("torch._inductor.cpu_vec_isa").valid_vec_isa_list():
        sys.exit("Inductor cannot build its vector code with this compiler; give another with --cxx")
    shapes = [(BATCH, PIXELS, CHANNELS), *[(BATCH, CHANNELS // size)] * 2, (CHANNELS,), (CHANNELS,)]
    inputs = [torch.rand(shape) for shape in shapes]
    compiled = torch.compile(apply_step)
    if not torch.equal(compiled(*inputs), apply_step(*inputs)):
        sys.exit("the compiled result differs from the eager one")
    times = []
    for _ in range(2000):
        start = time.perf_counter_ns()
        compiled(*inputs)
        times.append(time.perf_counter_ns() - start)
    print(min(times) / (BATCH * PIXELS * CHANNELS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cxx", default="g++")
    parser.add_argument("--plugin", type=Path, default=Path("loopsplit.so"))
    parser.add_argument("--measure", choices=MODES, help=argparse.SUPPRESS)
    parser.add_argument("--size", type=int, action="append", help="channels in a group; by default 30, 10 and 4")
    args = parser.parse_args()
    if args.measure:
        return measure(args.measure in ("scalar", "plugin"), CHANNELS if args.measure == "limit" else args.size[0])
    with tempfile.TemporaryDirectory() as folder:
        wrapper = Path(folder, "g++")
        flags = f"-fplugin={args.plugin.resolve()} -fplugin-arg-loopsplit-auto -ftree-loop-vectorize"
        wrapper.write_text(f'#!/bin/sh\ncase " $* " in *" -O"*) set -- "$@" {flags} ;; esac\nexec {args.cxx} "$@"\n')
        wrapper.chmod(0o755)
        gains = []
        for size in args.size or GROUP_SIZES:
            best: dict[str, float] = {}
            for mode in MODES * ROUNDS:
                compiler = str(wrapper) if mode == "plugin" else args.cxx
                env = os.environ | {"CXX": compiler, "TORCHINDUCTOR_CACHE_DIR": f"{folder}/{mode}"}
                ns = float(subprocess.check_output([sys.executable, __file__, "--measure", mode, f"--size={size}"], env=env))
                best[mode] = min(ns, best.get(mode, ns))
            gains.append(best["own"] / best["plugin"])
            print(f"groups of {size}:", ", ".join(f"{mode} {ns:.3f} ns" for mode, ns in best.items()),
                  f"= {gains[-1]:.2f} times Inductor", flush=True)
    print(f"geometric mean: {geometric_mean(gains):.2f} times Inductor")


if __name__ == "__main__":
    main()
