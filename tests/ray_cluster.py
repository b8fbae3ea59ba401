"""A two-node Ray cluster that listens on and contacts nothing but 127.0.0.1.

It runs as a script in a process group of its own, which Ray ends with it.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager

LOOPBACK_ONLY = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Off, Ray takes 127.0.0.1 for its address instead of looking for a route to a public one.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_AUTH_MODE": "disabled",
}


@contextmanager
def two_nodes():
    """Yields the address, and a function that kills the second node."""
    with (
        tempfile.TemporaryDirectory(prefix="ray") as folder,  # Short enough for socket names.
        subprocess.Popen(
            [sys.executable, __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, **LOOPBACK_ONLY, "RAY_TMPDIR": folder},
            process_group=0,
        ) as process,
    ):

        def kill_second_node():
            print(file=process.stdin, flush=True)
            assert process.stdout.readline() == "killed\n"

        yield process.stdout.readline().strip(), kill_second_node


def _serve():
    assert os.environ.items() >= LOOPBACK_ONLY.items()
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    # Even with usage statistics and the dashboard off, this process asks the cloud providers'
    # metadata addresses where it is, and reports that statistics are off.
    assert callable(Node.start_api_server)
    Node.start_api_server = lambda *arguments, **options: None

    # Finding a TPU would also lead to a metadata address.
    node = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "num_gpus": 0, "resources": {"TPU": 0}}
    cluster = Cluster(enable_token_auth=False)
    try:
        cluster.add_node(**node, include_dashboard=False, no_monitor=True)
        second = cluster.add_node(**node)
        print(cluster.address, flush=True)
        for _ in sys.stdin:
            cluster.remove_node(second, allow_graceful=False)
            print("killed", flush=True)
    finally:
        cluster.shutdown()


if __name__ == "__main__":
    _serve()
