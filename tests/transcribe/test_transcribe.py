"""The stage as a whole, on real speech and the smallest real model."""

import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import jiwer
import numpy as np
import pytest
from spoken import DEMO, SCRIPT, demo_sound, recording, sentences, silence
from whisper.normalizers import EnglishTextNormalizer

from vidgist.stages.core.audio import SAMPLE_RATE, Recording
from vidgist.stages.core.errors import InputError, LanguageError, ModelError, SettingsError
from vidgist.stages.core.transcript import Chapter
from vidgist.stages.transcribe import decoding, reading, recordings, transcribe
from vidgist.stages.transcribe.model import fetch_whisper, load_whisper

normalize = EnglishTextNormalizer()


def hear(*inputs, **options):
    return transcribe(inputs, **{"model": "tiny", "device": "cpu", **options})


def error_rate(transcript, reference=SCRIPT):
    return jiwer.wer(normalize(reference), normalize(transcript.text))


def opening():
    """Under 30 seconds of speech, and its text."""
    sound = [part for sentence in sentences()[:5] for part in (sentence, silence(0.4))]
    return recording(*sound), " ".join(SCRIPT.splitlines()[:4])


def music(seconds):
    time = np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE
    pitch = 220 * 2 ** (np.array([0, 4, 7, 12, 7, 5, 9, 2])[(time * 3).astype(int) % 8] / 12)
    tones = sum(np.sin(2 * np.pi * pitch * n * time) / n for n in range(1, 6))
    return (0.2 * tones * np.exp(-4 * (time * 3 % 1))).astype(np.float32)


def test_the_demo_is_transcribed_with_ordered_times():
    details = {"title": "Cold brew", "chapters": (Chapter("Start", 0.0),), "warnings": ("Late.",)}
    (transcript,) = hear(recording(demo_sound(), **details))
    assert error_rate(transcript) < 0.06
    assert (transcript.title, transcript.chapters, transcript.warnings) == tuple(details.values())
    assert (transcript.language, len(transcript.sentences)) == ("en", 1)
    times = [time for word in transcript.words for time in (word.start, word.end)]
    assert times == sorted(times)
    assert times[-1] <= len(demo_sound()) / SAMPLE_RATE


def test_words_keep_their_place_around_silence_and_music():
    parts = [music(20), sentences()[2], silence(100), sentences()[3], music(10)]
    edges = np.cumsum([len(part) for part in parts]) / SAMPLE_RATE
    (transcript,) = hear(recording(*parts))
    assert error_rate(transcript, " ".join(SCRIPT.splitlines()[1:3])) < 0.1
    before = [word for word in transcript.words if word.start < edges[1] + 50]
    after = transcript.words[len(before) :]
    assert normalize(before[-1].text) == "filter"
    found = [before[0].start, before[-1].end, after[0].start, after[-1].end]
    assert found == pytest.approx(edges[:4], abs=0.4)


def test_each_failure_is_returned_in_its_place():
    def breaks_late():
        yield demo_sound()
        raise InputError("The file is cut off.")

    noise = np.random.default_rng(0).normal(0, 0.1, 10 * SAMPLE_RATE).astype(np.float32)
    speechless = [recording(sound) for sound in (silence(0), silence(40), noise, music(15))]
    first, broken, *empty, last = hear(
        recording(sentences()[2]), Recording(breaks_late), *speechless, recording(sentences()[3])
    )
    assert "paper filter" in first.text
    assert "smooth and sweet" in last.text
    assert str(broken) == "The file is cut off."
    assert [str(error) for error in empty] == ["No speech was found in the recording."] * 4


def test_very_quiet_speech_is_heard():
    (transcript,) = hear(recording(sentences()[2] / 500))
    assert "paper filter" in transcript.text


def test_a_vocabulary_fixes_a_spelling_and_adds_nothing():
    vocabulary = ["Norah Whitfield", "Kubernetes", "<|endoftext|>", "Zanzibar"]
    named, other = hear(opening()[0], recording(sentences()[3]), vocabulary=vocabulary)
    assert "Norah Whitfield" in named.text
    assert error_rate(other, SCRIPT.splitlines()[2]) < 0.1


def test_a_recited_vocabulary_is_removed(monkeypatch):
    def reciting(whisper, encoded, prompts, windows):
        drafts = decoding.decode(whisper, encoded, prompts, windows)
        if prompts[0][0] == whisper.tokens.previous:
            leak = whisper.tokens.encode(" Kubernetes, Zanzibar.")
            drafts[0].tokens[1:1] = leak
            drafts[0].log_probabilities[1:1] = [0.0] * len(leak)
            drafts[0].attention[1:1] = drafts[0].attention[1:2] * len(leak)
        return drafts

    monkeypatch.setattr(reading, "decode", reciting)
    (transcript,) = hear(recording(sentences()[2]), vocabulary=["Kubernetes", "Zanzibar"])
    assert transcript.text.startswith("Today")


def test_too_long_a_vocabulary_is_refused():
    with pytest.raises(SettingsError, match="vocabulary is too long"):
        hear(recording(silence(1)), vocabulary=[f"term{n}" for n in range(200)])


@pytest.mark.parametrize("fault", ["stops early", "skips", "loops"])
def test_a_faulty_window_is_read_again(monkeypatch, fault):
    calls = []

    def faulty_at_first(whisper, *arguments):
        drafts = decoding.decode(whisper, *arguments)
        calls.append(len(drafts))
        if len(calls) == 1:
            draft = drafts[0]
            for values in (draft.tokens, draft.log_probabilities, draft.attention):
                if fault == "loops":
                    values[-1:] = values[-5:-2] * 40
                else:
                    del values[20 : 45 if fault == "skips" else -1]
        return drafts

    monkeypatch.setattr(reading, "decode", faulty_at_first)
    sound, text = opening()
    (transcript,) = hear(sound)
    assert calls == [1, 2]
    assert error_rate(transcript, text) < 0.08


def test_the_decoder_is_kept_from_stopping_while_speech_is_left(monkeypatch):
    choose = decoding.choose

    def eager_to_stop(tokens, written, *scores):
        allowed = scores[-1][0] != decoding.MASKED
        if allowed and len(written) > 2 and min(written[-2:]) >= tokens.first_time:
            return tokens.end, 0.0
        return choose(tokens, written, *scores)

    monkeypatch.setattr(decoding, "choose", eager_to_stop)
    monkeypatch.setattr(decoding, "MAX_URGINGS", 9)
    monkeypatch.setattr(reading, "MAX_HALVINGS", 0)
    sound, text = opening()
    assert error_rate(*hear(sound), text) < 0.08


def test_speech_that_stays_unread_is_reported(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_TOKENS", 8)
    monkeypatch.setattr(reading, "MAX_HALVINGS", 0)
    (transcript,) = hear(recording(silence(62), *opening()[0].read()))
    assert "missing in the half minute after 0:01:01" in transcript.warnings[-1]


def test_real_repetition_is_kept():
    (transcript,) = hear(recording(*[sentences()[2], silence(0.5)] * 4))
    assert normalize(transcript.text).count("paper filter") == 4


@pytest.fixture
def sounds_french(monkeypatch):
    def listen(whisper, encoded):
        heard = decoding.listen(whisper, encoded)
        return [replace(first, languages={"en": 0.3, "fr": 0.7}) for first in heard]

    monkeypatch.setattr(recordings, "listen", listen)


def test_other_speech_is_translated_unless_english_is_pinned(sounds_french, monkeypatch):
    tokens, prompts = load_whisper("tiny", "cpu").tokens, []
    monkeypatch.setattr(
        reading, "decode", lambda *given: prompts.extend(given[2]) or decoding.decode(*given)
    )
    (judged,) = hear(recording(sentences()[2]))
    assert prompts[0] == [tokens.start, tokens.languages["fr"], tokens.translate]
    assert judged.language == "fr"
    assert judged.warnings[0] == "Speech in French was translated to English."
    (pinned,) = hear(recording(sentences()[2]), language="English")
    assert (pinned.language, pinned.warnings) == ("en", ())


def test_a_model_that_cannot_translate_refuses(sounds_french, monkeypatch):
    monkeypatch.setattr(load_whisper("tiny", "cpu"), "translates", False)
    (error,) = hear(recording(sentences()[2]))
    assert isinstance(error, LanguageError)
    assert "cannot translate speech in French" in str(error)
    with pytest.raises(SettingsError, match="cannot translate speech in German"):
        hear(recording(sentences()[2]), language="de")


def test_a_size_a_name_and_a_folder_are_one_model(tmp_path):
    names = ["tiny", "openai/whisper-tiny", str(fetch_whisper("tiny"))]
    assert all(a is b for a, b in pairwise(load_whisper(name, "cpu") for name in names))
    (tmp_path / "model.safetensors").touch()
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(ModelError, match="not a Whisper model"):
        load_whisper(str(tmp_path), "cpu")


def test_a_warm_run_imports_nothing_heavy():
    load_whisper("tiny", "cpu")
    code = f"""
import sys
from vidgist.stages.ingest import ingest
from vidgist.stages.transcribe import transcribe
with ingest({str(DEMO / "how-to.mp4")!r}) as recording:
    assert "coffee" in transcribe([recording], model="tiny", device="cpu")[0].text
print({{"torch", "transformers", "huggingface_hub", "silero_vad", "whisper"}} & set(sys.modules))
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("set()\n", "")


def test_a_musical_opening_does_not_decide_the_language():
    (transcript,) = hear(recording(music(35), sentences()[2]))
    assert (transcript.language, transcript.warnings) == ("en", ())
    assert transcript.words[0].start > 34
