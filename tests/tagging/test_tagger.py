import random

import numpy as np
import pytest
import torch
from transformers import AutoModel

from vidgist.stages.core import hub
from vidgist.stages.networks.tagger import LAYERS, Tagger
from vidgist.stages.tagging import tagger
from vidgist.stages.tagging.labels import LABEL_COUNT, Entity
from vidgist.stages.tagging.pieces import ENCODER, ENCODER_FILES, WINDOW


def test_the_untrained_network_is_the_hub_encoder_and_texts_in_a_row_stay_apart():
    folder = hub.fetch(ENCODER, ENCODER_FILES)
    network = Tagger(folder, LABEL_COUNT)
    network.output = torch.nn.Linear(768, 768, bias=False)
    torch.nn.init.eye_(network.output.weight)
    tokens = torch.tensor([[0, 20, 1929, 16, 7727, 2]])
    positions = torch.arange(6)[None]
    with torch.no_grad():
        expected = AutoModel.from_pretrained(folder)(tokens, output_hidden_states=True)
        packed = network(torch.cat([tokens.flip(1), tokens], 1), positions.repeat(1, 2))
    assert torch.allclose(packed[:, 6:], expected.hidden_states[LAYERS], atol=1e-3)


@pytest.mark.parametrize("seed", range(20))
def test_windows_answer_for_every_word_once(seed):
    rng = random.Random(seed)
    vocabulary = ["a", "grout", "<s>", "pneumonoultramicroscopic", "𝔘𝔫𝔦" * 40, "x" * 5000]
    words = rng.choices(vocabulary, k=rng.choice([1, 2, 30, 100, 700]))
    covered = []
    for window in tagger._windows(0, words):
        assert len(window.tokens) <= WINDOW
        covered += range(window.first_word, window.first_word + len(window.bounds) - 1)
    assert covered == list(range(len(words)))


def test_a_name_is_found_wherever_it_falls_in_a_long_text():
    filler = "then you spread the grout over the tiles and wipe it off with a sponge".split()  # noqa: SIM905
    words = [*filler, "my", "neighbour", "priyanka", "showed", "me", "that"] * 40
    (tags,) = tagger.tag_words([words], "cpu")
    found = tags.of(Entity).argmax(1) == Entity.PERSON
    assert [word for word, is_name in zip(words, found, strict=True) if is_name] == [
        "priyanka"
    ] * 40


def test_company_in_a_batch_changes_nothing():
    texts = [f"today we grout floor number {number} with sam".split() for number in range(30)]
    together = tagger.tag_words(texts, "cpu")
    (alone,) = tagger.tag_words(texts[7:8], "cpu")
    assert np.array_equal(together[7].log_chances, alone.log_chances)
