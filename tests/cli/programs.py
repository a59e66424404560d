"""Runs the built programs, as a user would. CTest names the build folder in WARPWATCH_BUILD."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("WARPWATCH_BUILD", "build")).resolve()
WARPWATCH = BUILD / "bin/warpwatch"
SUITE = BUILD / "bin/warpwatch-bench"
AXIS_CASES = BUILD / "tests/axis-cases"
CPU_CASES = BUILD / "tests/cpu-cases"
OWN_MAIN = BUILD / "tests/own-main"
PASS_CASES = BUILD / "tests/pass-cases"
CUDA_MAIN = BUILD / "tests/cuda-main"
GPU_CASES = BUILD / "tests/gpu-cases"
LIBRARY_CASES = BUILD / "tests/library-cases"
CPU_HABITS = BUILD / "tests/cpu-habits"
GPU_HABITS = BUILD / "tests/gpu-habits"
CACHE_CASES = BUILD / "tests/cache-cases"
HEAVY_CASES = BUILD / "tests/heavy-cases"
TUNING_CASES = BUILD / "tests/tuning-cases"
KERNEL_CASES = BUILD / "tests/kernel-cases"
REFERENCE_CASES = BUILD / "tests/reference-cases"
COARSE_EVENTS = BUILD / "tests/coarse-events"
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def strict_json(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


def short(name):
    return name.replace("/manual_time", "")


@dataclass
class Finished:
    status: int
    stdout: str
    stderr: str
    seconds: float

    @cached_property
    def json(self):
        return strict_json(self.stdout)

    @cached_property
    def rows(self):
        return {short(row["name"]): row for row in self.json["benchmarks"]}

    def named(self, kind):
        """The context's `failed` or `unsupported` cases, with their messages."""
        entries = self.json["context"].items()
        return {short(key.partition(":")[2]): value for key, value in entries if key.startswith(kind + ":")}


def run(*command, env=None, **options):
    start = time.monotonic()
    done = subprocess.run(command, env=os.environ | (env or {}), capture_output=True, text=True, timeout=600, **options)
    return Finished(done.returncode, done.stdout, done.stderr, time.monotonic() - start)


def measure(program, pattern, *flags, env=None):
    return run(program, f"--benchmark_filter={pattern}", "--benchmark_format=json", *flags, env=env)
