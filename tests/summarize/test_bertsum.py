"""Reading, choosing, searching and spelling; and the shipped models."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vidgist import ModelError
from vidgist.stages.core.torch_runner import TorchRunner
from vidgist.stages.networks.bertsum.config import Decoding, Specials
from vidgist.stages.networks.bertsum.inputs import Document
from vidgist.stages.summarize import bertsum
from vidgist.stages.summarize.bertsum import extraction, generation, spelling
from vidgist.stages.summarize.bertsum.beam import Search
from vidgist.stages.summarize.bertsum.consensus import expect
from vidgist.stages.summarize.bertsum.model import open_model

LESSON = [
    "Okay, so let me get this out of the way.",
    "In this clip I'm going to show you how to sharpen a chisel on a whetstone.",
    "There we go.",
    "Soak the whetstone in water for ten minutes.",
    "Hold the chisel at a steady angle and push it along the stone.",
    "Yeah, just like that.",
    "A sharp chisel cuts wood cleanly and is safer than a dull one.",
]
RECIPE = ["Today we're going to make banana pancakes.", "Mash two bananas, and whisk in the eggs."]
SPECIALS = Specials(pad=0, cls=1, sep=2, mask=3, unknown=4)


@pytest.fixture(scope="module")
def reader():
    return open_model("bertsum-ext", "cpu").reader


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(2, 1500), min_size=1, max_size=12))
def test_windows_and_blocks_hold_every_token_once(reader, lengths):
    document = Document(np.arange(sum(lengths)) + 1, np.cumsum([0, *lengths]))
    blocks = list(reader.blocks(document))
    assert sum(block.sentence_count for block in blocks) == len(lengths)
    inputs = reader.encoder_inputs(blocks, 16)
    assert inputs["tokens"].shape[1] <= reader.config.model.window
    rows = inputs["tokens"].ravel()[inputs["order"]]
    read = [row[: len(block.tokens)] for row, block in zip(rows, blocks, strict=True)]
    assert np.concatenate(read).tolist() == document.tokens.tolist()


def test_each_sentence_has_its_own_cls_and_segment(reader):
    specials = reader.config.specials
    document = reader.document(["Say [SEP] twice.", "Stop."])
    assert [document.tokens.tolist().count(token) for token in (specials.cls, specials.sep)] == [
        2,
        2,
    ]
    assert reader.encoder_inputs([document])["segments"].tolist() == [[0] * 5 + [1] * 3]


def test_a_sentence_that_shares_a_trigram_is_passed_over():
    sentences = ["Boil the brown rice.", "Serve it hot.", "Drain the brown rice.", "Eat."]
    scores = np.array([0.9, 0.2, 0.8, 0.1], np.float32)
    assert extraction.choose(sentences, scores, Decoding(sentences=2)) == [0, 1]
    assert extraction.choose(sentences, scores, Decoding(sentences=2, block_trigrams=False)) == [
        0,
        2,
    ]


class Chain:
    """A decoder whose next token depends on the last one alone."""

    def __init__(self, table):
        self.table = table

    def step(self, written):
        rows = [
            [*self.table.get(row[-1], {2: 1}).items(), (0, 1e-30), (0, 1e-30)][:3]
            for row in written
        ]
        tokens, chances = np.moveaxis(np.array([rows]), -1, 0)
        return tokens.astype(int), np.log(chances)

    def keep(self, rows, documents):
        pass


def best(table, expected=(), **decoding):
    decoding = Decoding(**{"min_tokens": 0, "max_tokens": 12, "length_penalty": 0, **decoding})
    search = Search(decoding, SPECIALS, lambda token: True)
    return search.run(Chain(table), [dict(expected)])[0][0].tokens[1:]


def test_beam_search_looks_past_the_likeliest_first_token():
    table = {1: {5: 0.6, 6: 0.4}, 5: {7: 0.5, 8: 0.5}, 6: {9: 1}}
    assert (best(table, beams=1), best(table, beams=3)) == ((5, 7, 2), (6, 9, 2))


def test_the_length_penalty_and_the_minimum_favour_longer_summaries():
    table = {1: {5: 1}, 5: {6: 0.6, 2: 0.4}, 6: {7: 1}, 7: {2: 0.6, 8: 0.4}}
    assert best(table) == (5, 2)
    assert best(table, min_tokens=2) == (5, 6, 7, 2)
    assert best(table, length_penalty=1) == (5, 6, 7, 2)


def test_no_trigram_is_written_twice():
    table = {1: {5: 1}, 5: {6: 0.99, 2: 0.01}, 6: {5: 1}}
    assert best(table, beams=1, min_tokens=2, block_trigrams=False) == (5, 6) * 6
    assert best(table, beams=1, min_tokens=2) == (5, 6, 5, 6)


def test_consensus_prefers_the_word_that_most_wordings_share():
    table = {1: {5: 0.4, 6: 0.3, 7: 0.3}, 6: {9: 1}, 7: {9: 1}}
    (expected,) = expect(Chain(table), [0], Decoding(samples=64), SPECIALS)
    assert expected[5, 0] == pytest.approx(0.4)
    assert expected[9, 0] == pytest.approx(0.6, abs=0.15)
    assert (best(table), best(table, expected, samples=64)[1:]) == ((5, 2), (9, 2))


def test_words_are_spelled_as_the_document_spells_them(reader):
    document = ["Ask [Person 1] to install Node.js at the café.", "Install it for $5."]
    tokens = reader.target(["install node js for 5", "the the chef's cafe with person 1"]).tolist()
    assert spelling.spell(tokens, document, reader) == [
        "install Node.js for $5",
        "the chef's café with [Person 1]",
    ]


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("tips on hair care hair care today", "tips on hair care today"),
        ("the theory of it", "the theory of it"),
        ("a 50 50 grind", "a 50 50 grind"),
    ],
)
def test_repeated_words_are_removed(written, kept):
    assert spelling.without_repeats(written) == kept


def test_the_shipped_extractor_prefers_substance_to_chatter():
    scores, alone, nothing = bertsum.score_sentences([LESSON, ["Hm."], []])
    assert scores.argmax() == 1
    assert min(scores[[3, 4, 6]]) > max(scores[[2, 5]])
    assert (len(alone), len(nothing)) == (1, 0)
    assert bertsum.score_sentences([LESSON])[0].tolist() == scores.tolist()


def test_the_shipped_abstractor_writes_about_its_input():
    lesson, recipe, nothing = map(" ".join, bertsum.generate([LESSON, RECIPE, []]))
    assert "chisel" in lesson.lower()
    assert "pancakes" in recipe.lower()
    assert (lesson[0].isupper(), lesson[-1], nothing) == (True, ".", "")


def test_the_abstractor_reads_to_the_end_of_a_long_text():
    chatter = ["Okay, here we go, just like that."] * 900
    assert "chisel" in " ".join(bertsum.generate([chatter + LESSON])[0]).lower()


def test_the_exported_decoder_with_its_cache_agrees_with_the_trained_network():
    import torch

    from vidgist.stages.networks.bertsum import checkpoint

    model = open_model("bertsum-abs", "cpu")
    plain = model.config.model_copy(update={"decoding": Decoding(min_tokens=5, beams=5)})
    network, _ = checkpoint.load(model.folder)
    for load in (model.load, cache(TorchRunner)):
        found = generation.search(replace(model, config=plain, load=load), [RECIPE, LESSON])
        beam, document = found[0][0], model.reader.document(RECIPE)
        inputs = {
            name: torch.from_numpy(v) for name, v in model.reader.encoder_inputs([document]).items()
        }
        source = torch.from_numpy(document.tokens)[None]
        with torch.no_grad():
            chances = torch.cat(network(source, torch.tensor([beam.tokens[:-1]]), **inputs), -1)[
                0
            ].softmax(-1)
        offered = torch.cat([network.output_tokens, source[0]])
        steps = enumerate(pairwise(beam.tokens))
        total = sum(float(chances[at, offered == token].sum().log()) for at, (_, token) in steps)
        assert beam.log_chance == pytest.approx(total, abs=0.4 if load is model.load else 1e-3)


def test_a_damaged_checkpoint_names_the_cause(tmp_path):
    config = (open_model("bertsum-ext", "cpu").folder / "config.json").read_bytes()
    (tmp_path / "config.json").write_bytes(config)
    with pytest.raises(ModelError, match=r"has no model\.safetensors"):
        bertsum.extract([LESSON], tmp_path)


@pytest.mark.parametrize(
    ("document", "summary"),
    [
        (["It is 20% off.", "The ticket costs $20."], "the ticket costs $20"),
        (["Wait 5 minutes.", "Cool it to -5 degrees."], "cool it to -5 degrees"),
        (["Forget C++.", "We write it in C#."], "we write it in C#"),
        (["Use 5 eggs.", "Add 5% salt."], "add 5% salt to 5 eggs"),
    ],
)
def test_words_with_the_same_tokens_are_told_apart_by_their_neighbours(reader, document, summary):
    assert spelling.spell(reader.target([summary]).tolist(), document, reader) == [summary]


def test_a_long_document_reads_the_same_whole_as_in_blocks(reader):
    document = reader.document(LESSON * 40)
    blocks = list(reader.blocks(document))
    whole, parts = reader.encoder_inputs([document]), reader.encoder_inputs(blocks)
    assert len(blocks) > 2
    assert whole["tokens"].tolist() == parts["tokens"].tolist()
    rows = [
        row[: len(block.tokens)] for row, block in zip(parts["frequencies"], blocks, strict=True)
    ]
    assert whole["frequencies"][0].tolist() == np.concatenate(rows).tolist()
