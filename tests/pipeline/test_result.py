import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vidgist import InputError, Result
from vidgist.stages.core.transcript import Sentence, Transcript, spread_words

# As the first release wrote it. This must stay readable, so never edit it.
VERSION_1 = {
    "format_version": 1,
    "id": "talk.mp4",
    "error": None,
    "title": "Soup",
    "url": "https://example.org/talk",
    "language": "fr",
    "translated": True,
    "summary": {
        "text": "Soup is made.",
        "points": [{"text": "Boil it.", "start": 2.0, "end": 4.0}],
        "chapters": [{"title": "All", "text": "Boiling.", "start": 0.0, "end": 4.0}],
    },
    "chapters": [{"title": "Start", "start": 0.0, "end": 4.0}],
    "sentences": [{"text": "Boil it.", "start": 2.0, "end": 4.0, "speaker": "[Person 1]"}],
    "removed": [
        {"text": "Hi.", "start": 0.0, "end": 1.0, "speaker": None, "reason": "intro", "before": 0}
    ],
    "warnings": ["Translated."],
    "timings": {"transcribe": 4.2},
}


def test_a_stored_result_opens_and_loses_nothing():
    result = Result.from_dict(VERSION_1)
    assert [sentence.text for sentence in result.transcript.sentences] == ["Hi.", "Boil it."]
    assert result.summary.points[0].start == 2.0
    assert result.to_dict().items() >= VERSION_1.items()


def test_unknown_keys_are_ignored_and_another_version_is_refused():
    assert Result.from_dict({**VERSION_1, "later": 1}) == Result.from_dict(VERSION_1)
    with pytest.raises(InputError, match="format_version 2"):
        Result.from_dict({**VERSION_1, "format_version": 2})


def test_a_failure_has_the_same_keys():
    data = Result("a.mp4", error="The file does not exist.").to_dict()
    assert data.keys() == VERSION_1.keys()
    assert (data["summary"], data["sentences"], data["language"]) == (None, [], None)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from([None, "intro", "sponsor", "outro"])))
def test_removed_passages_return_to_their_places_without_times(reasons):
    sentences = (Sentence(spread_words(f"Line {n}."), None, why) for n, why in enumerate(reasons))
    result = Result("-", Transcript(tuple(sentences)))
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result
