"""Names and secrets go into every field of every kind of input, and come out of none."""

import json

import pytest
from chat_server import chat_server, completion
from loopback import Site
from talks import BREAD, QUICK, all_written, as_jsonl, as_srt, lines_of, write

import vidgist
from vidgist import cli
from vidgist.api import process
from vidgist.render import FORMATS, render
from vidgist.source import Source

PLANTED = """daniel okafor marta lindqvist helen brandt victor osei samuel rivera priya raman
thomas keller laura bennett gregory walsh anna kowalski hunter2 s3cr3tt0k3n 555-0142 example.com"""
SENTENCES = [
    *BREAD.replace(". ", ".|").split("|")[:-1],
    "Write to marta.lindqvist@example.com or call 415-555-0142.",
]


def leaks(text):
    return [word for word in PLANTED.split() if word in text.lower()]


@pytest.fixture
def inputs(tmp_path):
    folder = tmp_path / "in"
    spoken = as_srt(*(f"<v Marta Lindqvist>{sentence}" for sentence in SENTENCES))
    meeting = write(
        folder / "Interview with Samuel Rivera.vtt", "WEBVTT\n\n" + spoken.replace(",000", ".000")
    )
    info = {
        "title": "Baking with Helen Brandt",
        "chapters": [{"title": "Questions from Victor Osei", "start_time": 0, "end_time": 40}],
    }
    write(meeting.with_suffix(".info.json"), json.dumps(info))
    write(folder / "Priya Raman" / "thomas_keller_2031.txt", BREAD)
    write(folder / "LauraBennett.mp4", b"\0 not a video")
    write(folder / "rows.jsonl", as_jsonl({"title": "A talk by Gregory Walsh", "text": BREAD}))
    with Site() as site:
        site.add("/a.wav", b"never fetched")
        site.add("/a.srt", as_srt(*SENTENCES))
        site.add_page("/anna-kowalski/talk", ("/a.wav", {"en": "/a.srt"}), title="Helen Brandt")
        site.add_page("/talk", ("/a.wav", {"en": "/a.srt"}))
        root = site.url.replace("//", "//marta:hunter2@")
        paths = ["/anna-kowalski/talk", "/talk?token=s3cr3tt0k3n", "/Gregory%20Walsh.mp4"]
        yield folder, meeting, [root + path for path in paths]


def test_no_format_or_error_leaks(inputs, capsys):
    folder, meeting, (named, signed, dead) = inputs
    for source in (meeting, named, signed):
        result = vidgist.summarize(source, QUICK)
        assert "[Person" in result.transcript.text
        assert not leaks(repr(result))
        for format in FORMATS:
            if source is meeting or not format.startswith("chapters"):
                assert not leaks(render(result, format)), format
    for source in (dead, folder / "LauraBennett.mp4", folder / "Anna Kowalski, part 2.srt"):
        assert cli.run(["transcribe", str(source), "--format", "json"]) == 1
        assert not leaks("".join(capsys.readouterr()))


@pytest.mark.parametrize("query", [None, "How often does daniel okafor fold the dough?"])
def test_a_server_is_sent_no_name_and_brings_none_back(inputs, query):
    _, meeting, _ = inputs
    with chat_server(completion("Daniel Okafor folds the dough four times.")) as server:
        settings = vidgist.Settings(server=server.url, summarizer="a:1b", query=query, check=False)
        result = vidgist.summarize(meeting, settings)
        sent = json.dumps([body for _, _, body in server.requests])
        with pytest.raises(vidgist.SettingsError, match="only anonymized"):
            vidgist.summarize(meeting, settings.model_copy(update={"anonymize": False}))
    assert "dough" in sent
    assert "four times" in result.summary.text
    assert not leaks(sent + "".join(render(result, format) for format in FORMATS))


def test_no_batch_file_leaks_even_after_an_unmasked_run(inputs, tmp_path, capfd):
    folder, _, urls = inputs
    out, names = tmp_path / "out", tmp_path / "names.jsonl"
    command = ["batch", str(folder), *urls, "--out", str(out), "--summarizer", "textrank"]
    assert cli.run([*command, "--no-anonymize", "-f", "text"]) == 1
    assert {"rivera", "okafor", "brandt"} <= set(leaks(all_written(out).decode("latin-1")))
    capfd.readouterr()

    assert cli.run([*command, "-f", ",".join(FORMATS), "--names-file", str(names)]) == 1
    assert [bool(line["error"]) for line in lines_of(out)].count(False) == 5
    assert not leaks(all_written(out).decode("latin-1"))
    assert not leaks("".join(capfd.readouterr()))
    assert {"rivera", "okafor"} <= set(leaks(names.read_text()))
    assert names.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "changes", "shown"),
    [
        ("Bread baking, part 2.txt", {}, "Bread baking, part 2.txt"),
        ("Interview with Sam Rivera.txt", {}, "Interview with [Person].txt"),
        ("Call_+14155550142_20310102.txt", {}, "Call_[Phone]_20310102.txt"),
        ("ProjectBluebird.txt", {"mask_terms": ("bluebird",)}, "Project[Hidden].txt"),
        ("Sam Rivera @home.txt", {"anonymize": False}, "Sam Rivera @home.txt"),
    ],
)
def test_a_files_name_is_masked_like_the_text(tmp_path, name, changes, shown):
    path = write(tmp_path / name, BREAD)
    assert vidgist.transcribe(path, QUICK.model_copy(update=changes)).id == shown


def test_a_name_is_hidden_whole_when_the_recognizer_is_unavailable(tmp_path, monkeypatch):
    from vidgist.stages import anonymize

    def unavailable(*arguments, **options):
        raise vidgist.ModelError("The model is unavailable.")

    monkeypatch.setattr(anonymize, "anonymize", unavailable)
    path = write(tmp_path / "Samuel Rivera.txt", BREAD)
    result = process(Source.at(str(path)), QUICK, with_summary=False).result
    assert (result.id, result.error) == ("[Hidden].txt", "The model is unavailable.")
    assert not result.transcript.sentences


def test_a_masked_batch_never_ends_beside_unmasked_items(tmp_path):
    first, second = ({"id": id, "text": BREAD} for id in "ab")
    vidgist.batch([first, second], tmp_path, QUICK.model_copy(update={"anonymize": False}))
    before = sorted(tmp_path.rglob("*.md")), lines_of(tmp_path)
    with pytest.raises(vidgist.SettingsError, match="1 of them would stay unmasked"):
        vidgist.batch(first, tmp_path, QUICK)
    assert (sorted(tmp_path.rglob("*.md")), lines_of(tmp_path)) == before
    vidgist.batch([first, second], tmp_path, QUICK)
    assert not leaks(all_written(tmp_path).decode("latin-1"))
    assert vidgist.batch(first, tmp_path, QUICK).skipped == 1


def test_a_lone_failure_waits_for_no_model_and_keeps_its_words(tmp_path, monkeypatch):
    from vidgist.stages import anonymize

    monkeypatch.setattr(anonymize, "anonymize", lambda *_, **__: pytest.fail("a model was run"))
    result = process(Source.at(str(tmp_path / "file.mp4")), QUICK, with_summary=False).result
    assert (result.id, result.error) == ("[Hidden].mp4", "The file does not exist.")
