import random
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from loopback import Site, wav_bytes
from media_files import beep_times, beeps, write_media

from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Chapter
from vidgist.stages.ingest import IngestOptions, ingest

FORMATS = [
    ("wav", "pcm_s16le"),
    ("flac", "flac"),
    ("mp3", "libmp3lame"),
    ("m4a", "aac"),
    ("aac", "aac"),
    ("mkv", "aac"),
    ("webm", "libopus"),
    ("ogg", "libopus"),
    ("ts", "mp2"),
]


def read(path, **options):
    with ingest(str(path), IngestOptions(**options)) as recording:
        return recording, np.concatenate(list(recording.read()))


def twelve_seconds(folder, suffix, codec):
    options = {"movflags": "faststart"} if suffix == "m4a" else {"cluster_time_limit": "500"}
    return write_media(folder / f"a.{suffix}", beeps(12, [1, 10]), codec=codec, options=options)


@pytest.mark.parametrize(("suffix", "codec"), FORMATS)
def test_sound_keeps_its_times_whatever_the_file_is_called(tmp_path, suffix, codec):
    path = twelve_seconds(tmp_path, suffix, codec).rename(tmp_path / "http: 100%d.txt")
    recording, samples = read(path)
    assert beep_times(samples) == [1, 10]
    assert samples.dtype == np.float32
    assert recording.duration == pytest.approx(12, abs=0.1)
    assert (recording.warnings, recording.title) == ((), None)


@pytest.mark.parametrize(("suffix", "video"), [("mkv", 8), ("mp4", 8), ("ts", 8), ("mka", 0)])
def test_a_late_start_keeps_its_offset(tmp_path, suffix, video):
    path = write_media(tmp_path / f"a.{suffix}", beeps(2, [1]), video=video, start=4.9)
    recording, samples = read(path)
    assert beep_times(samples) == [5.9]
    assert recording.warnings == ()


def test_a_broadcast_clock_does_not_start_with_silence(tmp_path):
    path = write_media(tmp_path / "a.ts", beeps(2, [1]), codec="mp2", start=5000)
    assert beep_times(read(path)[1]) == [1]


@pytest.mark.parametrize(("suffix", "codec"), [("ts", "mp2"), ("mp3", "libmp3lame")])
def test_files_joined_end_to_end_play_in_turn(tmp_path, suffix, codec):
    path = write_media(tmp_path / f"a.{suffix}", beeps(3, [1]), codec=codec)
    path.write_bytes(path.read_bytes() * 2)
    assert beep_times(read(path)[1]) == pytest.approx([1, 4], abs=0.11)


def test_a_gap_is_silence_and_is_reported(tmp_path):
    recording, samples = read(write_media(tmp_path / "a.mkv", beeps(8, [1, 7]), skip=(3.1, 6)))
    assert beep_times(samples) == [1, 7]
    assert recording.warnings == ("Sound is damaged or missing at 0:03. It was read as silence.",)


@pytest.mark.parametrize("filler", ["zeros", "noise"])
@pytest.mark.parametrize(("suffix", "codec"), FORMATS[1:])
def test_damage_is_reported_and_later_sound_stays_in_place(tmp_path, suffix, codec, filler):
    path = twelve_seconds(tmp_path, suffix, codec)
    data = bytearray(path.read_bytes())
    size = len(data) // 5
    junk = bytes(size) if filler == "zeros" else random.Random(1).randbytes(size)
    data[2 * size : 3 * size] = junk
    path.write_bytes(data)
    recording, samples = read(path)
    assert beep_times(samples)[-1] == pytest.approx(10, abs=0.4)
    assert "damaged" in recording.warnings[0]


@pytest.mark.parametrize(("suffix", "codec"), [f for f in FORMATS if f[0] not in ("aac", "ts")])
def test_a_cut_off_file_says_so(tmp_path, suffix, codec):
    path = twelve_seconds(tmp_path, suffix, codec)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    recording, samples = read(path)
    assert beep_times(samples) == [1]
    assert "cut off" in recording.warnings[-1]


def test_sound_that_ends_before_the_picture_is_not_cut_off(tmp_path):
    assert read(write_media(tmp_path / "a.mkv", beeps(2, [1]), video=9))[0].warnings == ()


@pytest.mark.parametrize("gains", [(1, -1), (1, -0.9), (1, 1), (0, 1.6), (0, 0, 1, 0, 0, 0)])
def test_no_arrangement_of_channels_cancels_the_sound(tmp_path, gains):
    channels = np.outer(gains, beeps(3, [1])).astype(np.float32)
    assert beep_times(read(write_media(tmp_path / "a.wav", channels, codec="pcm_s16le"))[1]) == [1]


def test_the_audio_track_is_announced_and_can_be_chosen(tmp_path):
    tracks = beeps(3, [1]), beeps(3, [2])
    path = write_media(tmp_path / "a.mkv", *tracks, languages=["ger", "eng"], default=1)
    recording, samples = read(path)
    assert beep_times(samples) == [2]
    assert recording.warnings[0].startswith("Used audio track 2 of 2: 1 (ger), 2 (eng).")
    assert beep_times(read(path, audio_track=1)[1]) == [1]
    assert beep_times(read(path, language="de")[1]) == [1]
    with pytest.raises(InputError, match=r"no audio track 3.*1 \(ger\), 2 \(eng\)"):
        read(path, audio_track=3)


def test_title_and_chapters_come_from_the_container(tmp_path):
    chapter = {
        "id": 1,
        "start": 1,
        "end": 2,
        "time_base": Fraction(1),
        "metadata": {"title": "Mix"},
    }
    sound = beeps(2, [1])
    path = write_media(
        tmp_path / "a.mkv", sound, metadata={"title": "Rye bread"}, chapters=[chapter]
    )
    recording, _ = read(path)
    assert (recording.title, recording.chapters) == ("Rye bread", (Chapter("Mix", 1, 2),))
    path = write_media(tmp_path / "b.mkv", sound, metadata={"title": "call with Ines.mov"})
    assert read(path)[0].title is None


def test_a_video_without_sound_is_refused(tmp_path):
    with pytest.raises(InputError, match="no sound"):
        read(write_media(tmp_path / "a.mp4", video=1))


def test_an_mp4_without_its_index_is_refused(tmp_path):
    path = write_media(tmp_path / "a.mp4", beeps(3, [1]))
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(InputError, match="corrupt, cut off"):
        read(path)


@pytest.mark.parametrize("name", ["list.m3u8", "list.mp4", "list"])
def test_a_playlist_opens_neither_the_network_nor_other_files(tmp_path, name):
    (tmp_path / "other.wav").write_bytes(wav_bytes())
    with Site() as site:
        url = site.add("/a.wav", wav_bytes())
        for script in (
            f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{url}\n#EXT-X-ENDLIST\n",
            "ffconcat version 1.0\nfile other.wav\n",
            "ffconcat version 1.0\nfile other.wav\n#\0",
        ):
            (tmp_path / name).write_text(script)
            with pytest.raises(InputError, match="supported"):
                read(tmp_path / name)
        assert not site.requests


def test_a_recording_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.wav").write_bytes(wav_bytes(4))
    with pytest.raises(InputError, match=r"limit of 0\.001 hours"):
        read(tmp_path / "a.wav", max_hours=0.001)


def test_passes_are_independent_and_memory_is_flat(tmp_path):
    path = write_media(tmp_path / "a.mka", beeps(2, [1]), start=500)
    read(write_media(tmp_path / "imports.mka", beeps(1, [0])))
    tracemalloc.start()
    with ingest(str(path)) as recording:
        same = [
            np.array_equal(*pair) for pair in zip(recording.read(), recording.read(), strict=True)
        ]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(same) > 10 and all(same)
    assert peak < 4 * 16_000 * recording.duration / 2
