import os

import pytest
from loopback import Site
from talks import QUICK, write

from vidgist.batch.cluster import share_out
from vidgist.batch.inputs import Listed, Lister
from vidgist.batch.options import JobOptions


def listing(*inputs, settings=QUICK, **options):
    lister = Lister(JobOptions(settings, **options), lambda path: False, lambda identity: False)
    return [listed.source for listed in lister.expand(inputs) if isinstance(listed, Listed)]


def names(*inputs):
    return [source.name for source in listing(*inputs)]


@pytest.fixture
def folder(tmp_path):
    for name in ("10.txt", "2.txt", "sub/2.txt", "odd.xyz", ".hidden.txt", "cover.jpg"):
        write(tmp_path / "talks" / name, "Words.")
    return tmp_path / "talks"


def test_a_folder_is_read_in_natural_order_and_a_loop_once(folder):
    (folder / "sub" / "again").symlink_to(folder)
    assert names(folder) == ["talks/2.txt", "talks/10.txt", "talks/odd.xyz", "talks/sub/2.txt"]


def test_files_of_one_name_are_told_apart(folder):
    assert names(f"{folder}/**/*.txt") == ["talks/2.txt", "10.txt", "sub/2.txt"]


def test_brackets_in_a_name_are_not_a_pattern(tmp_path):
    assert names(write(tmp_path / "talk [hd].txt", "Words.")) == ["talk [hd].txt"]


def test_nothing_found_is_a_failure_not_a_silence(tmp_path):
    problems = [source.problem for source in listing(tmp_path, f"{tmp_path}/*.mp4")]
    assert "holds no recordings" in problems[0]
    assert "matches" in problems[1]


def test_a_pipe_in_a_folder_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "talk.txt")
    assert "pipe" in listing(tmp_path)[0].problem


def test_captions_beside_a_recording_belong_to_it(tmp_path):
    files = [
        write(tmp_path / name, "x")
        for name in ("a.mp4", "a.en.vtt", "a.fr.vtt", "a.info.json", "a.part2.srt")
    ]
    for inputs in ([tmp_path], files):
        recording, other = listing(*inputs)
        assert (recording.location, recording.captions) == (str(files[0]), str(files[1]))
        assert other.location == str(files[-1])
    forced = QUICK.model_copy(update={"force_asr": True})
    assert listing(tmp_path, settings=forced)[0].captions is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_of_urls(tmp_path, encoding):
    urls = [f"http://127.0.0.1:1/{name}.mp4" for name in "ab"]
    text = f"# To watch\r\n{urls[0]}  # good\r\n\r\noops\r\n {urls[1]} \r\n"
    first, second, third = listing(write(tmp_path / "urls.txt", text.encode(encoding)))
    assert [first.location, third.location] == urls
    assert second.problem == "Line 4 of the list is not a URL."


def test_a_title_may_follow_each_url(tmp_path):
    urls = [f"http://127.0.0.1:1/{name}.mp4" for name in "ab"]
    path = write(tmp_path / "urls.txt", f"{urls[0]} Lecture one\n{urls[1]}\tLecture two\n")
    assert [source.location for source in listing(path)] == urls


@pytest.mark.parametrize("gap", "\n ")
def test_a_transcript_that_starts_with_its_link_is_not_a_list(tmp_path, gap):
    path = write(tmp_path / "talk.txt", f"http://127.0.0.1:1/a.mp4{gap}We begin with the dough.\n")
    assert [source.location for source in listing(path)] == [str(path)]


def test_a_feed_is_expanded_up_to_the_limit():
    with Site() as site:
        urls = [f"{site.url}/{number}.mp3" for number in range(3)]
        assert [s.location for s in listing(site.add_feed("/feed", urls), limit=2)] == urls[:2]


def test_a_clusters_resources_are_shared_out():
    assert share_out([(0, 0), (8, 0), (16, 2)], None) == [(8, 1), (8, 1), (8, 0)]
    assert share_out([(8, 0), (4, 0)], 3) == [(4, 0), (4, 0), (4, 0)]
    assert share_out([(1, 1)], 2) == [(0.5, 0.5), (0.5, 0.5)]
