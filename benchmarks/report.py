"""Timing, and tables in Markdown."""

import multiprocessing
import os
import platform
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from statistics import median

import psutil

from gnn_viz.text import amount


def alternate(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each job's median seconds. They take turns, so that a busy moment slows all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds + 1):
        for job, record in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            record.append(time.perf_counter() - start)
    return [median(record[1:]) for record in times]


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    for row in (headings, ["---"] * len(headings)):
        print("| " + " | ".join(row) + " |")
    for cells in rows:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def versus(ours: float, peer: float) -> tuple[str, str, str]:
    """Both times in milliseconds, and their ratio."""
    return milliseconds(ours), milliseconds(peer), f"{peer / ours:.1f}x"


def milliseconds(seconds: float) -> str:
    return amount(1000 * seconds)


def _peak_growth(prepare: Callable[[], object], job: Callable[[], object]) -> float:
    prepare()
    process = psutil.Process()
    peak = before = process.memory_info().rss
    with ThreadPoolExecutor(1) as worker:
        working = worker.submit(job)
        while not working.done():
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.002)
    working.result()
    return (peak - before) / 1e6


def peak_megabytes(prepare: Callable[[], object], job: Callable[[], object]) -> float:
    """What `job` adds to a fresh process at its peak, sampled every 2 ms."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(_peak_growth, prepare, job).result()
