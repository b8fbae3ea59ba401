import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vidgist.source import Source, hide, phrases

FOUND = {"[Person 1]": ("Sam Rivera",)}


@pytest.mark.parametrize(
    ("name", "words", "hidden"),
    [
        ("Talk with Sam Rivera.mp4", ["Talk with Sam Rivera"], "Talk with [Person].mp4"),
        ("2031_sam_rivera-final.srt", ["sam rivera final"], "2031_[Person]-final.srt"),
        ("a/SamRivera2031.wav", ["a", "Sam Rivera"], "a/[Person]2031.wav"),
        ("SAM.RIVERA.mkv", ["SAM RIVERA"], "[Person].mkv"),
        ("https://www.a.org/Sam%20Rivera", ["a", "Sam Rivera"], "https://www.a.org/[Person]"),
        ("https://a.org/dQw4w9WgXcQ", ["a"], "https://a.org/dQw4w9WgXcQ"),
        ("https://a.org/watch?v=JsMarkxyzab", ["a", "watch"], "https://a.org/watch?v=JsMarkxyzab"),
        ("samba rivera.txt", ["samba rivera"], "samba rivera.txt"),
    ],
)
def test_a_name_is_found_however_it_is_joined(name, words, hidden):
    assert phrases(name) == words
    assert hide(name, FOUND, {}) == hidden


def test_a_name_that_is_spoken_keeps_the_transcripts_label():
    known = {"[Person 1]": ("Ana",), "[Person 2]": ("sam rivera",)}
    assert hide("Sam_Rivera.mp4", FOUND, known) == "[Person 2].mp4"


def test_folders_stay_out_of_a_files_name():
    assert Source.at("/home/sam/talk.mp4").name == "talk.mp4"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(), st.sampled_from("_-. +"), st.text())
def test_a_found_name_never_survives(before, joint, after):
    assert "Rivera" not in hide(f"{before}/Sam{joint}Rivera/{after}", FOUND, {})
