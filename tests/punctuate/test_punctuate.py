import random

import numpy as np
import pytest

from vidgist.stages.core.spelling import bare
from vidgist.stages.core.transcript import Sentence, Transcript, Word, spread_words
from vidgist.stages.punctuate import punctuate
from vidgist.stages.punctuate.restore import restore
from vidgist.stages.tagging.labels import COLUMNS, LABEL_COUNT, Mark
from vidgist.stages.tagging.tagger import Tags

GOOD = [
    "Dr. Lee uses version 3.5 of node.js, i.e. the old one, in the U.S. office.",
    'She asked, "Is C++ faster?" and nobody knew.',
    "Let x be i plus one in the US, UK, EU AND UAE.",
    "Run git add . before you commit!",
    "It weighs approx. 5 kg; see https://example.com/a.b for more.",
]
BARE = (
    "first we mix the grout in a bucket it should be about as thick as peanut butter "
    "why does that matter if it is too wet it will crack when it dries "
    "i bought this bag in chicago last monday and it is still good"
)


def sentences(text):
    (result,) = punctuate([Transcript.from_texts([text])])
    return [sentence.text for sentence in result.sentences]


def test_good_punctuation_is_only_split():
    assert sentences(" ".join(GOOD)) == GOOD


@pytest.mark.parametrize("spell", [str, str.upper])
def test_marks_and_capitals_are_restored(spell):
    restored = sentences(spell(BARE))
    assert restored[0].replace(",", "") == "First we mix the grout in a bucket."
    assert "Why does that matter?" in restored
    assert "I bought this bag in Chicago last Monday" in restored[-1]


def test_only_the_stretch_without_punctuation_changes():
    restored = sentences(f"{GOOD[0]} {BARE}. {GOOD[1]}")
    assert (restored[0], restored[-1]) == (GOOD[0], GOOD[1])
    assert "Why does that matter?" in restored


def test_lower_case_with_marks_keeps_its_marks():
    assert sentences("well , i live in paris . do you ?") == ["Well, I live in Paris.", "Do you?"]


def test_numbers_and_code_stay_intact():
    text = " ".join(sentences("node.js 3.5 is out so install it from example.com/dl and use C++"))
    for term in ("node.js", "3.5", "example.com/dl", "C++"):
        assert term in text


def test_a_list_of_acronyms_is_not_shouting():
    assert sentences("We use HTML, CSS, PHP, SQL, AWS and Go.") == [
        "We use HTML, CSS, PHP, SQL, AWS and Go."
    ]


def test_a_pause_decides_a_doubtful_sentence_end():
    chances = np.zeros((4, LABEL_COUNT), np.float16)
    chances[:, COLUMNS[Mark]] = np.log([0.87, 0.02, 0.1, 0.01])
    words = (Word("stir", 0, 1), Word("well", 1, 2), Word("then", 3.5, 4), Word("wait", 4, 5))
    restored = restore(Transcript((Sentence(words),)), Tags(chances))
    assert [sentence.text for sentence in restored.sentences] == ["Stir well.", "Then wait."]


@pytest.mark.parametrize("seed", range(10))
def test_no_word_time_or_speaker_changes(seed):
    rng = random.Random(seed)
    pool = [*BARE.split(), *" ".join(GOOD).replace(" . ", " ").split(), "é", "—", "'s", "(", "$5"]
    turns = tuple(
        Sentence(spread_words(" ".join(rng.choices(pool, k=rng.randint(1, 90))), at, at + 9), name)
        for at, name in ((0, "A"), (10, "B"), (20, None))
    )

    def outline(transcript):
        return [
            (bare(word.text), word.start, word.end, sentence.speaker)
            for sentence in transcript.sentences
            for word in sentence.words
        ]

    assert outline(punctuate([Transcript(turns)])[0]) == outline(Transcript(turns))


def test_an_empty_transcript_stays_empty():
    assert punctuate([Transcript(())]) == [Transcript(())]


def test_the_tagger_reads_only_the_transcripts_that_lack_something():
    texts = [GOOD[0], BARE, "It works. it is red."]
    results = punctuate([Transcript.from_texts([text]) for text in texts])
    assert [bool(result.tags) for result in results] == [False, True, True]
    assert results[2].text == "It works. It is red."
