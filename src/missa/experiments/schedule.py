"""Long steps, a few at a time, each in a process of its own so that its memory and its failure end with it."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple


class Step(NamedTuple):
    do: Callable[[], object]
    after: Sequence[str] = ()  # earlier steps


def run_steps(steps: Mapping[str, Step], workers: int) -> Iterator[tuple[str, str | None]]:
    """Each step's name as it ends, and why it failed, if it did. Of those that are ready, the earliest starts first."""
    waiting, faults = dict(steps), dict[str, str | None]()
    running: dict[str, BaseProcess] = {}
    try:
        while waiting or running:
            for name, step in list(waiting.items()):
                if lacking := next(filter(faults.get, step.after), None):
                    del waiting[name]
                    faults[name] = f"it needs {lacking}"
                    yield name, faults[name]
                elif len(running) < workers and faults.keys() >= set(step.after):
                    del waiting[name]
                    process = multiprocessing.get_context("spawn").Process(target=_while_wanted, args=(step.do,))
                    process.start()
                    running[name] = process
            ended = wait([process.sentinel for process in running.values()]) if running else []
            for name in [name for name, process in running.items() if process.sentinel in ended]:
                running[name].join()
                faults[name] = _fault(running.pop(name).exitcode or 0)
                yield name, faults[name]
    finally:
        for unwanted in running.values():
            unwanted.kill()
            unwanted.join()


def _fault(status: int) -> str | None:
    if status < 0:
        return f"it was killed by signal {-status}; if memory ran out, use fewer workers"
    return "its error is above" if status else None


def _while_wanted(do: Callable[[], object]) -> None:
    """A step that outlived a killed run would write to the same files as the next run's."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    do()
