import pytest


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """Ingest loads no model, so each test can have a cache of its own."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("VIDGIST_CACHE_DIR", str(folder))
    return folder
