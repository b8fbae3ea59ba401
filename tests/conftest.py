"""Every test starts with an empty result cache of its own. Prepared models are shared."""

import signal

import pytest

from vidgist.stages.core.folders import cache_folder

MODELS = cache_folder("models")

# A shell's background job ignores Ctrl-C, and the programs that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def _use_new_cache(tmp_path_factory, monkeypatch):
    root = tmp_path_factory.mktemp("cache")
    (root / "models").symlink_to(MODELS, target_is_directory=True)
    monkeypatch.setenv("VIDGIST_CACHE_DIR", str(root))
    return root


@pytest.fixture(scope="session", autouse=True)
def _cache_for_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        _use_new_cache(tmp_path_factory, monkeypatch)
        yield


@pytest.fixture(autouse=True)
def cache_root(tmp_path_factory, monkeypatch):
    return _use_new_cache(tmp_path_factory, monkeypatch)
