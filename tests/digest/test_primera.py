import pytest
import torch
import transformers
from course_samples import SHARED, course
from summary_samples import talk_about, timed

from vidgist.stages.core import hub
from vidgist.stages.summarize import seq2seq
from vidgist.stages.summarize.digest.joining import summarize_jointly
from vidgist.stages.summarize.digest.primera import SEPARATOR, fill_windows
from vidgist.stages.summarize.digest.record import Citation
from vidgist.stages.summarize.digest.writing import Writer
from vidgist.stages.summarize.passages import read_passages

WINDOW = 304


@pytest.fixture(scope="module")
def led(tmp_path_factory):
    """Random weights, with a tokenizer like PRIMERA's."""
    folder = str(tmp_path_factory.mktemp("led"))
    files = hub.fetch("FacebookAI/roberta-base", ["config.json", "tokenizer.json"])
    tokenizer = transformers.AutoTokenizer.from_pretrained(files)
    tokenizer.add_tokens([SEPARATOR], special_tokens=True)
    sizes = {"layers": 1, "ffn_dim": 8, "attention_heads": 1}
    config = transformers.LEDConfig(
        vocab_size=len(tokenizer),
        d_model=8,
        attention_window=8,
        max_encoder_position_embeddings=WINDOW,
        max_decoder_position_embeddings=24,
        **{f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()},
    )
    torch.manual_seed(0)
    transformers.LEDForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def documents_in(window, model):
    return model.tokenizer.decode(window.ids).split(SEPARATOR)


def test_budgets_go_to_the_best_sentences_and_what_is_left_to_longer_documents(led):
    model = seq2seq.load(led, "cpu")
    texts = [talk_about("bees", 50), ["Type <doc-sep> or </s> here."], talk_about("stars", 50)]
    recordings = [read_passages(timed(lines).kept) for lines in texts]
    last_first = [range(len(passages))[::-1] for passages in recordings]
    (window,) = fill_windows(recordings, last_first, model)
    bees, _, stars, end = documents_in(window, model)
    assert (bees[:3], end, window.ids.count(model.tokenizer.eos_token_id)) == ("<s>", "</s>", 1)
    assert bees.endswith(" ".join(texts[0][-7:]))
    assert stars.endswith(" ".join(texts[2][-7:]))
    assert WINDOW - 16 < len(window.ids) <= WINDOW


def test_many_documents_are_all_read_in_several_windows(led):
    model = seq2seq.load(led, "cpu")
    recordings = [read_passages(timed(talk_about("bees", 20, seed)).kept) for seed in range(7)]
    windows = fill_windows(recordings, [range(20)] * 7, model)
    assert [len(documents_in(window, model)) - 1 for window in windows] == [2, 2, 3]
    assert {number for window in windows for number, _ in window.places} == set(range(7))
    assert all(len(window.ids) <= WINDOW for window in windows)


def test_attention_is_global_on_the_separators_and_nonsense_gives_way_to_quotes(led, monkeypatch):
    model = seq2seq.load(led, "cpu")
    calls, generate = [], model.network.generate
    monkeypatch.setattr(model.network, "generate", lambda **k: calls.append(k) or generate(**k))
    summary = summarize_jointly(course(), words=40, writer=Writer(led))
    (call,) = calls
    attending = call["input_ids"][call["global_attention_mask"].bool()]
    assert model.tokenizer.convert_ids_to_tokens(attending) == ["<s>", *[SEPARATOR] * 3]
    assert summary == summarize_jointly(course(), words=40)


def test_what_the_model_writes_is_checked_and_cited(led, monkeypatch):
    true = "Uneven watering makes a ripening tomato split its skin."
    reply = f"{true} {SHARED.replace('six', 'twelve')} {true}"
    monkeypatch.setattr(seq2seq.load(led, "cpu"), "generate", lambda *arguments: [reply])
    summary = summarize_jointly(course(), writer=Writer(led))
    (sentence,) = summary.sentences
    assert (summary.text, sentence.quoted) == (true, False)
    assert sentence.citations == (Citation(2, 15, 19.5),)
    assert "twelve" in summarize_jointly(course(), writer=Writer(led, checked=False)).text
