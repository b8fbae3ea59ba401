"""Keeps every worker busy, on one machine or many."""

import time
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from vidgist.batch.groups import Group, Groups
from vidgist.batch.work import Finished, Pending, Worker, WorkerLostError
from vidgist.stages.core.errors import VidgistError
from vidgist.stages.core.transcript import Seconds


@dataclass(eq=False, slots=True)
class _Lane:
    worker: Worker
    group: Group = field(default_factory=list)
    upcoming: Group = field(default_factory=list)
    since: Seconds = 0.0


def dispatch(
    workers: Sequence[Worker], groups: Groups, patience: Seconds
) -> Generator[list[tuple[Pending, Finished]]]:
    """Yield each group as it finishes. `patience` is how long to go on without any worker."""
    lanes = [_Lane(worker) for worker in workers]
    threads = ThreadPoolExecutor(len(lanes))
    calls: dict[Future[Any], _Lane] = {threads.submit(lane.worker.start): lane for lane in lanes}
    idle: list[_Lane] = []

    def send_work(lane: _Lane) -> None:
        lane.group, lane.upcoming = lane.upcoming or groups.take(len(lanes)), []
        if not lane.group:
            idle.append(lane)
            return
        # Reserving a group while another worker waits for one would only delay it.
        has_downloads = any(pending.source.url for pending in groups.peek(len(lanes)))
        if has_downloads and all(other.group for other in lanes):
            lane.upcoming = groups.take(len(lanes))
        now, then = ([each.source for each in group] for group in (lane.group, lane.upcoming))
        lane.since = time.monotonic()
        calls[threads.submit(copy_context().run, partial(lane.worker.process, now, then))] = lane

    try:
        while (busy := any(lane.group for lane in lanes)) or groups.peek(len(lanes)):
            ended, _ = wait(calls, None if busy else patience, FIRST_COMPLETED)
            if not ended:
                raise VidgistError(f"No worker has been available for {patience:g} seconds.")
            call = ended.pop()
            lane = calls.pop(call)
            group, lane.group = lane.group, []
            try:
                finished = call.result()
            except WorkerLostError:
                groups.put_back(lane.upcoming)
                groups.lose(group)
                lane.upcoming = []
                calls[threads.submit(lane.worker.start)] = lane
                for _ in range(len(idle)):
                    send_work(idle.pop(0))
                continue
            if group:
                groups.adapt(len(group), time.monotonic() - lane.since)
            send_work(lane)  # First, so that the worker computes while the caller writes.
            if group:
                yield list(zip(group, finished, strict=True))
    finally:
        for worker in workers:
            worker.close()
        threads.shutdown()
