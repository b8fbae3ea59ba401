"""Each kind of model learns its task, and its checkpoint summarizes."""

import shutil
from dataclasses import replace
from functools import cache

import pytest
import torch
from safetensors.torch import load_file
from tiny_models import pairs, save_encoder, tokenizer, write_recipe, write_rows

import vidgist
from vidgist.stages.core.torch_runner import TorchRunner
from vidgist.stages.networks.bertsum import checkpoint
from vidgist.stages.summarize import bertsum, seq2seq
from vidgist.stages.summarize.bertsum import extraction, generation
from vidgist.stages.summarize.bertsum.model import open_model
from vidgist.train.objectives.matching import margin_loss

UNSEEN = pairs(8, seed=99)
DOCUMENTS = [row["text"].splitlines() for row in UNSEEN]


def in_torch(folder):
    return replace(open_model(folder, "cpu"), load=cache(TorchRunner))


def fell(report):
    losses = [validation.loss[validation.phase] for validation in report.validations]
    return losses[-1] < losses[0]


@pytest.fixture(scope="module")
def extractor(tmp_path_factory, encoder):
    folder = tmp_path_factory.mktemp("ext")
    recipe = write_recipe(folder, encoder, "ext", model={"pooling": "mean"}, phases=[{"steps": 40}])
    vidgist.train(recipe, folder / "out")
    return folder / "out"


def test_bertsum_ext_finds_the_sentence_anywhere_in_a_long_text(extractor):
    long = ["Then stir boil chop pour it."] * 300
    long[283] = "Now we make soup."
    documents = [*DOCUMENTS, long]
    chosen = bertsum.extract(documents, extractor, "cpu")
    assert [
        [text[place][:11] for place in own] for text, own in zip(documents, chosen, strict=True)
    ] == [["Now we make"]] * 9


@pytest.mark.parametrize(
    "model", [{}, {"copy_attention": True, "shared_memory": True, "bare": True}]
)
def test_bertsum_abs_learns_to_name_the_subject(tmp_path, encoder, model):
    model = {"dropout": 0, "encoder_dropout": 0, **model}
    training = {"batch": 16, "micro_batch": 16, "save_every": 1000, "label_smoothing": 0}
    training |= {"head": {"kind": "muon", "rate": 0.02}, "encoder": {"rate": 1e-3}}
    rows = write_rows(tmp_path / "many.jsonl", pairs(600))
    recipe = write_recipe(
        tmp_path,
        encoder,
        model=model,
        training=training,
        phases=[{"train": rows.name, "steps": 250}],
    )
    assert not vidgist.train(recipe, tmp_path / "out").collapsed
    written = generation.generate(in_torch(tmp_path / "out"), DOCUMENTS)
    assert [text.rstrip(" .") for (text,) in written] == [
        row["summary"].lower()[:-1] for row in UNSEEN
    ]


def test_bertsum_ext_abs_starts_from_the_extractive_encoder(tmp_path, encoder, extractor):
    recipe = write_recipe(tmp_path, encoder, model={"frozen_layers": 1}, phases=[{"steps": 1}])
    vidgist.train(recipe, tmp_path / "out", start_from=extractor)
    name = "encoder.bert.encoder.layer.0.output.dense.weight"
    ours, theirs = (
        load_file(each / "model.safetensors")[name] for each in (tmp_path / "out", extractor)
    )
    assert ours.equal(theirs)
    assert not ours.equal(
        load_file(encoder / "model.safetensors")[name.removeprefix("encoder.bert.")]
    )


def test_a_model_to_start_from_supplies_the_recipes_gaps_and_must_fit(tmp_path, encoder, extractor):
    with pytest.raises(vidgist.SettingsError, match="heads = 2"):
        recipe = write_recipe(tmp_path, encoder, "ext", model={"heads": 4})
        vidgist.train(recipe, tmp_path / "out", start_from=extractor)
    recipe.write_text(
        'model.kind = "ext"\n[training]' + recipe.read_text().partition("[training]")[2]
    )
    vidgist.train(recipe, tmp_path / "out", start_from=extractor)
    assert open_model(tmp_path / "out", "cpu").config.model.pooling == "mean"


def test_an_hour_long_row_is_learned_whole(tmp_path, encoder):
    rows = [{**row, "text": "Then stir it.\n" * 1600 + row["text"]} for row in pairs(2)]
    phases = [{"train": write_rows(tmp_path / "long.jsonl", rows).name, "steps": 3}]
    training = {"batch": 1, "validate_every": 1}
    assert fell(
        vidgist.train(
            write_recipe(tmp_path, encoder, "ext", training=training, phases=phases),
            tmp_path / "out",
        )
    )


@pytest.mark.parametrize("model_type", ["roberta", "distilbert", "electra", "albert"])
def test_other_encoders_train_and_outlive_their_folder(tmp_path, model_type):
    encoder = save_encoder(tmp_path / "encoder", model_type)
    training = {"precision": "bfloat16", "validate_every": 2}
    recipe = write_recipe(tmp_path, encoder, training=training, phases=[{"steps": 8}])
    assert fell(vidgist.train(recipe, tmp_path / "out"))
    shutil.rmtree(encoder)
    assert len(generation.generate(in_torch(tmp_path / "out"), DOCUMENTS)) == len(DOCUMENTS)


def test_a_compact_checkpoint_stores_no_embeddings_and_nearly_the_same_weights(tmp_path, encoder):
    for compact in (False, True):
        recipe = write_recipe(
            tmp_path, encoder, "ext", model={"frozen_layers": 1}, training={"compact": compact}
        )
        vidgist.train(recipe, tmp_path / str(compact))
    assert not any(
        "embeddings" in name for name in load_file(tmp_path / "True" / "model.safetensors")
    )
    whole, small = (checkpoint.load(tmp_path / name)[0].state_dict() for name in ("False", "True"))
    torch.testing.assert_close(small, whole, atol=2e-3, rtol=0)

    config = tmp_path / "True" / "config.json"
    config.write_text(config.read_text().replace('"base":', '"base":1'))
    with pytest.raises(vidgist.ModelError, match="has changed since"):
        checkpoint.load(config.parent)


def test_matchsum_learns_to_prefer_the_better_summary(tmp_path, encoder, extractor):
    recipe = write_recipe(
        tmp_path,
        encoder,
        "matchsum",
        model={"extractor": str(extractor), "pooling": "mean"},
        phases=[{"steps": 25}],
        decoding={"pruned_to": 3, "candidate_sizes": [1, 2]},
    )
    vidgist.train(recipe, tmp_path / "out")
    scores = bertsum.score_sentences(DOCUMENTS, tmp_path / "out", "cpu")
    chosen = extraction.extract(in_torch(tmp_path / "out"), DOCUMENTS, scores)
    assert all(int(own.argmax()) in places for own, places in zip(scores, chosen, strict=True))


def test_both_margin_losses():
    assert margin_loss(torch.tensor(0.9), torch.tensor([0.8, 0.7, 0.6])) == 0
    loss = margin_loss(torch.tensor(0.5), torch.tensor([0.4, 0.7]))
    assert float(loss) == pytest.approx(0.2 / 2 + 0.3 + 0.01)


@pytest.mark.parametrize("objective", ["gap-sentences", "pyramid"])
def test_unlabelled_text_is_a_phase_like_any_other(tmp_path, encoder, objective):
    rows = [{"text": row["text"], "group": f"series {at // 3}"} for at, row in enumerate(pairs(30))]
    unlabelled = {"train": write_rows(tmp_path / "talks.jsonl", rows).name, "objective": objective}
    phases = [{**unlabelled, "steps": 8}, {"steps": 2}]
    report = vidgist.train(
        write_recipe(tmp_path, encoder, training={"validate_every": 2}, phases=phases),
        tmp_path / "out",
    )
    first, *_, last = (each.loss["part0"] for each in report.validations if each.phase == "part0")
    assert last < first


@pytest.mark.parametrize("model_type", ["bart", "pegasus", "t5", "led"])
def test_an_encoder_decoder_is_fine_tuned(tmp_path, model_type):
    from transformers import AutoConfig, AutoModelForSeq2SeqLM

    words = tokenizer("$A [SEP]")
    sizes = {"d_model": 16, "vocab_size": len(words), "pad_token_id": 0, "eos_token_id": 3}
    sizes |= {"decoder_start_token_id": 2, "forced_eos_token_id": None}
    if model_type == "t5":
        sizes |= {"num_layers": 1, "num_heads": 2, "d_ff": 32, "d_kv": 8}
    else:
        for side in ("encoder", "decoder"):
            sizes |= {f"{side}_layers": 1, f"{side}_attention_heads": 2, f"{side}_ffn_dim": 32}
        # Shorter than most of the texts.
        names = ["max_encoder_", "max_decoder_"] if model_type == "led" else ["max_"]
        sizes |= {f"{name}position_embeddings": 24 for name in names} | {"attention_window": 4}
    torch.manual_seed(0)
    base = tmp_path / "base"
    AutoModelForSeq2SeqLM.from_config(AutoConfig.for_model(model_type, **sizes)).save_pretrained(
        base
    )
    words.save_pretrained(base)

    gaps = {"steps": 2, "objective": "gap-sentences"}
    training = {"encoder": {"rate": 0.02}, "validate_every": 4}
    recipe = write_recipe(
        tmp_path, base, "seq2seq", training=training, phases=[gaps, {"steps": 30}]
    )
    untouched = seq2seq.rewrite([UNSEEN[0]["text"]], str(base), "cpu", 3)
    vidgist.train(recipe, tmp_path / "out")
    assert "make" in seq2seq.rewrite(["Now we make tea."], str(tmp_path / "out"), "cpu", 3)[0]
    assert seq2seq.rewrite([UNSEEN[0]["text"]], str(base), "cpu", 3) == untouched
