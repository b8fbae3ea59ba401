import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec

import psutil
import pytest
from loopback import Site
from ray_cluster import LOOPBACK_ONLY, two_nodes
from talks import as_jsonl, as_srt, lines_of, note, text_of, write

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")


def start_batch(table, out, address):
    command = [sys.executable, "-m", "vidgist", "batch", table, "--out", out, "--ray", address]
    environment = {**os.environ, **LOOPBACK_ONLY}
    return subprocess.Popen(
        [*command, "--summarizer", "textrank"], env=environment, stderr=subprocess.PIPE, text=True
    )


def addresses_in_use():
    """Both ends of every network socket that this test's processes hold."""
    found = set()
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            for connection in process.net_connections():
                found |= {end.ip for end in (connection.laddr, connection.raddr) if end}
    return {address.removeprefix("::ffff:") for address in found}


def test_a_batch_outlives_a_node(tmp_path):
    with Site() as site, two_nodes() as (address, kill_second_node):
        # Each worker's first group ends in a download that stalls, and so holds it mid-run.
        rows = [{"id": n, "text": note(n)} for n in range(24)]
        for n in (7, 15):
            url = site.add(f"/{n}.srt", as_srt(note(n)), faults=[None, "stall"])
            rows[n] = {"id": n, "url": url}
        table = write(tmp_path / "rows.jsonl", as_jsonl(*rows))
        with start_batch(table, tmp_path / "out", address) as job:
            try:
                deadline = time.monotonic() + 120
                while min(len(site.requests[f"/{n}.srt"]) for n in (7, 15)) < 2:
                    assert job.poll() is None, job.stderr.read()
                    assert time.monotonic() < deadline
                    time.sleep(0.05)
                assert addresses_in_use() == {"127.0.0.1"}
                kill_second_node()
                site.closing.set()  # Ends the stalls.
                _, errors = job.communicate(timeout=240)
            finally:
                job.kill()
        assert job.returncode == 0, errors
        # One download was resumed. The other was begun again by the worker that was left.
        assert sorted(len(site.requests[f"/{n}.srt"]) for n in (7, 15))[1] >= 4
    assert [text_of(line) for line in lines_of(tmp_path / "out")] == [note(n) for n in range(24)]


def test_a_dead_address_is_one_line(tmp_path):
    table = write(tmp_path / "rows.jsonl", as_jsonl({"text": note(1)}))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        job = start_batch(table, tmp_path / "out", f"127.0.0.1:{deaf.getsockname()[1]}")
        _, errors = job.communicate()
    assert (job.returncode, errors.count("\n")) == (1, 1)
    assert "cannot be joined: Connection refused" in errors
