import pytest
from chat_server import chat_server, completion
from talks import BREAD, QUICK

import vidgist
from vidgist.run import Pipeline
from vidgist.source import Source
from vidgist.stages import summarize
from vidgist.stages.core.transcript import Summary

MEETING = """Will Turner: The budget will be ready in May.
Mark: My neighbor Daniel Okafor folds the dough four times.
Rose Park: Charles Darwin wrote the theory of evolution by natural selection of species.
Mark: Write to rose@example.com about it.
Rose Park: Fine.
Will Turner: Good."""


@pytest.fixture
def calls(monkeypatch):
    """The options of each call to the summarizer, which answers with the query that it got."""
    made = []

    def echo(transcripts, **options):
        made.append(options)
        return [Summary(options["query"] or "Bread is baked.") for _ in transcripts]

    monkeypatch.setattr(summarize, "summarize", echo)
    return made


def changed(**changes):
    return QUICK.model_copy(update=changes)


@pytest.mark.parametrize(
    ("query", "masked"),
    [
        ("What did Will promise?", "What did [Person 1] promise?"),
        ("What will the budget be?", "What will the budget be?"),
        ("mark and rose", "[Person 2] and [Person 3]"),
        ("okafor's method", "[Person 4]'s method"),
        ("DANIEL OKAFOR", "[Person 4]"),
        ("What did [Person 2] say?", "What did [Person 2] say?"),
        ("What did Helen Brandt say?", "What did [Person 5] say?"),
        ("What did Darwin write?", "What did Darwin write?"),
        ("Is rose@example.com mentioned?", "Is [Email] mentioned?"),
    ],
)
def test_a_query_reaches_the_summarizer_with_the_transcripts_labels(calls, query, masked):
    result = vidgist.summarize(text=MEETING, settings=changed(query=query))
    assert (calls[0]["query"], result.to_dict()["query"]) == (masked, masked)


SITE_MEETING = f"""{MEETING}
Grant Ito: We mark the boards once the grant is paid, since prices rose and the park is shut.
Siobhán Kowalczyk: I agree."""


@pytest.mark.parametrize(
    ("query", "masked"),
    [
        ("okafr dough", "[Person 6] dough"),
        ("dough folding, oakfor", "dough folding, [Person 6]"),
        ("What does Danial Okafore fold?", "What does [Person 6] fold?"),
        ("siobhan's view", "[Person 5]'s view"),
        ("kowalchik budget", "[Person 5] budget"),
        ("what did wil promise", "what did [Person 1] promise"),
        ("what did mrak say", "what did [Person 2] say"),
        ("what did will promise?", "what did [Person 1] promise?"),
        ("budget, will", "budget, [Person 1]"),
        ("tasks for will", "tasks for [Person 1]"),
        ("action items for grant", "action items for [Person 4]"),
        ("mark and rose", "[Person 2] and [Person 3]"),
        ("What did Daniela say?", "What did [Person 7] say?"),
        ("how do we mark the boards?", "how do we mark the boards?"),
        ("Will the grant be paid?", "Will the grant be paid?"),
        ("who will paint the wall", "who will paint the wall"),
    ],
)
def test_a_name_gets_its_label_however_it_is_typed_and_a_word_does_not(calls, query, masked):
    vidgist.summarize(text=SITE_MEETING, settings=changed(query=query))
    assert calls[0]["query"] == masked


def test_a_server_is_sent_no_name_from_the_query():
    query = "action items for grant and okafr on the boards and the dough"
    with chat_server(completion("The boards are marked.")) as server:
        settings = changed(query=query, server=server.url, summarizer="any", check=False)
        vidgist.summarize(text=SITE_MEETING, settings=settings)
    assert "action items for [Person 4] and [Person 6] on the boards" in str(server.requests)


def test_each_transcript_gets_its_own_label():
    sources = [Source(text[:4], text=text) for text in (BREAD, MEETING, "", f"{BREAD} Enjoy.")]
    outcomes = Pipeline(changed(query="Daniel Okafor"), with_summary=True).run(sources)
    queries = [outcome.result.query for outcome in outcomes]
    assert queries == ["[Person 1]", "[Person 4]", None, "[Person 1]"]


def test_without_anonymization_a_query_stays_as_it_is(calls):
    vidgist.summarize(text=MEETING, settings=changed(query="Who is Mark?", anonymize=False))
    assert calls[0]["query"] == "Who is Mark?"


@pytest.mark.parametrize(
    ("change", "option"),
    [
        ({"words": 30}, {"words": 30}),
        ({"check": False}, {"checked": False}),
        ({"query": "How hot?"}, {"query": "How hot?"}),
        ({"server": "http://127.0.0.1:1/v1"}, {"server": "http://127.0.0.1:1/v1"}),
    ],
)
def test_a_setting_reaches_the_summarizer_past_the_cache_and_redoes_a_batch(calls, change, option):
    for settings in (QUICK, changed(**change), changed(**change)):
        vidgist.summarize(text=BREAD, settings=settings)
    assert len(calls) == 2
    assert calls[1].items() >= option.items()
    before, after = (Pipeline(each, with_summary=True) for each in (QUICK, changed(**change)))
    assert before.fingerprint(Source("a", text=BREAD)) != after.fingerprint(Source("a", text=BREAD))


def test_a_retrained_checkpoint_is_not_answered_from_the_cache(calls, tmp_path):
    for weights in ("first", "first", "second run"):
        if not (file := tmp_path / "model.safetensors").exists() or file.read_text() != weights:
            file.write_text(weights)
        vidgist.summarize(text=BREAD, settings=changed(summarizer=str(tmp_path)))
    assert len(calls) == 2
