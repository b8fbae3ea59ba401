from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from vidgist.stages.core.errors import ModelError
from vidgist.stages.core.prepared import Job, prepare


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VIDGIST_CACHE_DIR", str(tmp_path / "cache"))


def test_a_job_runs_once_for_each_version_and_weights(tmp_path):
    weights = tmp_path / "weights"
    weights.write_text("old")
    job = Job("toy_jobs:copy", (weights, str(tmp_path / "log")))
    with ThreadPoolExecutor(3) as pool:
        assert len({folder for (folder,) in pool.map(prepare, [job] * 3)}) == 1
    assert (tmp_path / "log").read_text() == "."
    prepare(replace(job, version=2))
    weights.write_text("newer")
    assert (prepare(job)[0] / "copy").read_text() == "newer"
    assert (tmp_path / "log").read_text() == "..."


def test_a_failed_job_leaves_nothing_and_names_the_cause():
    job = Job("toy_jobs:broken")
    with pytest.raises(ModelError, match=r"could not be prepared: ValueError: no good$"):
        prepare(job)
    assert not [path for path in job.folder().parent.iterdir() if path.is_dir()]
