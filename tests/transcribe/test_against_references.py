"""What is restated here for speed must agree with openai-whisper, transformers and Silero."""

import numpy as np
import pytest
import torch
import whisper
from spoken import demo_sound, recording, sentences
from transformers import WhisperForConditionalGeneration
from whisper.decoding import ApplyTimestampRules
from whisper.normalizers import EnglishTextNormalizer
from whisper.tokenizer import LANGUAGES, get_tokenizer

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.core.prepared import NO_TELEMETRY
from vidgist.stages.core.torch_runner import TorchRunner
from vidgist.stages.transcribe import check_language, transcribe
from vidgist.stages.transcribe.decoding import LATEST_FIRST_TIME, choose, listen
from vidgist.stages.transcribe.languages import NAMES
from vidgist.stages.transcribe.model import fetch_whisper, load_whisper, networks
from vidgist.stages.transcribe.voice import _detector_file, detect_voice


@pytest.fixture(scope="module")
def tiny():
    return load_whisper("tiny", "cpu")


def test_spectrogram(tiny):
    expected = whisper.log_mel_spectrogram(whisper.pad_or_trim(sentences()[2]))
    np.testing.assert_allclose(tiny.log_mel(sentences()[2]), expected, atol=1e-3)


def test_languages(tiny):
    assert {code: name.lower() for code, name in NAMES.items()} == LANGUAGES
    assert sorted(tiny.tokens.languages.values()) == sorted(get_tokenizer(True).all_language_tokens)
    assert {check_language(name) for name in ["fr", "FR", "fr-CA", "fr_FR", " French"]} == {"fr"}
    with pytest.raises(SettingsError, match="Klingon"):
        check_language("Klingon")


def test_timestamp_rules(tiny):
    tokens, random = tiny.tokens, np.random.default_rng(0)
    rules = ApplyTimestampRules(get_tokenizer(True), 0, LATEST_FIRST_TIME)
    kinds = set()
    for _ in range(40):
        written = []
        while len(written) < 12 and tokens.end not in written:
            logits = random.normal(0, 2, tokens.first_time + 1501).astype(np.float32)
            logits[random.integers(tokens.end)] = random.uniform(5, 16)
            logits[tokens.end] = random.uniform(0, 11)
            logits[tokens.end + 1 : tokens.first_time] = -np.inf
            text = torch.tensor(logits[: tokens.end])
            scores = int(text.argmax()), float(text.max()), float(text.softmax(0).max())
            token, log_probability = choose(tokens, written, *scores, logits[tokens.end :])

            allowed = torch.tensor(logits[None])
            rules.apply(allowed, torch.tensor([written], dtype=torch.long))
            assert token == allowed.argmax()
            assert log_probability == pytest.approx(float(allowed.log_softmax(1).max()), abs=1e-3)
            written.append(token)
            kinds.add(np.sign(token - tokens.end))
    assert kinds == {-1, 0, 1}


def test_networks_in_torch_and_exported(tiny, monkeypatch):
    folder, sound = fetch_whisper("tiny"), sentences()[2]
    mel, tokens = tiny.log_mel(sound)[None], tiny.tokens
    prompt = [tokens.start, tokens.languages["en"], tokens.transcribe, tokens.first_time]
    ids = np.array([prompt + tokens.encode(" Today I will show you how")])
    with torch.no_grad():
        reference = WhisperForConditionalGeneration.from_pretrained(folder)
        logits = reference(torch.tensor(mel), decoder_input_ids=torch.tensor(ids)).logits[0]
    expected = logits[-1, tokens.end :] - logits[-1].max()
    length = ids.shape[1]
    mask = np.triu(np.full((1, 1, length, length), -1e9), 1)

    in_torch = [TorchRunner(network, "cpu") for network in networks(folder)]
    for (encoder, decoder), tolerance in [(in_torch, 0.1), ((tiny.encoder, tiny.decoder), 0.6)]:
        audio, levels = encoder.run(mel=mel)
        best, logit, _, special, _ = decoder.run(
            tokens=ids, positions=np.arange(length)[None], mask=mask, audio=audio, levels=levels
        )
        assert best[0] == logits[-1].argmax()
        assert np.abs(special[0] - logit[0] - expected.numpy()).mean() < tolerance

    (first,) = listen(tiny, tiny.encode([sound]))
    assert first.languages["en"] > 0.95
    assert first.no_speech == pytest.approx(float(logits[0].softmax(0)[tokens.no_speech]), abs=0.02)

    exported = transcribe([recording(sound), recording(sentences()[0])], model="tiny", device="cpu")
    monkeypatch.setattr(tiny, "encoder", in_torch[0])
    monkeypatch.setattr(tiny, "decoder", in_torch[1])
    direct = transcribe([recording(sound), recording(sentences()[0])], model="tiny", device="cpu")
    normalize = EnglishTextNormalizer()
    assert [normalize(t.text) for t in direct] == [normalize(t.text) for t in exported]


def test_voice_scores_whatever_the_block_size(monkeypatch):
    for name, value in NO_TELEMETRY.items():
        monkeypatch.setenv(name, value)
    threads = torch.get_num_threads()
    from silero_vad.sequence_vad import SileroVADSequence

    torch.set_num_threads(threads)
    sound = demo_sound()[:400_123]
    expected = SileroVADSequence(_detector_file()).audio_forward(sound)
    scored = detect_voice(np.array_split(sound, 37))
    np.testing.assert_allclose(np.concatenate([f.voice for f in scored]), expected, atol=1e-3)
