import pytest
from course_samples import LESSONS, SHARED, course
from hypothesis import given, settings
from hypothesis import strategies as st
from summary_samples import TOPICS, talk_about, timed, topic_of

from vidgist import SettingsError
from vidgist.stages.core.overlap import rouge_l, rouge_n
from vidgist.stages.summarize.digest.cluster_rouge import MOST_PEERS, cluster_rouge
from vidgist.stages.summarize.digest.joining import NOT_COVERED, summarize_jointly
from vidgist.stages.summarize.digest.pyramid import entity_pyramid, select_sentences
from vidgist.stages.summarize.digest.record import Citation

SENTENCES = st.lists(st.sampled_from(["red", "cat", "sat", "mat", "dog"]), min_size=1, max_size=9)
PYRAMID = [
    ["now loosen the brake cable with a wrench", "then you wipe the chain until it shines"],
    ["oil the chain", "you should always pull the brake cable tight with your hand"],
    ["a rusty chain will wear out very quickly indeed", "raise the saddle a little bit more"],
]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.lists(SENTENCES, min_size=1, max_size=3), min_size=1, max_size=4))
def test_cluster_rouge_is_the_sum_of_mean_rouge_against_the_other_documents(documents):
    scores = cluster_rouge([list(map(" ".join, document)) for document in documents])
    wholes = [[word for sentence in document for word in sentence] for document in documents]
    for number, document in enumerate(documents):
        for words, score in zip(document, scores[number], strict=True):
            others = wholes[:number] + wholes[number + 1 :]
            sums = [
                rouge_n(words, o, 1) + rouge_n(words, o, 2) + rouge_l([words], [o]) for o in others
            ]
            assert score == pytest.approx(sum(sums) / 3 if len(words) >= 5 else 0)


def test_a_sentence_meets_a_bounded_number_of_documents():
    assert cluster_rouge([["one two three four five"]] * 30) == [[MOST_PEERS]] * 30


def test_the_pyramid_finds_topics_in_lower_case_speech():
    found = [(entity.name, entity.documents) for entity in entity_pyramid(PYRAMID)]
    assert found == [("chain", 3), ("brake cable", 2), ("cable", 2)]


def test_the_pyramid_finds_names_but_not_labels():
    documents = [["We met [Person 1] in New Orleans."], ["Then [Person 1] left New Orleans."]]
    assert entity_pyramid(documents)[0].name == "New Orleans"
    assert all("Person" not in entity.name for entity in entity_pyramid(documents))


def test_a_plural_is_the_same_topic_and_a_cognate_is_not():
    documents = [["run the experiment on a battery"], ["the experience of the batteries"]]
    assert [entity.name for entity in entity_pyramid(documents)] == ["battery"]


def test_selection_goes_down_the_pyramid_and_then_fills_up():
    def chosen(count):
        return [PYRAMID[number][index] for number, index in select_sentences(PYRAMID, count)]

    assert "chain" in chosen(1)[0]
    assert sum("cable" in sentence for sentence in chosen(2)) == 1
    assert chosen(99) == [sentence for document in PYRAMID for sentence in document]


def test_what_all_say_comes_first_and_once_with_every_place():
    (point,) = summarize_jointly(course(), points=1).points
    assert point.text == SHARED
    assert set(point.citations) == {
        Citation(1, 15, 19.5),
        Citation(2, 10, 14.5),
        Citation(3, 20, 24.5),
    }
    assert summarize_jointly(course(), words=1000).text.count("sunlight") == 1


def test_topics_are_shared_and_points_come_from_every_video():
    summary = summarize_jointly(course())
    assert any("tomato" in topic.name.lower() for topic in summary.topics)
    assert all(len(topic.videos) > 1 for topic in summary.topics)
    assert {point.citations[0].video for point in summary.points} == {1, 2, 3}


def test_each_lecture_gets_its_turn_however_long_the_others_are():
    lectures = [timed(talk_about(topic, 300 if topic == "bread" else 60)) for topic in TOPICS]
    points = summarize_jointly(lectures, points=4).points
    assert [topic_of(point.text) for point in points] == list(TOPICS)


@pytest.mark.parametrize(
    ("other", "points"),
    [
        ("The loaf should be baked for 40 minutes in a hot oven.", 1),
        ("Bake the loaf for twenty minutes in a hot oven.", 2),
        ("Never bake the loaf for forty minutes in a hot oven.", 2),
    ],
)
def test_a_paraphrase_is_merged_and_a_disagreement_is_not(other, points):
    videos = [timed(["Bake the loaf for forty minutes in a hot oven."]), timed([other])]
    found = summarize_jointly(videos, words=100).points
    assert [len(point.citations) for point in found] == ([2] if points == 1 else [1, 1])


def test_the_credits_of_a_series_are_no_topic():
    credits = "This episode was filmed at the Riverside studio by our camera crew."
    summary = summarize_jointly([timed([*talk_about(t, 20), credits]) for t in TOPICS], words=300)
    assert "studio" not in summary.text
    assert not any(topic.name in credits for topic in summary.topics)


def test_a_heading_does_not_fill_the_last_words():
    videos = [timed(["Tomato Lesson.", *text.strip().splitlines()]) for text in LESSONS.values()]
    assert "Lesson" not in summarize_jointly(videos[:2], words=1000).text


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(12, 160))
def test_points_fill_the_length_and_are_said_where_they_cite(words):
    videos = course()
    summary = summarize_jointly(videos, words=words)
    assert min(words - 14, 120) < len(summary.text.split()) <= words
    for point in summary.points:
        for citation in point.citations:
            assert videos[citation.video - 1].sentences[int(citation.start) // 5].text == point.text


def test_a_question_is_answered_from_the_right_video_or_refused():
    answer = summarize_jointly(course(), query="Why do tomatoes split?", points=1)
    assert answer.points[0].citations == (Citation(2, 15, 19.5),)
    assert any(span.video == 2 and span.start <= 15 < span.end for span in answer.passages)
    refusal = summarize_jointly(course(), query="How do I file my taxes?")
    assert (refusal.text, refusal.points) == (NOT_COVERED, ())
    assert summarize_jointly(course(), query="What is this course about?") == summarize_jointly(
        course()
    )


@pytest.mark.parametrize("lines", [[], ["Um."], ["Yes, that is it."]])
def test_videos_that_say_nothing_give_nothing(lines):
    assert summarize_jointly([timed(lines)] * 2).points == ()
    assert summarize_jointly([timed(lines), *course()], points=1).points[0].citations[0].video > 1


def test_an_endless_digest_is_refused():
    with pytest.raises(SettingsError, match="at most 20,000 words"):
        summarize_jointly(course(), words=10**6)
