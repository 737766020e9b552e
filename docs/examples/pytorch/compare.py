"""Builds one extension stock, tuned and with native kernels, checks each against PyTorch, and times them."""

import argparse
import os
import statistics
from collections.abc import Callable
from pathlib import Path

import torch
from torch.utils.cpp_extension import load

import primtune

HERE = Path(__file__).resolve().parent
SIZES = (24, 28)  # as powers of two
ROUNDS = 15
CALLS_IN_A_ROUND = 10


def build(name: str, flags: list[str]) -> None:
    print(f"building {name}", flush=True)
    sources = [str(HERE / "operators.cpp"), str(HERE / "calls.cu")]
    load(name, sources, extra_cflags=["-O2"], extra_cuda_cflags=["-O2", *flags], is_python_module=False)


def check(name: str, items: torch.Tensor) -> None:
    operators = getattr(torch.ops, name)
    if not torch.equal(operators.scan(items), items.cumsum(0, dtype=torch.int32)):
        raise SystemExit(f"{name}: the scan differs from PyTorch's")
    unique, lengths, runs = operators.encode(items)
    expected_unique, expected_lengths = items.unique_consecutive(return_counts=True)
    count = int(runs)
    if not (torch.equal(unique[:count], expected_unique) and torch.equal(lengths[:count].long(), expected_lengths)):
        raise SystemExit(f"{name}: the runs differ from PyTorch's")


def microseconds(call: Callable[[torch.Tensor], object], items: torch.Tensor) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    call(items)  # keeps the GPU busy while the timed calls are queued
    start.record()
    for _ in range(CALLS_IN_A_ROUND):
        call(items)
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) * 1000 / CALLS_IN_A_ROUND


def compare(names: list[str]) -> None:
    """The first name is the baseline. The builds take turns, so that a drift in the GPU's clock affects all alike."""
    torch.manual_seed(0)
    print(f"\n{torch.cuda.get_device_name()}, median microseconds for a call, and the speed-up over stock")
    print(f"{'call':8}{'items':6}" + "".join(f"{name:>18}" for name in names))
    for size in SIZES:
        # Runs of 8 items on average, of values whose total fits in 32 bits.
        items = (torch.rand(1 << size, device="cuda") < 1 / 8).cumsum(0, dtype=torch.int32) % 4
        for name in names:
            check(name, items)
        for operator in ("scan", "encode"):
            calls = [getattr(getattr(torch.ops, name), operator) for name in names]
            rounds = [[microseconds(call, items) for call in calls] for _ in range(ROUNDS)]
            times = [statistics.median(of_build) for of_build in zip(*rounds, strict=True)]
            print(f"{operator:8}2^{size:<4}" + "".join(f"{time:11.1f} {times[0] / time:5.2f}x" for time in times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--headers", metavar="DIR", help="headers that `primtune --native` wrote (the shipped ones)")
    parser.add_argument("--build-only", action="store_true", help="build for TORCH_CUDA_ARCH_LIST (9.0), with no GPU")
    arguments = parser.parse_args()
    if arguments.build_only:
        os.environ.setdefault("TORCH_CUDA_ARCH_LIST", "9.0")
    elif torch.cuda.is_available():
        os.environ["TORCH_CUDA_ARCH_LIST"] = "{}.{}".format(*torch.cuda.get_device_capability())
    else:
        parser.error("PyTorch sees no GPU; --build-only needs none")

    # With PRIMTUNE_STRICT, a build that would take no rows fails and says why, and is not timed as if it were tuned.
    try:
        builds = {
            "cub_stock": [],
            "cub_tuned": [*primtune.get_flags(headers=arguments.headers), "-DPRIMTUNE_STRICT"],
            "cub_native": [*primtune.get_flags(native=True, headers=arguments.headers), "-DPRIMTUNE_STRICT"],
        }
    except ValueError as error:
        parser.error(str(error))
    for name, flags in builds.items():
        build(name, flags)
    if not arguments.build_only:
        compare(list(builds))


if __name__ == "__main__":
    main()
