import os
import stat

import pytest

from vidgist import InputError, ModelError
from vidgist.cache import Cache, Entry, make_key, model_version
from vidgist.source import Source
from vidgist.stages.core.transcript import Transcript
from vidgist.steps import Item, Step, Task

TRANSCRIPT = Transcript.from_texts(["Water the ferns."])
KEY = make_key("a")


@pytest.fixture
def stored(cache_root):
    Cache().put(KEY, Entry.of(TRANSCRIPT))
    (path,) = (cache_root / "results").rglob("*.gz")
    return path


def test_an_entry_is_private_and_comes_back(stored):
    assert Cache().get(KEY, Transcript).value == TRANSCRIPT
    assert stat.S_IMODE(stored.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "damage",
    [lambda d: b"", lambda d: d[:-5], lambda d: d[:20] + bytes([d[20] ^ 1]) + d[21:], bytes.upper],
)
def test_a_damaged_entry_is_a_miss(stored, damage):
    stored.write_bytes(damage(stored.read_bytes()))
    assert Cache().get(KEY, Transcript) is None


def test_an_entry_can_expire(stored):
    os.utime(stored, (0, 0))
    assert Cache().get(KEY, Transcript, max_age=3600) is None


def test_a_disabled_cache_neither_reads_nor_writes(stored):
    Cache(enabled=False).put(make_key("b"), Entry.of(TRANSCRIPT))
    assert Cache(enabled=False).get(KEY, Transcript) is None
    assert Cache().get(make_key("b"), Transcript) is None


def test_new_weights_in_a_folder_are_a_new_version(tmp_path):
    (tmp_path / "model.safetensors").write_text("old")
    before = model_version(str(tmp_path))
    (tmp_path / "model.safetensors").write_text("newer")
    assert model_version(str(tmp_path)) != before


def run_step(words, compute):
    calls = []

    def recorded(values):
        calls.append(values)
        return compute(values)

    tasks = [Task(Item(Source(word)), word, lambda word=word: word) for word in words]
    outputs = Step("shout", 1, str, recorded).run(tasks, Cache())
    return [task.item.error or outputs[task.item].value for task in tasks], calls


def test_a_step_makes_one_call_for_what_is_new():
    def shout(words):
        return [word.upper() for word in words]

    assert run_step(["a", "b", "a"], shout) == (["A", "B", "A"], [["a", "b"]])
    assert run_step(["b", "c"], shout) == (["B", "C"], [["c"]])


def test_one_failure_costs_only_itself_and_is_not_quoted(monkeypatch):
    monkeypatch.delenv("VIDGIST_DEBUG", raising=False)

    def compute(words):
        if "secret" in words:
            raise ValueError("secret")
        return [InputError("No.") if word == "refused" else word for word in words]

    (good, crashed, refused), _ = run_step(["good", "secret", "refused"], compute)
    assert (good, str(refused)) == ("good", "No.")
    assert "ValueError in shout" in str(crashed)
    assert "secret" not in str(crashed)


def test_a_missing_model_is_not_asked_for_again_for_each_input():
    def compute(words):
        raise ModelError("Unavailable.")

    errors, calls = run_step(["a", "b"], compute)
    assert ([type(error) for error in errors], len(calls)) == ([ModelError] * 2, 1)
