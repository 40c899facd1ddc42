"""Running ``puzzlehub`` in a process that is forked with its libraries imported already."""

import multiprocessing
import os
import signal
import subprocess
import sys
from importlib import import_module
from multiprocessing.connection import wait
from threading import Lock

PRELOADED = "tests.support.preloaded"
_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([PRELOADED])
#: An exit status can be read only once, and starting a process reads those of all the others.
_reading = Lock()


class Forked:
    """As much of ``Popen`` as the tests use. Its output is added to the files at two paths."""

    def __init__(self, arguments, *, env, cwd, stdout, stderr):
        self.args = arguments
        self._process = _context.Process(target=_run, args=(arguments, env, cwd, stdout, stderr))
        with _reading:
            self._process.start()
        self.pid = self._process.pid

    def poll(self):
        with _reading:
            return self._process.exitcode

    def wait(self, timeout=None):
        wait([self._process.sentinel], timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(arguments, env, cwd, stdout, stderr):
    for number, path in enumerate((stdout, stderr), 1):
        with path.open("a") as file:
            os.dup2(file.fileno(), number)
    import_module(PRELOADED)  # The fork server says nothing if it could not.
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv[1:] = arguments
    sys.dont_write_bytecode = False
    import_module("panel.cli").main()
