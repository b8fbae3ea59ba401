"""Crashes, hangs, kills, a full disk and bad servers."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from loopback import Site
from talks import DEMO_VIDEO, QUICK, as_srt, lines_of, note, text_of, write

import vidgist
from vidgist.batch.options import JobOptions
from vidgist.batch.supervisor import Supervisor
from vidgist.source import Source

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"

# Python runs this in each new process, so a worker gets a decoder with faults.
FAULTY_DECODER = """
import ctypes, resource
from vidgist.stages import ingest

def read_file(path, options, real=ingest.read_file):
    if path.stem == "crash":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        ctypes.string_at(0)
    if path.stem == "hang":
        ctypes.PyDLL(None).sleep(3600)  # Holds the interpreter's lock, as a decoder can.
    return real(path, options)

ingest.read_file = read_file
"""
IMPATIENCE = """
import functools
from vidgist.stages import ingest

ingest.IngestOptions = functools.partial(ingest.IngestOptions, retry_wait=0.01, stall_timeout=1)
"""


@pytest.fixture
def in_workers(tmp_path, monkeypatch):
    def install(code):
        monkeypatch.syspath_prepend(write(tmp_path / "site" / "sitecustomize.py", code).parent)

    return install


def test_a_crash_or_a_hang_costs_only_its_item(tmp_path, in_workers):
    names = ["first", "crash", "hang", "last"]
    files = [write(tmp_path / f"{name}.txt", note(n)) for n, name in enumerate(names)]
    for file in files:  # With the models' work cached, a short timeout is safe.
        vidgist.transcribe(file, QUICK)
        file.touch()
    in_workers(FAULTY_DECODER)
    earlier = set(psutil.Process().children())
    vidgist.batch(files, tmp_path / "out", QUICK, transcript_only=True, stall_timeout=3)
    first, crash, hang, last = lines_of(tmp_path / "out")
    assert (text_of(first), text_of(last)) == (note(0), note(3))
    assert (crash["id"], hang["id"]) == ("crash.txt", "hang.txt")
    assert "crashed (Segmentation fault" in crash["error"]
    assert "no progress for 3 seconds" in hang["error"]
    assert set(psutil.Process().children()) <= earlier


def test_a_worker_that_cannot_start_stops_the_batch(tmp_path, in_workers):
    in_workers("import os; os._exit(7)")
    with pytest.raises(vidgist.VidgistError, match=r"exit status 7\) even without an input"):
        vidgist.batch({"text": note(1)}, tmp_path / "out", QUICK)


def test_a_full_disk_loses_nothing(tmp_path, monkeypatch):
    rows = [{"text": note(n)} for n in range(12)]
    writes = iter(range(100))

    def fsync(descriptor):
        if next(writes) >= 20:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(vidgist.VidgistError, match="No space left on device"):
            vidgist.batch(rows, tmp_path, QUICK)
    report = vidgist.batch(rows, tmp_path, QUICK)
    assert (report.done, report.skipped) == (4, 8)
    assert [text_of(line) for line in lines_of(tmp_path)] == [note(n) for n in range(12)]
    assert len(list((tmp_path / "items").iterdir())) == 24


def test_kills_at_random_moments_change_nothing():
    command = [sys.executable, BENCHMARKS / "batch_kill.py", "--items=40", "--kills=4"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "38 good items exactly once, 2 bad ones named" in done.stdout


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_job(tmp_path, stop):
    with Site() as site:
        url = site.add("/talk.mp4", DEMO_VIDEO.read_bytes(), always="stall")
        command = [sys.executable, "-m", "vidgist", "batch", url, "--out", tmp_path]
        with psutil.Popen(command, stderr=subprocess.PIPE) as job:
            while len(site.requests["/talk.mp4"]) < 2 and job.poll() is None:
                time.sleep(0.02)
            (worker,) = job.children()
            job.send_signal(stop)
            assert job.stderr.read() == (b"vidgist: Interrupted.\n" if stop == 2 else b"")
        deadline = time.monotonic() + 20
        while is_alive(worker):
            assert time.monotonic() < deadline
            time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_feed_on_a_bad_server_completes_or_names_what_failed(tmp_path, in_workers, cache_root):
    in_workers(IMPATIENCE)
    video = DEMO_VIDEO.read_bytes()
    with Site() as site:
        urls = [
            site.add("/0.mp4", video),
            site.add("/1.mp4", video, faults=[429, 500, None, "stall", "cut"]),
            site.add("/2.mp4", video, always=500),
            site.add("/3.mp4", video, always="cut", ranges=False),
            site.add("/4.mp4", video, always=429),
        ]
        vidgist.batch(site.add_feed("/feed", urls), tmp_path / "out", QUICK)
    calm, troubled, *failed = lines_of(tmp_path / "out")
    assert "coffee" in text_of(calm)
    assert troubled["sentences"] == calm["sentences"]
    for line, cause in zip(failed, ["HTTP 500", "cut off", "HTTP 429"], strict=True):
        assert cause in line["error"]
    assert not list(cache_root.glob("downloads/*"))


def test_the_next_group_is_downloaded_ahead_and_only_once():
    worker = Supervisor(JobOptions(QUICK, with_summary=False))
    with Site() as site:
        upcoming = [Source.at(site.add("/next.srt", as_srt(note(2))))]
        try:
            worker.process([Source("a", text=note(1))], upcoming)
            deadline = time.monotonic() + 60
            while len(site.requests["/next.srt"]) < 2:
                assert time.monotonic() < deadline
                time.sleep(0.02)
            (finished,) = worker.process(upcoming, [])
        finally:
            worker.close()
        assert (text_of(finished.result), len(site.requests["/next.srt"])) == (note(2), 2)
