import random
from pathlib import Path

from vidgist.stages.tagging.labels import Case, Entity, Mark, Role
from vidgist.stages.tagging.tagger import pieces
from vidgist.train.tagger import labelling, sources
from vidgist.train.tagger.batches import draw_batch
from vidgist.train.tagger.labelled import Example, read_written, respell
from vidgist.train.tagger.names import names_by_origin


class OneName:
    def person(self, rng):
        return "Ada", "Okafor"


def test_marks_and_capitals_are_read_from_written_text():
    words = read_written(["Well,", "Dr.", "Lee", "joined", "NASA.", "Why?"])
    marks = [Mark.COMMA, Mark.NONE, Mark.NONE, Mark.NONE, Mark.PERIOD, Mark.QUESTION]
    assert [word.mark for word in words] == [(mark,) for mark in marks]
    cases = [(), (Case.TITLE,), (Case.TITLE,), (Case.LOWER,), (Case.UPPER,), ()]
    assert [word.case for word in words] == cases


def test_a_passage_is_labelled_by_its_markup():
    passage = "<intro>Hi, I'm {full}, and</intro> {=Will} will help."
    words = labelling.from_passage(passage, OneName(), random.Random(0))
    assert [w.text for w in words if w.entity == (Entity.PERSON,)] == ["Ada", "Okafor,", "Will"]
    assert [w.role for w in words] == [(Role.INTRO,)] * 5 + [(Role.CONTENT,)] * 3


def test_every_shipped_passage_has_valid_markup():
    for path in Path(sources.HERE, "passages").glob("*.txt"):
        for line in path.read_text("utf-8").splitlines():
            words = labelling.from_passage(line, OneName(), random.Random(0))
            assert words
            assert not any(set(word.text) & set("{}<>") for word in words), line


def test_held_out_names_are_never_swapped_in():
    def all_names(held_out):
        origins = names_by_origin(held_out=held_out).values()
        return {name for lists in origins for names in lists for name in names}

    assert len(all_names(True)) > 1000
    assert all_names(True).isdisjoint(all_names(False))


def test_packed_rows_keep_each_word_with_its_label():
    class Greetings:
        def draw(self, rng):
            words = labelling.from_passage("Then {last} " + "waits " * 30, OneName(), rng)
            return Example(respell(words, rng), opens=True)

    batch = draw_batch(Greetings(), pieces(), random.Random(1))
    people = batch.allowed[:, 8] & ~batch.allowed[:, 7]
    spellings = [pieces().of(name) for name in ("Okafor", "okafor", "OKAFOR")]
    assert people.sum() > 20
    for row in batch.pooling[people]:
        assert batch.tokens.flatten()[row > 0].tolist() in spellings
