import os
import pickle
import signal
import subprocess

import pytest

from stats.core import processes


def test_a_call_runs_elsewhere_and_what_it_prints_is_not_its_answer():
    assert processes.call(os.getppid) == os.getpid()
    assert processes.call(print, "noise") is None


def test_a_fault_is_raised_with_its_cause_in_the_log(capfd):
    with pytest.raises(ChildProcessError, match="int ended with status 1"):
        processes.call(int, "seven")
    assert "'seven'" in capfd.readouterr().err


def test_a_call_that_never_returns_is_ended():
    with pytest.raises(TimeoutError, match="pause took more than"):
        processes.call(signal.pause, timeout=0.1)


def test_a_child_whose_parent_is_gone_ends_quietly(capfd):
    with processes.start(processes.__name__, stdout=subprocess.PIPE) as child:
        child.stdout.close()
        child.stdin.write(pickle.dumps((False, 0)) + pickle.dumps((bytes, (2**20,))))
    assert child.returncode == -signal.SIGPIPE
    assert capfd.readouterr().err == ""
