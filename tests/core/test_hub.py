from contextlib import nullcontext

import huggingface_hub
import pytest

from vidgist.stages.core import progress
from vidgist.stages.core.errors import ModelError
from vidgist.stages.core.hub import fetch


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """Stands in for the hub, and lists the requests."""
    monkeypatch.setenv("VIDGIST_CACHE_DIR", str(tmp_path / "cache"))
    requests = []

    def download(model, tqdm_class, **options):
        requests.append(model)
        if model == "far/away":
            raise OSError("No route to host\nand more")
        tqdm_class(total=10, unit="B").update(4)
        (tmp_path / "model.safetensors").touch()
        return str(tmp_path)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return requests


def test_the_hub_is_asked_again_only_when_a_file_is_gone(downloads, tmp_path):
    assert fetch("a/b", ["*.safetensors"]) == fetch("a/b", ["*.safetensors"]) == tmp_path
    assert downloads == ["a/b"]
    (tmp_path / "model.safetensors").unlink()
    fetch("a/b", ["*.safetensors"])
    assert downloads == ["a/b", "a/b"]


def test_progress_is_reported_not_printed(downloads, capsys):
    seen = []
    with progress.showing(lambda label: nullcontext(lambda *amounts: seen.append(amounts))):
        fetch("a/b", ["*.safetensors"])
    assert seen == [(4, 10)]
    assert capsys.readouterr() == ("", "")
    assert huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY


def test_a_failure_is_one_line(downloads):
    with pytest.raises(
        ModelError, match=r"^The model far/away is unavailable: No route to host\.$"
    ):
        fetch("far/away", ["*.json"])


def test_a_folder_never_reaches_the_hub(downloads, tmp_path):
    with pytest.raises(ModelError, match="does not exist"):
        fetch(str(tmp_path / "missing"), ["*.safetensors"])
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(ModelError, match="no weights in safetensors"):
        fetch(str(tmp_path), ["*.safetensors"])
    assert fetch(str(tmp_path), ["*.json"]) == tmp_path
    assert downloads == []
