"""Running work in another process, so that it does not hold the GIL that play needs.

A child inherits the environment and the log. Its process group is its own, so that a Ctrl-C meant
for the hub does not cut its work short.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import TypeVar, TypeVarTuple, cast

Ts = TypeVarTuple("Ts")
T = TypeVar("T")


def start(module: str, *arguments: str, stdout: int | None = None) -> subprocess.Popen[bytes]:
    """Run a module as a program, with a pipe to its input."""
    path = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
    return subprocess.Popen(  # noqa: S603 - our own modules
        [sys.executable, "-P", "-m", module, *arguments],
        env=os.environ | {"PYTHONPATH": path},
        stdin=subprocess.PIPE,
        stdout=stdout,
        # Linux gives each session an equal share of the processor, however nice its processes are.
        process_group=0,
    )


def call(
    function: Callable[[*Ts], T],
    *arguments: *Ts,
    with_django: bool = False,
    nice: int = 0,
    timeout: float | None = None,
) -> T:
    """What a module's function returns. Any failure is an ``OSError``, and is in the log."""
    work = pickle.dumps((with_django, nice)) + pickle.dumps((function, arguments))
    with start(__name__, stdout=subprocess.PIPE) as child:
        try:
            answer, _ = child.communicate(work, timeout)
        except subprocess.TimeoutExpired:
            raise TimeoutError(f"{function.__name__} took more than {timeout} s.") from None
        finally:
            child.kill()
    if child.returncode:
        raise ChildProcessError(f"{function.__name__} ended with status {child.returncode}.")
    return cast("T", pickle.loads(answer))  # noqa: S301 - written by our own child


def _answer_parent() -> None:
    with_django, nice = pickle.load(sys.stdin.buffer)  # noqa: S301 - written by our own parent
    if hasattr(os, "nice"):
        os.nice(nice)
    with redirect_stdout(StringIO()):
        if with_django:
            import django  # noqa: PLC0415 - slow, and a search does without it

            django.setup()
            from stats.core import time_zone  # noqa: PLC0415 - it needs the models

            time_zone.refresh()
        # Read only now, since this imports the function's module.
        function, arguments = pickle.load(sys.stdin.buffer)  # noqa: S301
        answer = function(*arguments)
    # If the hub has stopped meanwhile, end without a traceback in its log.
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    _answer_parent()
