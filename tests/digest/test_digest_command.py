import json
import shutil

import pytest
from chat_server import chat_server, completion
from course_samples import LESSONS, SHARED
from loopback import Site, wav_bytes
from talks import as_srt, write

import vidgist
from vidgist import Settings, cli
from vidgist.digest import gathering
from vidgist.digest.formats import render
from vidgist.digest.people import label_namesakes

PEOPLE = {
    "a": "My neighbor Daniel Okafor grows basil on his kitchen windowsill all winter.",
    "b": "My friend Priya Raman keeps the slugs off her lettuce with copper tape.",
    "c": "My neighbor Daniel Okafor stores the harvested onions in a dry shed.",
}
NAMES = ("Daniel", "Okafor", "Priya", "Raman")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, (name, text) in enumerate(LESSONS.items(), 1):
        write(tmp_path / f"course/{number} {name}.srt", as_srt(*text.strip().splitlines()))
    for name, text in PEOPLE.items():
        write(tmp_path / f"people/{name}.txt", text)
    return lambda *arguments: (cli.run(["digest", *arguments]), *capsys.readouterr())


def labels(digest):
    return [point.text.partition("[")[2].partition("]")[0] for point in digest.summary.points]


def test_a_folder_is_digested_with_videos_and_times(run):
    status, out, err = run("course")
    assert (status, err, out.count(SHARED)) == (0, "", 1)
    assert "Video 2: course/2 watering.srt\n- [0:" in out
    assert "(also video " in out


def test_json_cites_each_point_and_records_a_failure(run):
    status, out, err = run("missing.vtt", "course", "--words", "30", "-f", "json")
    digest = json.loads(out)
    assert (status, err.startswith("vidgist: input 1 (missing.vtt): ")) == (1, True)
    assert [bool(video["error"]) for video in digest["videos"]] == [True, False, False, False]
    assert 15 < len(digest["summary"]["text"].split()) <= 30
    for point in digest["summary"]["points"]:
        assert point["id"] == digest["videos"][point["video"] - 1]["id"]
        lines = list(LESSONS.values())[point["video"] - 2].strip().splitlines()
        assert lines[int(point["start"]) // 4 - 1] == point["text"]


def test_a_playlist_gets_links_to_its_moments():
    with Site() as site:
        pages = []
        for name, text in LESSONS.items():
            site.add(f"/{name}.wav", wav_bytes())
            site.add(f"/{name}.srt", as_srt(*text.strip().splitlines()))
            video = (f"/{name}.wav", {"en": f"/{name}.srt"})
            pages.append(site.add_page(f"/{name}.html", video, title=f"<b>{name}"))
        digest = vidgist.digest(site.add_feed("/feed.xml", pages), Settings(points=1), limit=2)
    page = render(digest, "markdown")
    assert [video.error for video in digest.videos] == [None, None]
    assert f"[0:16]({pages[0]}#t=16)" in page
    assert f"[0:12]({pages[1]}#t=12)" in page
    assert "<b>" not in page


def test_only_the_same_full_name_shares_a_label(run, tmp_path):
    digest = vidgist.digest("people", Settings(words=100, names_file="names.json"))
    assert labels(digest) == ["Person 1", "Person 2", "Person 1"]
    names = json.loads((tmp_path / "names.json").read_text())
    assert names == {"[Person 1]": ["Daniel Okafor"], "[Person 2]": ["Priya Raman"]}


def test_a_query_finds_a_person_by_name_and_shows_only_the_label(run):
    status, out, _ = run("people", "--query", "What does priya do about slugs?")
    assert (status, out.splitlines()[0]) == (0, "What does [Person 2] do about slugs?")
    assert "copper tape" in out
    _, out, _ = run("people", "--query", "Where did Tomasz Wieczorek park his motorbike?")
    assert out.startswith("Where did [Person 3] park his motorbike?\n\nThe recordings do not cover")


@pytest.mark.parametrize(
    ("query", "masked"),
    [
        ("copper tape, pirya", "copper tape, [Person 2]"),
        ("what did mark say about beans", "what did [Person 3] say about beans"),
        ("Mark the rows with what?", "Mark the rows with what?"),
        ("Is priya@example.com given?", "Is [Email] given?"),
        ("What does Daniel Brandt grow?", "What does [Person 4] grow?"),
    ],
)
def test_a_query_is_masked_as_for_one_recording(run, tmp_path, query, masked):
    write(tmp_path / "people/d.txt", "My cousin Mark Ellis says to mark the rows of beans first.")
    assert vidgist.digest("people", Settings(query=query)).query == masked


def test_a_query_hides_a_name_that_is_said_only_in_a_trimmed_greeting(run, tmp_path):
    write(tmp_path / "hello.txt", f"Hi everyone, my name is Grant Ito.\n{LESSONS['watering']}")
    assert "[Person" not in vidgist.transcribe("hello.txt").transcript.text
    digest = vidgist.digest("hello.txt", Settings(query="action items for grant"))
    assert digest.query == "action items for [Person 1]"


def test_an_answer_that_a_summarizer_only_quotes_is_not_split_in_two(run):
    query = "How should I water tomatoes?"
    quoted = vidgist.digest("course", Settings(query=query))
    extracted = vidgist.digest("course", Settings(query=query, summarizer="bertsum-ext"))
    assert "Water the roots deeply" in extracted.summary.text
    assert extracted.summary == quoted.summary


def test_a_name_in_a_query_stands_for_all_who_have_it():
    names = {"[Person 1]": ("Mark Lee",), "[Person 2]": ("Mark",)}
    query = label_namesakes("Did Mark Lee or Mark mark it?", names, said={"mark"})
    assert query == "Did [Person 1] or [Person 1] or [Person 2] mark it?"


@pytest.mark.parametrize("anonymize", [True, False])
def test_a_batch_is_read_without_its_sources_and_never_unmasked(run, tmp_path, anonymize):
    vidgist.batch("people", "out", Settings(anonymize=anonymize), transcript_only=True)
    shutil.rmtree(tmp_path / "people")
    shutil.copy(tmp_path / "out/results.jsonl", tmp_path / "copy.jsonl")
    for location in ("out", "copy.jsonl"):
        digest = vidgist.digest(location, Settings(words=100))
        assert labels(digest) == [
            "Person 1",
            "Person 2",
            "Person 1" if not anonymize else "Person 3",
        ]
        assert not any(name in render(digest, "json") for name in NAMES)
    assert "basil" not in run("out", "--words", "100", "--mask-term", "basil")[1]
    assert run("out", "-o", "out/results.jsonl", "-f", "json")[0] == 2


def test_the_names_file_replaces_no_input_and_no_batchs_names(run, tmp_path):
    vidgist.batch("people", "out", Settings(names_file="batch.jsonl"), transcript_only=True)
    for inputs, name in (("out", "batch.jsonl"), ("people", "people/a.txt")):
        before = (tmp_path / name).read_bytes()
        assert run(inputs, "--names-file", name)[0] == 2
        assert (tmp_path / name).read_bytes() == before
    assert [run("people", "--names-file", "own.json")[0] for _ in range(2)] == [0, 0]


def test_a_batch_inside_the_folder_is_not_read_as_more_videos(run):
    vidgist.batch("course", "course/out", transcript_only=True)
    assert len(vidgist.digest("course").videos) == 3


def test_a_server_writes_from_masked_text_and_what_it_says_is_masked(run):
    reply = "Tomasz Wieczorek keeps the slugs off the lettuce with copper tape."
    with chat_server(completion(reply)) as server:
        options = {"server": server.url, "summarizer": "any", "check": False}
        digest = vidgist.digest("people", Settings(query="How does Priya stop slugs?", **options))
    assert not any(name in str(server.requests) for name in NAMES)
    (sentence,) = digest.summary.sentences
    assert sentence.text == "[Person 3] keeps the slugs off the lettuce with copper tape."
    assert "copper tape. (video 2)" in render(digest, "text")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing.vtt"], 1, "No input could be read"),
        (["people", "-o", "people/a.txt"], 2, "among the inputs"),
        (["people", "-f", "srt"], 2, "Unknown format"),
        (["people", "course"], 1, "at most 5 videos"),
    ],
)
def test_wrong_use_gets_one_line_and_loses_nothing(
    run, tmp_path, monkeypatch, arguments, status, message
):
    monkeypatch.setattr(gathering, "MOST_VIDEOS", 5)
    code, out, err = run(*arguments)
    assert (code, out, err.count("\n"), message in err) == (status, "", 1, True)
    assert (tmp_path / "people/a.txt").read_text() == PEOPLE["a"]
