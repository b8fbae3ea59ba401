"""Track choice and error messages, on hand-written metadata in the shape that YouTube gives."""

import pytest
from yt_dlp.utils import DownloadError

from vidgist.stages.ingest.failures import explain
from vidgist.stages.ingest.tracks import caption_tracks, spoken_language


def track(query):
    return [
        {"ext": ext, "url": f"/timedtext?{query}&fmt={ext}"} for ext in ("srv1", "json3", "vtt")
    ]


def automatic(*originals):
    tracks = {code: track(f"lang={originals[0]}&tlang={code}") for code in ("de", "en", "pt")}
    for code in originals:
        tracks[code] = tracks[code] + track(f"lang={code}&kind=asr")
        tracks[f"{code}-orig"] = track(f"lang={code}&kind=asr")
    return tracks


def audio(original, dub):
    return [
        {"language": dub, "language_preference": 5, "acodec": "opus"},
        {"language": original, "language_preference": 10, "acodec": "opus"},
    ]


def choices(**video):
    return [t["url"].partition("?")[2] for t in caption_tracks(video, spoken_language(video))]


def test_the_uploaders_captions_come_first_as_json3_and_chat_is_no_caption():
    chat = [{"ext": "json", "url": "/watch?chat"}]
    uploaded = {"live_chat": chat, "de": track("lang=de"), "en-GB": track("lang=en-GB")}
    assert choices(subtitles=uploaded, automatic_captions=automatic("en")) == [
        "lang=en-GB&fmt=json3",
        "lang=en&kind=asr&fmt=json3",
    ]


def test_a_machine_translation_is_never_taken():
    assert choices(automatic_captions=automatic("pt")) == []
    assert choices(automatic_captions={"en": track("lang=pt&tlang=en")}, language="en") == []


def test_of_several_original_tracks_only_that_of_the_original_audio_counts():
    tracks = automatic("pt", "en")
    assert choices(automatic_captions=tracks, formats=audio("pt-BR", "en-US")) == []
    assert choices(automatic_captions=tracks) == []
    assert choices(automatic_captions=tracks, formats=audio("en-US", "pt-BR")) == [
        "lang=en&kind=asr&fmt=json3"
    ]


def test_a_track_without_a_language_is_tried_but_not_one_for_foreign_lines_only():
    assert choices(subtitles={"und": track("a"), "en-forced": track("b")}) == ["a&fmt=json3"]


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("Sign in to confirm you’re not a bot. Use --cookies", "another network"),
        ("Private video. Sign in if you've been granted access", "private"),
        ("This live event will begin in 3 hours.", "live stream"),
        ("Your account has been rate-limited for up to an hour", "limiting"),
        ("Video unavailable", "Video unavailable"),
        ("Odd reply from https://example.org/v?sig=abc for k3yvalue", "from the URL for …"),
    ],
)
def test_a_sites_refusal_is_explained_and_not_retried(said, cause):
    error = DownloadError(f"ERROR: [youtube] some-id: {said}")
    failure = explain(error, None, secrets_in=["https://example.org/?key=k3yvalue"])
    assert cause in failure.message
    assert "some-id" not in failure.message
    assert not failure.passing
