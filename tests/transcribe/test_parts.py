"""Windowing, alignment and the checks, on hand-built input."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vidgist.stages.transcribe.alignment import HeardWord, share_out, timed
from vidgist.stages.transcribe.decoding import FirstImpression, loop_start
from vidgist.stages.transcribe.reading import is_invented, skipped_seconds, without_run_on
from vidgist.stages.transcribe.recordings import vote, window_language
from vidgist.stages.transcribe.voice import FRAME, FRAME_SECONDS, MARGIN, Frames, drop_silence
from vidgist.stages.transcribe.windows import LONGEST, cut_windows


def frames(*runs):
    """From alternating lengths of speech and silence."""
    voice = np.repeat(np.resize([1, 0], len(runs)), runs).astype(np.float32)
    return Frames(np.repeat(voice[:, None], FRAME, 1), voice, np.arange(len(voice)))


def word(first, last, text="word"):
    return HeardWord(text, first, last, 0)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(7, 1200), min_size=1, max_size=10), st.integers(5, 700))
def test_windows_hold_all_speech_once_and_no_long_silence(runs, block):
    whole = frames(*runs)
    blocks = (whole[first : first + block] for first in range(0, len(whole), block))
    kept = list(drop_silence(blocks))
    speech = np.flatnonzero(whole.voice)
    near = np.unique(np.clip(speech[:, None] + np.arange(-MARGIN, MARGIN + 1), 0, len(whole) - 1))
    assert np.concatenate([part.numbers for part in kept]).tolist() == near.tolist()

    windows = list(cut_windows(kept))
    assert max(map(len, windows)) <= LONGEST
    spoken = np.concatenate([window.numbers[window.voice > 0] for window in windows])
    assert spoken.tolist() == speech.tolist()


def test_a_window_ends_at_the_longest_late_pause():
    first, _ = cut_windows([frames(300, 30, 400, 20, 60, 4, 400)])
    assert 730 < len(first) < 750


def test_windowing_takes_no_more_memory_for_a_longer_recording():
    def peak(blocks):
        tracemalloc.start()
        for _ in cut_windows(drop_silence(frames(400, 112) for _ in range(blocks))):
            pass
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(200) < 1.2 * peak(20)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ([9, 8, *[1, 2, 3] * 14], 5),
        ([7] * 40, 1),
        ([7] * 12, None),
        ([*range(20)] * 3, None),
        ([*range(100)], None),
    ],
)
def test_a_loop_is_cut_after_its_first_round(text, start):
    assert loop_start(text) == start


def test_tokens_start_where_their_attention_does_despite_a_stray_peak():
    attention = np.zeros((3, 30), np.float32)
    attention[0, :10] = attention[1, 10:14] = attention[2, 14:] = 0.1
    attention[2, 3] = 0.5
    assert share_out(attention).tolist() == [0, 10, 14]


def test_a_word_never_spans_dropped_silence():
    window = sum(drop_silence([frames(10, 1000, 30)]), Frames.empty())
    placed = timed(word(8, 70), window)
    assert (placed.start, placed.end) == pytest.approx((1010 * FRAME_SECONDS, 1030 * FRAME_SECONDS))


def test_only_speech_without_words_counts_as_skipped():
    assert skipped_seconds([word(0, 10), word(200, 210)], frames(10, 190, 10), 2.0) == 0
    assert skipped_seconds([word(0, 10), word(200, 210)], frames(210), 2.0) == pytest.approx(6.4)
    assert skipped_seconds([word(0, 90, "example.org"), word(100, 110)], frames(110), 2.0) == 0


def test_words_without_sound_under_them_are_dropped():
    window = frames(50, 50)
    assert not is_invented([word(0, 20), word(20, 50)], window)
    assert is_invented([word(60, 70), word(70, 90)], window)
    assert is_invented([word(0, 20, "...")], window)
    assert without_run_on([word(0, 99), *[word(99, 99)] * 3], window) == [word(0, 99)]
    assert len(without_run_on([word(0, 99), word(99, 99)], window)) == 2


def test_language_follows_the_most_speech_and_switches_only_when_sure():
    def french(share):
        return FirstImpression({"en": 1 - share, "fr": share}, 0.0)

    assert vote([(frames(30), french(0.99)), (frames(800), french(0.2))]) == "en"
    assert window_language(frames(800), french(0.99), "en") == "fr"
    assert window_language(frames(800), french(0.7), "en") == "en"
    assert window_language(frames(30), french(0.99), "en") == "en"
