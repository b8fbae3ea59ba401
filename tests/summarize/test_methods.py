"""What each kind of summarizer makes of its model's output, which is set by hand here."""

import numpy as np
import pytest
from summary_samples import PUNCTURE, talk_about, timed, topic_of

import vidgist
from vidgist.stages.summarize import bertsum, chat, judge, summarize
from vidgist.stages.summarize.search import NOT_COVERED

LINES = PUNCTURE.strip().splitlines()
DESCRIPTION = [
    "Learn how to repair a flat bicycle tire with tips from a professional mechanic in this free "
    "video.",
    "Our expert lets the glue dry for five minutes.",
]


class Agreeing:
    def __init__(self, device):
        self.entailment = lambda passage, sentence: 1.0


@pytest.fixture(autouse=True)
def _no_large_models(monkeypatch):
    monkeypatch.delattr(chat, "Chat")
    monkeypatch.setattr(judge, "Judge", None)


@pytest.mark.parametrize("summarizer", ["bertsum-ext", "matchsum"])
@pytest.mark.parametrize("lines", [LINES, ["Um, so.", "Short.", "Very.", "Uh, yes."]])
def test_an_extract_is_the_chosen_sentences_as_they_were_said(summarizer, lines, monkeypatch):
    monkeypatch.setattr(bertsum, "score_sentences", lambda *_: [np.full(len(lines), 0.5)])
    monkeypatch.setattr(bertsum, "extract", lambda *_, **__: [[0, 3]])
    (summary,) = summarize([timed(lines)], summarizer=summarizer)
    assert summary.text == f"{lines[0]} {lines[3]}"
    assert [point.start for point in summary.sentences] == [0, 15]


def test_an_invented_expert_is_cut_off_or_replaced(monkeypatch):
    monkeypatch.setattr(bertsum, "generate", lambda *_: [DESCRIPTION])
    monkeypatch.setattr(judge, "Judge", Agreeing)
    (summary,) = summarize([timed(PUNCTURE)], summarizer="bertsum-abs")
    assert [(point.text, point.start, point.quoted) for point in summary.sentences] == [
        ("Learn how to repair a flat bicycle tire.", 0, False),
        (LINES[5], 25, True),
    ]


@pytest.mark.parametrize("lines", [LINES, ["Short."], ["Um."]])
@pytest.mark.parametrize("words", [None, 5])
def test_unchecked_output_is_the_models_to_the_letter(lines, words, monkeypatch):
    monkeypatch.setattr(bertsum, "generate", lambda *_: [DESCRIPTION])
    (summary,) = summarize([timed(lines)], summarizer="bertsum-abs", checked=False, words=words)
    assert summary.text == " ".join(DESCRIPTION)


def test_a_long_recording_is_generated_chapter_by_chapter(monkeypatch):
    def generate(documents, *_):
        return [[sentences[0].replace("change", "alter")] for sentences in documents]

    monkeypatch.setattr(bertsum, "generate", generate)
    monkeypatch.setattr(judge, "Judge", Agreeing)
    transcript = timed(talk_about("bread", 70) + talk_about("bees", 70))
    (summary,) = summarize([transcript], summarizer="bertsum-abs")
    assert {topic_of(chapter.text) for chapter in summary.chapters} == {"bread", "bees"}
    assert all("alter" in chapter.text for chapter in summary.chapters)


def test_each_transcript_gets_its_own_answer_or_a_refusal():
    transcripts = [timed(talk_about("stars", 20)), timed(PUNCTURE)]
    query = "How long must the glue dry?"
    refusal, answer = summarize(transcripts, summarizer="textrank", query=query)
    assert (refusal.text, refusal.sentences) == (NOT_COVERED, ())
    assert LINES[5] in answer.text


@pytest.mark.parametrize(("selector", "used"), [(None, ["bertsum-ext"]), ("textrank", [])])
def test_a_writer_can_do_without_bertsums_weights(selector, used, monkeypatch):
    class Silent:
        def reply(self, requests, label):
            return [""] * len(requests)

    def score_sentences(documents, model, device):
        asked.append(model)
        return [np.full(len(sentences), 0.5) for sentences in documents]

    asked = []
    monkeypatch.setattr(bertsum, "score_sentences", score_sentences)
    monkeypatch.setattr(chat, "Chat", lambda *_: Silent(), raising=False)
    settings = vidgist.Settings(selector=selector, check=False)
    assert vidgist.summarize(text=PUNCTURE, settings=settings).summary.points
    assert asked == used


def test_a_selector_must_score_sentences():
    with pytest.raises(vidgist.SettingsError, match="Unknown selector 'bertsum-abs'"):
        vidgist.summarize(text=PUNCTURE, settings=vidgist.Settings(selector="bertsum-abs"))


def test_a_writer_is_not_asked_about_a_transcript_that_says_nothing():
    transcript = timed(["Yeah, okay, I mean, you know, it is what it is."] * 8)
    assert summarize([transcript], checked=False)[0].text == transcript.text
