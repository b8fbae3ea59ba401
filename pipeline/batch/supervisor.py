"""Runs groups in a child process, so that an item that crashes or hangs costs only itself."""

import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace

from vidgist.batch.options import JobOptions
from vidgist.batch.work import Finished, Progress
from vidgist.source import Source
from vidgist.stages.core import progress
from vidgist.stages.core.errors import VidgistError
from vidgist.steps import debugging

_GRACE = 3.0
_SHORTEST_START = 60.0
_UNTIMED_STEP = "Preparing a model"
"""It reports nothing until it ends, and no item is to blame for how long it takes."""


class _ChildDiedError(Exception):
    pass


class Supervisor:
    def __init__(self, options: JobOptions, threads: int | None = None) -> None:
        self._options = options
        self._threads = threads
        self._child: _Child | None = None
        self._closed = False
        self._lock = threading.Lock()

    def start(self) -> None:
        """The child is started when there is work for it."""

    def process(self, group: Sequence[Source], upcoming: Sequence[Source]) -> list[Finished]:
        try:
            return self._ask(group, upcoming)
        except _ChildDiedError:
            # One by one takes two restarts for each culprit; halving would take one a level.
            return [self._process_alone(source) for source in group]

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if child := self._child:
            child.stop(_GRACE)

    def _process_alone(self, source: Source) -> Finished:
        try:
            return self._ask([source], [])[0]
        except _ChildDiedError as death:
            culprit = replace(source, problem=f"Processing this input {death}.")
        try:
            return self._ask([culprit], [])[0]  # Its name still has to be masked.
        except _ChildDiedError as death:
            raise VidgistError(
                f"The worker {death} even without an input; set VIDGIST_DEBUG=1 for the details."
            ) from None

    def _ask(self, group: Sequence[Source], upcoming: Sequence[Source]) -> list[Finished]:
        with self._lock:
            if self._closed:
                raise VidgistError("The batch was stopped.")
            child = self._child = self._child or _Child(self._options, self._threads)
        try:
            return child.ask(group, upcoming)
        except _ChildDiedError:
            self._child = None
            raise


class _Child:
    def __init__(self, options: JobOptions, threads: int | None) -> None:
        self._timeout = options.stall_timeout
        self._unsent: list[object] = [options]
        self._deadline = math.inf
        self._stalled = False
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        if threads:
            environment["OMP_NUM_THREADS"] = str(threads)
        # Not multiprocessing, which would run the caller's script again.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", "from vidgist.batch.worker import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Libraries log paths and URLs.
            stderr=None if debugging() else subprocess.DEVNULL,
            env=environment,
            start_new_session=True,
        )
        self._busy = threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, group: Sequence[Source], upcoming: Sequence[Source]) -> list[Finished]:
        self._deadline = time.monotonic() + max(self._timeout, _SHORTEST_START)
        try:
            with self._busy:
                return self._exchange((group, upcoming))
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.stop(_GRACE)
            raise _ChildDiedError(self._cause_of_death()) from None
        finally:
            self._deadline = math.inf

    def stop(self, grace: float) -> None:
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(grace)
        self._kill()
        self._process.wait()
        with self._busy:
            for pipe in filter(None, (self._process.stdin, self._process.stdout)):
                with suppress(OSError):
                    pipe.close()

    def _exchange(self, request: object) -> list[Finished]:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        for message in (*self._unsent, request):
            pickle.dump(message, requests)
        self._unsent.clear()
        requests.flush()
        steps: dict[int, tuple[str, progress.Update, ExitStack]] = {}
        try:
            while isinstance(answer := pickle.load(answers), Progress):
                _show(answer, steps)
                untimed = any(label.startswith(_UNTIMED_STEP) for label, _, _ in steps.values())
                self._deadline = math.inf if untimed else time.monotonic() + self._timeout
        finally:
            for _, _, bar in steps.values():
                bar.close()
        if isinstance(answer, VidgistError):
            raise answer
        return list(answer)

    def _watch(self) -> None:
        while self._process.poll() is None:
            if time.monotonic() > self._deadline:
                self._stalled = True
                self._kill()
            time.sleep(0.2)

    def _kill(self) -> None:
        """The child, and any process that it started."""
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)

    def _cause_of_death(self) -> str:
        status = self._process.returncode
        if self._stalled:
            return f"hung, with no progress for {self._timeout:g} seconds (see --stall-timeout)"
        if status == -9:
            return "was ended by the system (SIGKILL), most likely for lack of memory"
        return f"crashed ({signal.strsignal(-status) if status < 0 else f'exit status {status}'})"


def _show(report: Progress, steps: dict[int, tuple[str, progress.Update, ExitStack]]) -> None:
    if report.label is None:
        if report.task in steps:
            steps.pop(report.task)[2].close()
        return
    if report.task not in steps:
        bar = ExitStack()
        steps[report.task] = report.label, bar.enter_context(progress.task(report.label)), bar
    steps[report.task][1](report.done, report.total)
