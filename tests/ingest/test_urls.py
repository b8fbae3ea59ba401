import os
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from loopback import Site, wav_bytes
from media_files import beep_times, beeps, write_media

from vidgist.stages.core import progress
from vidgist.stages.core.audio import Recording
from vidgist.stages.core.errors import DownloadError, InputError, SettingsError
from vidgist.stages.core.transcript import Chapter
from vidgist.stages.ingest import IngestOptions, ingest, is_url, list_videos, session

QUICK = IngestOptions(retry_wait=0.001, stall_timeout=20)
WAV = wav_bytes()
SAMPLES = np.frombuffer(WAV[44:], np.int16) / 32768
VTT = "WEBVTT\n\n00:00.000 --> 00:02.000\nFold the dough twice.\n"
FRENCH = (
    "WEBVTT\n\n00:00.000 --> 00:02.000\nNous allons plier la pâte deux fois avant la cuisson.\n"
)


@pytest.fixture
def site(cache, capfd):
    with Site() as site:
        site.add("/a.wav", WAV)
        yield site
    session._quiet_until.clear()
    assert not list(cache.glob("downloads/*")), "a download was left behind"
    assert capfd.readouterr() == ("", "")


@pytest.fixture
def waits(monkeypatch):
    """A clock that moves only by sleeping, and the list of the sleeps."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept), time=lambda: 0)
    monkeypatch.setattr(session, "time", clock)
    return slept


def read(url, **options):
    with ingest(url, replace(QUICK, **options)) as content:
        return content


def samples(recording):
    return np.concatenate(list(recording.read()))


def test_a_direct_link_gives_its_sound_with_progress_and_no_title(site):
    seen = []
    with progress.showing(
        lambda label: nullcontext(lambda *amounts: seen.append((label, *amounts)))
    ):
        recording = read(site.add("/Ines%20Kovac%20(1).wav", WAV))
    assert np.array_equal(samples(recording), SAMPLES)
    assert recording.title is None
    assert ("Downloading audio", len(WAV), len(WAV)) in seen


def test_a_page_gives_its_captions_unless_recognition_is_forced(site):
    site.add("/en.vtt", VTT)
    url = site.add_page("/page", ("/a.wav", {"fr": "/fr.vtt", "en": "/en.vtt"}), title="Rye bread")
    transcript = read(url)
    assert (transcript.text, transcript.title) == ("Fold the dough twice.", "Rye bread")
    assert set(site.requests) == {"/page", "/en.vtt"}
    recording = read(url, force_asr=True)
    assert (recording.duration, recording.title) == (2, "Rye bread")


def test_a_link_to_a_caption_file_is_read_as_one(site):
    assert read(site.add("/talk.vtt", VTT)).text == "Fold the dough twice."


@pytest.mark.parametrize(
    ("body", "fault", "cause"),
    [
        (VTT, 429, "429"),
        (VTT, 404, "404"),
        (FRENCH, None, "not in English"),
        ("", None, "empty"),
        ("Please try again later", None, "not in a caption format"),
        ("WEBVTT\n\n00:00.000 --> 00:02.000\n[Music]\n", None, "no speech"),
    ],
)
def test_bad_captions_fall_back_to_the_audio(site, body, fault, cause):
    site.add("/en.vtt", body, always=fault)
    recording = read(site.add_page("/page", ("/a.wav", {"en": "/en.vtt"})))
    assert recording.duration == 2
    assert cause in recording.warnings[0]


@pytest.mark.parametrize("ranges", [True, False])
def test_a_download_survives_every_passing_fault(site, ranges):
    url = site.add("/b.wav", WAV, faults=[503, None, 429, "cut", 500, "stall"], ranges=ranges)
    assert np.array_equal(samples(read(url, stall_timeout=1)), SAMPLES)


def test_retries_are_not_used_up_while_a_download_advances(site):
    url = site.add("/b.wav", wav_bytes(20), faults=[None, "cut", "cut", "cut"])
    assert read(url, retries=1).duration == 20


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(404, "404"), (403, "--cookies"), (429, "limiting"), (500, "500"), ("cut", "cut off")],
)
def test_a_lasting_fault_is_named_without_the_secrets_in_the_url(site, fault, cause):
    url = site.add("/b.wav", WAV, always=fault, ranges=False)
    url = url.replace("//", "//ines:hunter2@") + "?Signature=s3cr3tvalue"
    with pytest.raises(DownloadError, match=cause) as caught:
        read(url)
    told = "".join(traceback.format_exception(caught.value))
    assert not any(secret in told for secret in ("hunter2", "ines:", "s3cr3t"))
    assert (len(site.requests["/b.wav"]) == 1) == (fault in (403, 404))


def test_a_stall_is_named(site):
    with pytest.raises(DownloadError, match="stalled"):
        read(site.add("/b.wav", WAV, always="stall"), stall_timeout=0.2, retries=0)


def test_a_closed_port_is_named():
    with Site() as closed:
        url = closed.url
    with pytest.raises(DownloadError, match="cannot be reached"):
        read(url + "/a.wav", retries=0)


def test_pauses_double(site, waits):
    read(site.add("/b.wav", WAV, faults=[500, 500, 500]), retry_wait=1)
    assert [int(np.log2(wait)) for wait in waits if wait] == [0, 1, 2]


@pytest.mark.parametrize("header", ["90", "Thu, 01 Jan 1970 00:01:30 GMT"])
def test_retry_after_is_honoured(site, waits, header):
    read(site.add("/b.wav", WAV, faults=[429], headers={"Retry-After": header}))
    assert sum(waits) == pytest.approx(90)


def test_a_long_ban_stops_every_request_to_that_host(site, waits):
    banned = site.add("/b.wav", WAV, always=429, headers={"Retry-After": 3600})
    for url in (banned, site.url + "/a.wav"):
        with pytest.raises(DownloadError, match="limiting"):
            read(url)
    assert (list(site.requests), sum(waits)) == (["/b.wav"], 0)


def add_hls(site, folder, *, live=False):
    data = write_media(folder / "a.ts", beeps(6, [1, 3, 5]), codec="mp2").read_bytes()
    size = (len(data) // 188 // 3 + 1) * 188
    lines = ["#EXTM3U", "#EXT-X-TARGETDURATION:2"]
    for number in range(3):
        lines += ["#EXTINF:2,", site.add(f"/{number}.ts", data[number * size :][:size])]
    return site.add("/a.m3u8", "\n".join(lines + ([] if live else ["#EXT-X-ENDLIST"])))


def test_fragments_are_retried_and_never_skipped(site, tmp_path):
    url = add_hls(site, tmp_path)
    whole = samples(read(url))
    assert beep_times(whole) == [1, 3, 5]
    site.resources["/1.ts"].faults = [500, "cut", 429]
    assert np.array_equal(samples(read(url)), whole)
    site.resources["/1.ts"].always = 404
    with pytest.raises(DownloadError, match="404"):
        read(url)


def test_live_streams_are_refused(site, tmp_path):
    radio = site.add("/radio.mp3", WAV, always="endless", headers={"icy-name": "Radio"})
    for url in (add_hls(site, tmp_path, live=True), radio):
        with pytest.raises(DownloadError, match="live stream"):
            read(url)


@pytest.mark.parametrize("fault", [None, "endless"])
def test_a_download_past_the_limit_is_refused(site, fault):
    with pytest.raises(InputError, match="larger than the limit"):
        read(site.add("/b.wav", WAV, always=fault), max_download_bytes=10_000)


def test_a_page_without_a_video_is_refused(site):
    with pytest.raises(DownloadError, match="No video or audio"):
        read(site.add_page("/page") + "?token=abcdefgh")


def test_cookies_are_sent_and_their_file_is_left_alone(site, tmp_path):
    jar = tmp_path / "cookies.txt"
    saved = "a broken line\r\n127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tabc\r\n".encode("utf-8-sig")
    jar.write_bytes(saved)
    read(site.add("/b.wav", WAV, headers={"Set-Cookie": "other=1"}), cookies=jar)
    assert site.requests["/b.wav"][0]["Cookie"] == "session=abc"
    assert jar.read_bytes() == saved
    jar.write_text('[{"name": "session"}]')
    with pytest.raises(SettingsError, match="Netscape"):
        read(site.url + "/a.wav", cookies=jar)


def test_every_request_goes_through_the_proxy(site):
    with Site() as proxy:
        proxy.add("/a.wav", wav_bytes(1))
        assert read(site.url + "/a.wav", proxy=proxy.url).duration == 1
    assert not site.requests
    with pytest.raises(DownloadError, match="proxy") as caught:
        read(site.url + "/a.wav", proxy=proxy.url.replace("//", "//ines:hunter2@"), retries=0)
    assert "hunter2" not in str(caught.value)


def test_a_feed_is_listed_but_refused_as_one_video(site):
    urls = {f"guid{n}": site.add(f"/{n}/talk.wav", wav_bytes(n)) for n in (1, 2, 3)}
    feed = site.add_feed("/feed", urls, faults=[500])
    entries = list_videos(feed, QUICK)
    assert [(e.url, e.title) for e in entries] == [
        (urls[f"guid{n}"], f"Episode {n}") for n in (1, 2, 3)
    ]
    assert list(site.requests) == ["/feed"]
    assert list_videos(feed, QUICK, 2) == entries[:2]
    with pytest.raises(InputError, match="playlist"):
        read(feed)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda entry: read(entry.url).duration, entries)) == [1, 2, 3]

    site.add_feed("/feed", {"new": site.url + "/a.wav"} | {k: v + "?v=2" for k, v in urls.items()})
    assert [entry.id for entry in list_videos(feed, QUICK)[1:]] == [entry.id for entry in entries]


def test_each_video_on_a_page_keeps_its_identity_and_captions(site):
    site.add("/b.wav", wav_bytes(1))
    site.add("/b.vtt", VTT)
    first, second = list_videos(
        site.add_page("/page", "/a.wav", ("/b.wav", {"en": "/b.vtt"})), QUICK
    )
    site.add_page("/page", ("/b.wav", {"en": "/b.vtt"}), "/a.wav")
    assert read(first.url).duration == 2
    assert read(second.url).text == "Fold the dough twice."


def test_a_single_video_lists_itself_under_an_id_that_ignores_signatures(site):
    queries = ["?p=1&Signature=a", "?p=1&Signature=b", "?p=4&Signature=a"]
    entries = [list_videos(f"{site.url}/a.wav{query}", QUICK) for query in queries]
    assert [entry.url for (entry,) in entries] == [f"{site.url}/a.wav{query}" for query in queries]
    assert entries[0][0].id == entries[1][0].id != entries[2][0].id


def test_a_feed_cannot_point_at_a_local_file(site, tmp_path):
    (tmp_path / "a.wav").write_bytes(WAV)
    feed = site.add_feed("/feed", [str(tmp_path / "a.wav"), (tmp_path / "a.wav").as_uri()])
    entries = list_videos(feed, QUICK)
    assert len(entries) == 2
    for entry in entries:
        with pytest.raises(InputError):
            read(entry.url)


def test_what_a_killed_run_left_behind_is_removed(site, cache):
    abandoned = cache / "downloads" / "old"
    abandoned.mkdir(parents=True)
    (abandoned / "audio.part").write_bytes(WAV)
    os.utime(abandoned, (time.time() - 3600,) * 2)
    read(site.url + "/a.wav")
    assert not abandoned.exists()


@pytest.mark.parametrize(
    ("url", "cause"),
    [("file:///talk.mp4", "path"), ("rtmp://127.0.0.1/a", "http"), ("http://", "malformed")],
)
def test_other_kinds_of_url_are_refused(url, cause):
    with pytest.raises(InputError, match=cause):
        read(url)


def test_what_counts_as_a_url():
    assert all(map(is_url, ["https://example.org/a", " HTTP://example.org", "youtu.be/abc"]))
    assert not any(map(is_url, ["talk.mp4", "C://talks/a.mp4", "-", "talks/www.example.org/a"]))


@pytest.fixture
def described(site, monkeypatch):
    """Answer extraction with hand-written metadata. Captions and audio still come over HTTP."""

    def describe(**info):
        formats = [{"url": site.url + "/a.wav", "ext": "wav", "vcodec": "none"}]
        video = {"id": "v1", "title": "Rye", "extractor": "youtube", "extractor_key": "Youtube"}
        monkeypatch.setattr(
            session._Client, "extract_info", lambda *_, **__: video | {"formats": formats} | info
        )
        return site.url

    return describe


def test_chapters_and_the_spoken_language_are_kept(site, described):
    url = described(
        duration=2,
        language="pt-BR",
        chapters=[{"start_time": 0, "title": "Mix"}, {"start_time": 1, "title": "Bake"}],
        subtitles={"en": [{"ext": "vtt", "data": VTT}]},
    )
    transcript = read(url)
    assert transcript.chapters == (Chapter("Mix", 0, 1), Chapter("Bake", 1, 2))
    assert transcript.language == "pt"


def test_captions_for_only_the_opening_are_passed_over(described):
    recording = read(described(duration=900, subtitles={"en": [{"ext": "vtt", "data": VTT}]}))
    assert isinstance(recording, Recording)
    assert "stop long before" in recording.warnings[-1]
    assert "only 2 of the video's 900 seconds" in recording.warnings[0]


def test_the_original_audio_is_fetched_rather_than_a_dub_or_the_picture(site, described):
    audio = {"ext": "wav", "vcodec": "none", "acodec": "pcm"}
    formats = [
        {"url": site.url + "/a.wav", "language": "pt", "language_preference": 10, "abr": 48}
        | audio,
        {"url": site.url + "/dub.wav", "language": "en", "language_preference": 5, "abr": 128}
        | audio,
        {"url": site.url + "/hd.mp4", "vcodec": "h264", "acodec": "aac", "height": 1080},
    ]
    read(described(formats=formats))
    assert list(site.requests) == ["/a.wav"]


@pytest.mark.parametrize(
    ("info", "cause"),
    [
        ({"live_status": "is_upcoming"}, "live stream"),
        ({"live_status": "post_live"}, "just ended"),
        ({"duration": 10**6}, "longer than the limit"),
    ],
)
def test_refusals_come_before_any_download(site, described, info, cause):
    with pytest.raises(InputError, match=cause):
        read(described(**info))
    assert not site.requests


def test_a_channel_is_listed_lazily_through_nested_lists(site, described):
    def videos():
        yield None
        for number in range(3):
            yield {
                "_type": "url",
                "ie_key": "Youtube",
                "id": f"v{number}",
                "url": f"{site.url}/{number}",
            }
        raise AssertionError("a page past the limit was fetched")

    url = described(
        _type="playlist",
        extractor_key="YoutubeTab",
        entries=[{"_type": "playlist", "entries": videos()}],
    )
    assert [entry.id for entry in list_videos(url, QUICK, 3)] == [f"youtube-v{n}" for n in range(3)]


def test_a_missing_javascript_runtime_is_named_before_any_download(site, described, monkeypatch):
    monkeypatch.setattr(session._Client, "_js_runtimes", {})
    with pytest.raises(DownloadError, match="JavaScript runtime"):
        read(described())
    assert not site.requests
    captioned = described(subtitles={"en": [{"ext": "vtt", "data": VTT}]})
    assert read(captioned).text == "Fold the dough twice."


def test_the_installed_runtime_is_found_without_a_search_path(described, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert isinstance(read(described()), Recording)


def test_a_link_to_a_video_within_a_playlist_gives_that_video():
    with closing(session.Session("", QUICK)) as opened:
        extractor = opened._client.get_info_extractor("YoutubeTab")
        assert not extractor._yes_playlist("a-playlist", "a-video")
