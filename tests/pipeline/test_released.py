"""What release 0.1.0 stored still opens. That release wrote these files, so never edit them."""

import json
import shutil
from pathlib import Path

import pytest
from talks import QUICK, lines_of, note

import vidgist
from vidgist import Result
from vidgist.render import FORMATS, render

STORED = Path(__file__).with_name("release_0.1.0")
RESULT = json.loads((STORED / "result.json").read_bytes())
ROWS = json.loads((STORED / "rows.json").read_bytes())


@pytest.mark.parametrize("data", [RESULT, *lines_of(STORED / "batch")], ids=lambda data: data["id"])
def test_a_result_opens_whole(data):
    assert Result.from_dict(data).to_dict() == {k: v for k, v in data.items() if k != "files"}


@pytest.mark.parametrize("format", FORMATS)
def test_a_result_renders_in_every_format(format):
    shown = render(Result.from_dict(RESULT), format)
    assert ("Care and use" if format.startswith("chapters") else "Turn the heap") in shown


def test_a_batch_folder_resumes(tmp_path):
    out = shutil.copytree(STORED / "batch", tmp_path / "out")
    before = lines_of(out)
    rows = [{"id": "new", "text": note(7)}, *ROWS]

    report = vidgist.batch(rows, out, QUICK)
    assert (report.done + report.skipped, report.failed) == (3, 1)
    new, *after = lines_of(out)
    for key in ("id", "error", "files", "sentences"):
        assert [line[key] for line in after] == [line[key] for line in before]
    assert new["files"] == ["items/000004-new.md", "items/000004-new.html"]
    assert len(list((out / "items").iterdir())) == 6
    assert vidgist.batch(rows, out, QUICK).skipped == 3
