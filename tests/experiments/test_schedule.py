"""Steps are the standard library's own functions, which a new process can import."""

import signal
import subprocess
import sys
import time
from functools import partial

from filelock import FileLock

from missa.experiments.schedule import Step, run_steps

HOLDER = """
import sys, time
from filelock import FileLock
from missa.experiments.schedule import Step, run_steps

def hold():
    with FileLock(sys.argv[1]):
        print("held", flush=True)
        time.sleep(600)

if __name__ == "__main__":
    list(run_steps({"hold": Step(hold)}, 1))
"""


def test_a_step_waits_for_those_it_needs_and_no_others(tmp_path):
    steps = {
        "slow": Step(partial(time.sleep, 600)),
        "outer": Step((tmp_path / "a").mkdir),
        "late": Step((tmp_path / "b").mkdir, ["slow"]),
        "inner": Step((tmp_path / "a/a").mkdir, ["outer"]),
    }
    ends = run_steps(steps, 2)
    assert [next(ends), next(ends)] == [("outer", None), ("inner", None)]
    ends.close()
    assert [path.name for path in tmp_path.rglob("*")] == ["a", "a"]


def test_a_failure_stops_only_what_needs_it():
    steps = {
        "fails": Step(partial(sys.exit, 1)),
        "child": Step(int, ["fails"]),
        "killed": Step(partial(signal.raise_signal, signal.SIGTERM)),
        "grandchild": Step(int, ["child"]),
        "apart": Step(int),
    }
    assert dict(run_steps(steps, 1)) == {
        "fails": "its error is above",
        "child": "it needs fails",
        "grandchild": "it needs child",
        "killed": "it was killed by signal 15; if memory ran out, use fewer workers",
        "apart": None,
    }


def test_no_step_outlives_a_killed_run(tmp_path):
    (tmp_path / "holder.py").write_text(HOLDER)
    with subprocess.Popen([sys.executable, tmp_path / "holder.py", tmp_path / "lock"], stdout=subprocess.PIPE) as run:
        assert run.stdout.readline().strip() == b"held"
        run.kill()
    with FileLock(tmp_path / "lock", timeout=60) as lock:
        assert lock.is_locked
