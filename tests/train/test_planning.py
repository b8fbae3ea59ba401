"""Recipes, the order of examples, and what is done to them first."""

import json
from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_models import pairs, write_recipe, write_rows

from vidgist import InputError, SettingsError
from vidgist.train import batching, preparation
from vidgist.train.curriculum import plan
from vidgist.train.optimizers import learning_rate
from vidgist.train.recipe import Optimizer, Phase, Training, built_in_recipes, load_recipe

PHASES = [Phase(name="a", train="a", epochs=2), Phase(name="b", train="b", epochs=2)]


@pytest.mark.parametrize(
    ("order", "names"),
    [("phases", ["a", "b"]), ("repeated", ["a", "b", "a", "b"]), ("shuffled", ["shuffled"])],
)
def test_every_order_shows_the_same_examples(order, names):
    legs = plan(PHASES, [5, 7], Training(order=order, batch=4))
    assert [leg.name for leg in legs] == names
    shown = Counter(tuple(pick) for leg in legs for pick in leg.picks.tolist())
    assert shown == {(corpus, row): 2 for corpus, size in enumerate([5, 7]) for row in range(size)}


def test_replay_mixes_in_the_earlier_phases():
    phases = [PHASES[0], Phase(name="b", train="b", steps=10, replay=0.25)]
    _, last = plan(phases, [5, 100], Training(batch=4))
    assert Counter(last.picks[:, 0].tolist()) == {0: 10, 1: 30}


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, 5000), st.integers(1, 70), st.integers(1, 20), st.data())
def test_steps_hold_each_example_once_and_can_start_anywhere(size, batch, micro_batch, data):
    training = Training(batch=batch, micro_batch=micro_batch)
    (leg,) = plan([Phase(name="a", train="a")], [size], training)

    def rows(done):
        def fetch(_, row, __):
            return SimpleNamespace(row=row, source_length=1 + row * 37 % 900, target_length=row % 9)

        steps = batching.steps(leg, done, training, fetch)
        return [[item.row for part in step for item in part] for step in steps]

    whole, done = rows(0), data.draw(st.integers(0, leg.steps - 1))
    assert sorted(row for step in whole for row in step) == list(range(size))
    assert len(whole) == leg.steps
    assert all(len(step) == batch for step in whole[:-1])
    assert rows(done) == whole[done:]


def test_the_papers_schedule_peaks_after_its_warm_up():
    decoder, noam = Optimizer(rate=0.2, warmup=10_000), Training(schedule="noam")
    rates = [learning_rate(decoder, noam, step, 200_000) for step in (5_000, 10_000, 40_000)]
    assert rates == pytest.approx([0.001, 0.002, 0.001])


@pytest.mark.parametrize("name", built_in_recipes())
def test_built_in_recipes_load(name, tmp_path):
    assert load_recipe(name, tmp_path).phases[-1].name in ("how2", "videos")


def test_the_papers_model_has_180_million_parameters(tmp_path):
    import torch

    from vidgist.stages.networks.bertsum.abstractive import Abstractor
    from vidgist.stages.networks.bertsum.config import Config, Specials

    specials = Specials(pad=0, cls=101, sep=102, mask=103, unknown=100)
    model = load_recipe("paper", tmp_path).model
    with torch.device("meta"):
        built = Abstractor(Config(model=model, specials=specials, encoder={"model_type": "bert"}))
    unused_pooler = 768 * 769
    assert sum(weight.numel() for weight in built.parameters()) + unused_pooler == 180_222_522


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"training": {"bach": 3}}, "unknown setting, training.bach"),
        ({"training": {"batch": 0}}, "wrong at training.batch"),
        ({"phases": [{"steps": 1, "epochs": 1}]}, "phases.1: give epochs or steps"),
        ({"model": {"vocabulary": 100}}, "needs copy_attention"),
        ({"cleaning": {"remove": ["("]}}, "no regular expression"),
    ],
)
def test_a_wrong_recipe_names_its_fault(tmp_path, change, message):
    with pytest.raises(SettingsError, match=message):
        load_recipe(write_recipe(tmp_path, "encoder", **change))


def test_a_recipe_saved_on_windows_is_the_same_recipe(tmp_path):
    path = write_recipe(tmp_path, "encoder")
    clean = load_recipe(path)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert load_recipe(path) == clean


def prepare(folder, phase, **tables):
    recipe = load_recipe(write_recipe(folder, "encoder", phases=[phase], **tables))
    return preparation.prepare(recipe, "cpu")[0]


def test_bad_rows_and_test_rows_are_counted_and_left_out(tmp_path):
    good, test = pairs(10), pairs(2, seed=5)
    leaked = {**test[0], "text": test[0]["text"].lower().replace(".", "")}
    path = write_rows(tmp_path / "rows.jsonl", [*good, leaked, {"text": "No summary here."}])
    path.write_text(path.read_text() + "{broken\n")
    corpus = prepare(
        tmp_path, {"train": path.name, "test": write_rows(tmp_path / "t.jsonl", test).name}
    )
    census = corpus.census["train"]
    assert (len(corpus.train), len(corpus.valid), census.left_out.total()) == (9, 1, 3)
    assert census.left_out["also in a test split"] == 1


def test_a_missing_corpus_is_named_before_any_work(tmp_path):
    recipe = load_recipe(write_recipe(tmp_path, "encoder", phases=[{}, {"train": "gone.jsonl"}]))
    with pytest.raises(InputError, match="train split of part1"):
        preparation.check_readable(recipe)


def test_pairs_are_cleaned_as_transcripts_are_and_only_once(tmp_path, monkeypatch):
    text = (
        "hi everyone my name is karen walsh and welcome back to my channel today we re making "
        "soup first chop the onions and do n t let them burn then add the stock"
    )
    rows = [{"text": text, "summary": "Karen Walsh makes soup."}] * 2
    phase = {"train": write_rows(tmp_path / "rows.jsonl", rows).name}
    example = prepare(tmp_path, phase, cleaning={}).train[0]
    assert len(example.sentences) > 1
    assert "don't let them burn" in " ".join(example.sentences)
    assert not any(word in json.dumps(example.sentences).lower() for word in ("karen", "welcome"))
    assert example.summary == ["[Person 1] makes soup."]

    monkeypatch.setattr(preparation, "clean", None)
    assert prepare(tmp_path, phase, cleaning={}).train[0] == example


def test_a_corpus_keeps_its_own_test_rows_out_unasked(tmp_path):
    (tmp_path / "corpus").mkdir()
    write_rows(tmp_path / "corpus" / "train.jsonl", pairs(10))
    write_rows(tmp_path / "corpus" / "test.jsonl", pairs(3))
    assert prepare(tmp_path, {"train": "corpus"}).census["train"].left_out == {
        "also in a test split": 3
    }


def test_an_edited_description_file_is_read_again(tmp_path):
    (tmp_path / "tran.tok.txt").write_text("a1 now we make tea .\na2 now we make jam .\n")
    for word in ("old", "newer"):
        (tmp_path / "desc.tok.txt").write_text(f"a1 {word} .\na2 {word} .\n")
        assert word in prepare(tmp_path, {"train": "tran.tok.txt"}).train[0].summary[0]


def test_a_long_unlabelled_text_is_used_whole_in_short_stretches(tmp_path):
    lines = [f"Line {number} says stir it." for number in range(2000)]
    rows = write_rows(tmp_path / "cv-talk.jsonl", [{"text": "\n".join(lines)}])
    corpus = prepare(tmp_path, {"train": rows.name, "objective": "gap-sentences"})
    parts = [e.sentences for split in (corpus.train, corpus.valid) for e in split.sample(1000)]
    assert sorted(line for part in parts for line in part) == sorted(lines)
    assert max(map(len, parts)) <= 70
