import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from summary_samples import PUNCTURE, TOPICS, talk_about, timed, topic_of

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.core.transcript import Chapter, Summary, Transcript
from vidgist.stages.summarize import check_summarizer, summarize
from vidgist.stages.summarize.textrank import textrank


def extract(transcript, **options):
    return summarize([transcript], summarizer="textrank", **options)[0]


def test_the_sentence_that_shares_most_is_most_central():
    scores = textrank([("glue", "dry"), ("glue", "patch", "tube"), ("tube", "air"), ("lunch",), ()])
    assert scores[1] == 1.0
    assert scores[0] > scores[3] == pytest.approx(scores[4])


def test_points_are_the_speakers_statements_with_their_times():
    transcript = timed(PUNCTURE)
    summary = extract(transcript)
    said = {(s.text, s.start, s.end) for s in transcript.sentences}
    assert len(summary.points) + len(summary.steps) >= 6
    assert all((point.text, point.start, point.end) in said for point in summary.statements)
    assert all(point.quoted for point in summary.statements)
    assert all(point.text not in summary.text for point in summary.points)
    assert summary.text == " ".join(sentence.text for sentence in summary.sentences)
    assert "I guess" not in str(summary)
    assert summary.chapters == ()


def test_trimmed_passages_are_left_out():
    transcript = timed("Our sponsor sells the tire, tube, patch and glue kit." + PUNCTURE)
    advert, *rest = transcript.sentences
    assert "sponsor" in str(extract(transcript, points=20))
    trimmed = Transcript((replace(advert, removed="sponsor"), *rest))
    assert "sponsor" not in str(extract(trimmed, points=20))


def test_points_cover_the_whole_recording_in_order():
    summary = extract(
        timed([line for topic in TOPICS for line in talk_about(topic, 100)]), points=8
    )
    assert [topic_of(point.text) for point in summary.points] == [t for t in TOPICS for _ in "12"]


def test_a_longer_recording_gets_more_points():
    short, long = (
        extract(timed([line for topic in TOPICS for line in talk_about(topic, count)]))
        for count in (8, 200)
    )
    assert len(short.points) < len(long.points)


@pytest.mark.parametrize("words", [12, 60, 300])
def test_a_wanted_length_gives_one_text_in_time_order(words):
    transcript = timed([line for topic in TOPICS for line in talk_about(topic, 100)])
    summary = extract(transcript, words=words)
    assert len(summary.text.split()) == pytest.approx(words, abs=6, rel=0.15)
    assert summary.statements == tuple(sorted(summary.sentences, key=lambda point: point.start))
    assert all(chapter.title and not chapter.text for chapter in summary.chapters)


def test_a_plug_that_was_not_trimmed_is_not_quoted():
    plug = [
        "The flour, yeast, dough and oven of Crumb Club make every loaf a better crust.",
        "Get flour, yeast and gluten for the starter with a free trial at crumb.com/bake today.",
    ]
    lines = talk_about("bread", 15) + plug + talk_about("bread", 15, seed=1)
    assert "rumb Club" not in str(extract(timed(lines)))


def test_a_repeated_sentence_is_given_once():
    summary = extract(timed(PUNCTURE.strip().splitlines() * 5), points=30)
    texts = [point.text for point in summary.points]
    assert len(set(texts)) == len(texts) > 3


@pytest.mark.parametrize("count", [0, 1, 3])
def test_the_number_of_points_can_be_set(count):
    assert len(extract(timed(PUNCTURE), points=count).points) == count


@pytest.mark.parametrize(
    "summarizer", ["smollm2", "bertsum-abs", "textrank", "nobody/no-such-model"]
)
def test_a_very_short_transcript_is_returned_as_it_is_without_a_model(summarizer):
    transcripts = [Transcript.from_texts(["Um, three words."]), Transcript(())]
    summaries = summarize(transcripts, summarizer=summarizer)
    assert summaries == [Summary("Um, three words."), Summary("")]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.text("ab .,?'[]1é-", max_size=80), max_size=8), st.sampled_from([1, 10, 200]))
def test_any_text_gets_a_summary(texts, repeats):
    transcript = Transcript.from_texts(texts * repeats)
    assert bool(extract(transcript).text) == bool(transcript.text)


@pytest.mark.parametrize("name", ["", "bertsum", "text rank", "./no-such-folder", "a/b/c"])
def test_a_nonsense_summarizer_is_refused(name):
    with pytest.raises(SettingsError, match="textrank"):
        check_summarizer(name)


def test_chapters_start_where_the_topic_shifts():
    lengths = {"bread": 30, "stars": 55, "taxes": 20, "bees": 35}
    transcript = timed([line for topic, n in lengths.items() for line in talk_about(topic, n)])
    chapters = extract(transcript).chapters
    starts = {chapter.start: topic_of(chapter.title) for chapter in chapters}
    assert {0: "bread", 150: "stars", 425: "taxes", 525: "bees"}.items() <= starts.items()
    assert all(topic_of(chapter.text) == topic_of(chapter.title) for chapter in chapters)
    assert all(first.end == second.start for first, second in pairwise(chapters))


@pytest.mark.parametrize("place", [0, 1100, 2250])
def test_a_two_minute_topic_in_three_hours_gets_a_chapter(place):
    topics = ["bread", "stars", "taxes"] * 5
    lines = [line for n, topic in enumerate(topics) for line in talk_about(topic, 150, n)]
    lines[place:place] = talk_about("bees", 25)
    found = [c for c in extract(timed(lines)).chapters if topic_of(c.title) == "bees"]
    assert [chapter.start for chapter in found] == [pytest.approx(5 * place, abs=20)]


def test_the_uploaders_chapters_are_kept_and_given_a_text():
    given = (Chapter("Baking", 0, 50), Chapter("Night sky", 50, 100), Chapter("Credits", 100, 110))
    transcript = timed(talk_about("bread", 10) + talk_about("stars", 10), chapters=given)
    chapters = extract(transcript).chapters
    assert tuple(replace(chapter, text="", sentences=()) for chapter in chapters) == given
    assert [c.text and topic_of(c.text) for c in chapters] == ["bread", "stars", ""]


def test_importing_the_stage_and_the_formats_is_light():
    heavy = {"numpy", "torch", "tokenizers", "rich", "jinja2"}
    code = (
        f"import sys, vidgist.render, vidgist.stages.summarize; print({heavy} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
