import json
import shutil

import pytest
import torch
import transformers
from summary_samples import PUNCTURE

from vidgist import InputError, ModelError
from vidgist.stages.core import hub
from vidgist.stages.summarize import seq2seq

FLAN = "google/flan-t5-small"
TEXT = " ".join(PUNCTURE.split())
SMALL = {"d_model": 16, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16, "init_std": 0.5}
SMALL |= {"encoder_layers": 1, "decoder_layers": 1, "eos_token_id": 1, "pad_token_id": 0}
SMALL |= {"encoder_attention_heads": 2, "decoder_attention_heads": 2, "forced_eos_token_id": 1}
POSITIONS = {
    "bart": {"max_position_embeddings": 64},
    "pegasus": {"max_position_embeddings": 64},
    "led": {
        "max_encoder_position_embeddings": 64,
        "max_decoder_position_embeddings": 32,
        "attention_window": 8,
    },
}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A folder with random weights for each class of model."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(hub.fetch(FLAN, ["*.json"]))
    folders = {}
    for kind, positions in POSITIONS.items():
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(
            kind, vocab_size=len(tokenizer), decoder_start_token_id=0, **SMALL, **positions
        )
        folders[kind] = str(tmp_path_factory.mktemp(kind))
        transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folders[kind])
        tokenizer.save_pretrained(folders[kind])
    return folders


def watch(writer, monkeypatch):
    calls, generate = [], writer.network.generate

    def recorded(**arguments):
        calls.append(arguments)
        return generate(**arguments)

    monkeypatch.setattr(writer.network, "generate", recorded)
    return calls


def test_a_real_model_summarizes_in_order_and_prints_nothing(capfd):
    bees = "Bees make honey from nectar. A hive of bees needs thirty pounds of honey in winter."
    tire, blank, honey = seq2seq.rewrite([TEXT, " ", bees], FLAN, "cpu", 15)
    assert {"tire", "tube", "patch"} & set(tire.rstrip(".").split())
    assert (blank, "honey" in honey, len(tire.split()) < 35) == ("", True, True)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("kind", POSITIONS)
def test_every_word_of_a_long_text_is_read_in_one_batch(tiny, kind, monkeypatch):
    assert seq2seq.is_seq2seq(tiny[kind])
    writer = seq2seq.load(tiny[kind], "cpu")
    windows = writer.windows(TEXT)
    parts = writer.tokenizer.batch_decode(windows, skip_special_tokens=True)
    assert " ".join(parts) == TEXT
    assert all(part.endswith(".") for part in parts)

    calls = watch(writer, monkeypatch)
    (summary,) = seq2seq.rewrite([TEXT], tiny[kind], "cpu", 1000)
    assert summary
    assert sum(int(call["attention_mask"].sum()) for call in calls) == sum(map(len, windows))
    assert len(calls) < len(windows)


def test_a_text_without_breaks_still_fits_and_special_tokens_stay_text(tiny):
    writer = seq2seq.load(tiny["bart"], "cpu")
    windows = writer.windows("xq" * 300)
    assert max(map(len, windows)) <= writer.window == 64
    assert "".join(writer.tokenizer.batch_decode(windows, skip_special_tokens=True)) == "xq" * 300
    (ids,) = writer.windows("Type </s> to stop.")
    assert ids.count(writer.tokenizer.eos_token_id) == 1


def test_a_summary_does_not_depend_on_its_company(tiny):
    texts = ["The glue dries.", "Press the patch firmly onto the tube for sixty seconds."]
    alone = [seq2seq.rewrite([text], tiny["bart"], "cpu", 5)[0] for text in texts]
    assert seq2seq.rewrite(texts, tiny["bart"], "cpu", 5) == alone
    assert alone[0] != alone[1]


def test_led_takes_ready_made_ids_with_global_attention(tiny, monkeypatch):
    writer = seq2seq.load(tiny["led"], "cpu")
    calls = watch(writer, monkeypatch)
    assert all(writer.generate([[5, 6, 99, 7, 99, 1], [5, 99, 1]], 5, global_tokens=[99]))
    assert calls[0]["global_attention_mask"].tolist() == [[1, 0, 1, 0, 1, 0], [1, 1, 0, 0, 0, 0]]
    with pytest.raises(InputError, match="reads 64 tokens at once, not 65"):
        writer.generate([[5] * 65], 5)


@pytest.mark.parametrize(
    ("written", "is_cut", "tidy"),
    [
        ("Glue dries .<n>It takes 2.5 minutes .", False, "Glue dries. It takes 2.5 minutes."),
        ("Glue dries. It takes 2.5", True, "Glue dries."),
        ("Glue dries in", True, "Glue dries in…"),
    ],
)
def test_an_unfinished_sentence_is_dropped_or_marked(written, is_cut, tidy):
    assert seq2seq._tidy(written, is_cut) == tidy


@pytest.fixture
def folder(tiny, tmp_path):
    return shutil.copytree(tiny["pegasus"], tmp_path / "model")


def test_older_weights_load_as_tensors_and_never_as_code(tiny, folder, tmp_path):
    weights = seq2seq.load(tiny["pegasus"], "cpu").network.state_dict()
    (folder / "model.safetensors").unlink()
    torch.save(weights, folder / "pytorch_model.bin")
    expected = seq2seq.rewrite(["Glue dries."], tiny["pegasus"], "cpu", 5)
    assert seq2seq.rewrite(["Glue dries."], str(folder), "cpu", 5) == expected

    class Code:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    torch.save({"weight": Code()}, folder / "pytorch_model.bin")
    with pytest.raises(ModelError, match="cannot be loaded"):
        seq2seq.load(str(folder), "cpu")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("lost", "cause"),
    [("config.json", "no config.json"), ("token*", "tokenizer"), ("model.*", "cannot be loaded")],
)
def test_an_incomplete_folder_is_named_in_one_line(folder, lost, cause):
    for file in folder.glob(lost):
        file.unlink()
    with pytest.raises(ModelError, match=cause) as caught:
        seq2seq.rewrite([TEXT], str(folder), "cpu", 5)
    assert "\n" not in str(caught.value)


def test_missing_layers_are_not_made_up(folder):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps({**config, "decoder_layers": 2}))
    with pytest.raises(ModelError, match="lacks some of its weights"):
        seq2seq.load(str(folder), "cpu")


def test_a_chat_model_is_not_seq2seq():
    assert not seq2seq.is_seq2seq("HuggingFaceTB/SmolLM2-135M-Instruct")
