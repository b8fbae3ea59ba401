"""What is written in a format comes back, and damage raises nothing but InputError."""

import json
from html import escape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from vidgist.stages.core.errors import InputError
from vidgist.stages.ingest import read_text

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
WORDS = [
    "the",
    "dough",
    "is",
    "we",
    "fold",
    "it,",
    "now.",
    "No",
    "42",
    "a[0]",
    "R&D",
    "café",
    "I'm",
]
lines = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
# Numbered, since ordinary captions that repeat most of their lines are taken for rolling ones.
scripts = st.lists(lines, min_size=1, max_size=8).map(
    lambda texts: [(2 * n, 2 * n + 2, f"take{n} {text}") for n, text in enumerate(texts)]
)


def each(template, script, encode=str):
    return "".join(template.format(a=a, b=b, text=encode(text)) for a, b, text in script)


WRITERS = {
    "srt": lambda s: each("{b}\n00:00:{a:02},000 --> 00:00:{b:02},000\n<i>{text}</i>\n\n", s),
    "vtt": lambda s: (
        "WEBVTT\n\n" + each("00:{a:02}.000 --> 00:{b:02}.000\n<v Ana>{text}\n\n", s, escape)
    ),
    "sbv": lambda s: each("0:00:{a:02}.000,0:00:{b:02}.000\n{text}\n\n", s),
    "ass": lambda s: (
        "[Events]\n" + each("Dialogue: 0,0:00:{a:02}.00,0:00:{b:02}.00,D,,0,0,0,,{text}\n", s)
    ),
    "ttml": lambda s: (
        "<tt><body>" + each('<p begin="{a}s" end="{b}s">{text}</p>', s, escape) + "</body></tt>"
    ),
    "srv1": lambda s: (
        "<transcript>"
        + each('<text start="{a}" dur="2">{text}</text>', s, escape)
        + "</transcript>"
    ),
    "json3": lambda s: json.dumps(
        {
            "events": [
                {"tStartMs": a * 1000, "dDurationMs": 2000, "segs": [{"utf8": text}]}
                for a, _, text in s
            ]
        }
    ),
    "whisper": lambda s: json.dumps(
        {"segments": [{"start": a, "end": b, "text": text} for a, b, text in s]}
    ),
    "result": lambda s: json.dumps(
        {
            "format_version": 1,
            "sentences": [{"start": a, "end": b, "text": text} for a, b, text in s],
        }
    ),
    "panel": lambda s: each("0:{a:02}\n{text}\n", s),
    "otter": lambda s: each("Ana Ruiz  0:{a:02}\n{text}\n\n", s),
}
DEBRIS = [
    *'\n\0"<>[]{}():-&.,9\ud800\ufffe',
    "-->",
    ">>",
    "\n\n",
    "null",
    "1e999",
    "<v ",
    "Ana: ",
    "0:01",
]


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(script=scripts)
def test_words_and_times_come_back(name, script):
    words = read_text(WRITERS[name](script)).words
    assert [word.text for word in words] == each("{text} ", script).split()
    assert [word.start for word in words if word.text.startswith("take")] == [
        a for a, _, _ in script
    ]


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(
    script=scripts,
    edits=st.lists(
        st.tuples(st.integers(0, 999), st.integers(0, 4), st.sampled_from(DEBRIS)), max_size=4
    ),
)
def test_damaged_text_is_refused_or_gives_a_sound_transcript(name, script, edits):
    text = WRITERS[name](script)
    for place, length, debris in edits:
        place %= len(text)
        text = text[:place] + debris + text[place + length :]
    try:
        transcript = read_text(text)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
        return
    assert all(sentence.words for sentence in transcript.sentences)
    assert all(
        word.text.split() == [word.text] and "\0" not in word.text for word in transcript.words
    )
    times = [(word.start, word.end) for word in transcript.words if word.start is not None]
    assert all(0 <= start <= end for start, end in times)
    assert name == "result" or [start for start, _ in times] == sorted(start for start, _ in times)


@seeded
@given(
    texts=st.lists(st.sampled_from(["no", "no no", "no way", "so we go"]), min_size=1, max_size=12)
)
def test_rolling_captions_give_what_was_said_however_repetitive(texts):
    cues = "".join(
        f"00:{n:02}.000 --> 00:{n:02}.990\n{texts[n - 1] if n else ' '}\n{text}\n\n"
        f"00:{n:02}.990 --> 00:{n + 1:02}.000\n{text}\n \n\n"
        for n, text in enumerate(texts)
    )
    assert read_text(f"WEBVTT\n\n{cues}").text == " ".join(texts)


@seeded
@given(
    script=scripts,
    breaks=st.lists(st.sampled_from([" ", "\n", "\r\n", "\n\n", "\t", "\xa0"]), min_size=1),
)
def test_plain_text_keeps_every_word_however_it_is_wrapped(script, breaks):
    words = each("{text} ", script).split()
    text = "".join(word + breaks[n % len(breaks)] for n, word in enumerate(words))
    assert [word.text for word in read_text(text).words] == words
