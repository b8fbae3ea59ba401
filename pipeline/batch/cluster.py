"""Workers on a Ray cluster. Each is an actor around the supervisor that a local job uses."""

import logging
import os
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from vidgist.batch.options import JobOptions
from vidgist.batch.supervisor import Supervisor
from vidgist.batch.work import Finished, WorkerLostError
from vidgist.cache import code_version
from vidgist.source import Source
from vidgist.stages.core.errors import SettingsError, VidgistError

_STARTS_BEFORE_GIVING_UP = 3


class _Actor(Supervisor):
    def version(self) -> str:
        return code_version("stages")


class RayWorker:
    def __init__(self, options: JobOptions, cpus: float, gpus: float) -> None:
        self._options = options
        self._resources: dict[str, Any] = {"num_cpus": cpus, "num_gpus": gpus}
        self._actor: Any = None
        self._closed = False
        self._failed_starts = 0
        self._lock = threading.Lock()

    def start(self) -> None:
        import ray

        threads = max(int(self._resources["num_cpus"]), 1)
        with self._lock:
            if self._closed:
                return
            self._kill()
            self._actor = ray.remote(**self._resources)(_Actor).remote(self._options, threads)
        try:
            version = _get(self._actor.version.remote())
        except WorkerLostError as error:
            self._failed_starts += 1
            if self._failed_starts < _STARTS_BEFORE_GIVING_UP:
                raise
            raise VidgistError(
                "A Ray worker cannot start. Is vidgist installed on every node?"
            ) from error
        self._failed_starts = 0
        if version != code_version("stages"):
            raise VidgistError("A Ray node has another version of vidgist than this machine.")

    def process(self, group: Sequence[Source], upcoming: Sequence[Source]) -> list[Finished]:
        return list(_get(self._actor.process.remote(group, upcoming)))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._kill()

    def _kill(self) -> None:
        import ray

        if self._actor is not None:
            ray.kill(self._actor)


@contextmanager
def cluster_workers(address: str, options: JobOptions) -> Iterator[list[RayWorker]]:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
    except ImportError:
        raise SettingsError("--ray needs the Ray extra: pip install 'vidgist[ray]'.") from None
    is_ours = not ray.is_initialized()
    if is_ours:
        try:
            _check_reachable(address)
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, RuntimeError, ValueError) as error:
            cause = getattr(error, "strerror", None) or str(error).strip().partition("\n")[0]
            raise VidgistError(f"The Ray cluster cannot be joined: {cause}") from error
    try:
        list_nodes: Any = ray.nodes  # Ray leaves this one untyped.
        nodes = [node["Resources"] for node in list_nodes() if node["Alive"]]
        use_gpus = options.settings.device != "cpu"
        shares = share_out(
            [(node.get("CPU", 0), node.get("GPU", 0) if use_gpus else 0) for node in nodes],
            options.workers,
        )
        yield [RayWorker(options, cpus, gpus) for cpus, gpus in shares]
    finally:
        if is_ours:
            ray.shutdown()


def share_out(
    nodes: Sequence[tuple[float, float]], workers: int | None
) -> list[tuple[float, float]]:
    """Each worker's CPUs and GPUs. By default there is one to a GPU, or to a node without any."""
    nodes = sorted((node for node in nodes if node[0]), reverse=True)
    if not nodes:
        raise VidgistError("The Ray cluster has no node with a free CPU.")
    counts = [0 if workers else max(int(gpus), 1) for _, gpus in nodes]
    for _ in range(workers or 0):
        roomiest = max(
            range(len(nodes)), key=lambda n: (not counts[n], nodes[n][0] / (counts[n] + 1))
        )
        counts[roomiest] += 1

    def share(amount: float, count: int) -> float:
        # Ray takes fractions only below one.
        return amount // count or int(100 * amount / count) / 100

    return [
        (share(cpus, count), min(share(gpus, count), 1))
        for (cpus, gpus), count in zip(nodes, counts, strict=True)
        for _ in range(count)
    ]


def _check_reachable(address: str) -> None:
    """Ray would keep trying a dead address for minutes, and takes "local" as an order to start."""
    if address == "auto":
        return
    parts = urlsplit(address if "://" in address else f"//{address}")
    if not parts.hostname or not parts.port:
        raise SettingsError("--ray takes HOST:PORT, ray://HOST:PORT or auto.")
    socket.create_connection((parts.hostname, parts.port), timeout=10).close()


def _get(reference: Any) -> Any:
    import ray
    from ray.exceptions import RayError, RayTaskError

    try:
        return ray.get(reference)
    except RayTaskError as error:
        raise error.cause from None
    except RayError as error:
        raise WorkerLostError from error
