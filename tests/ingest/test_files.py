import io
import json
import subprocess
import sys
import zipfile

import pytest
from loopback import wav_bytes

from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Chapter
from vidgist.stages.ingest import captions_beside, ingest, read_text, text

SRT = "1\n00:00:01,000 --> 00:00:02,000\nIt’s José’s “best” loaf – £3.\n\n"


def read(path, content=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    with ingest(str(path)) as result:
        return result


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    assert read(tmp_path / "a.txt", SRT.replace("\n", newline).encode(encoding)) == read_text(SRT)


def test_a_teams_document_gives_its_speakers(tmp_path):
    lines = ["Bakery sync", "Ines Kovac started transcription"]
    lines += [
        "Ines Kovac   0:03</w:t><w:br/><w:t>Is it ready?",
        "Tom   0:09</w:t><w:br/><w:t>Not yet.",
    ]
    body = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines)
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="w">{body}</w:document>')
    assert [(s.speaker, s.text, s.start) for s in read(tmp_path / "a.docx").sentences[1:]] == [
        ("Ines Kovac", "Is it ready?", 3),
        ("Tom", "Not yet.", 9),
    ]


def test_standard_input_may_be_text_or_media(monkeypatch, cache):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SRT.encode("utf-16"))))
    assert read("-") == read_text(SRT)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(wav_bytes(1))))
    assert read("-").duration == 1
    assert not list(cache.glob("downloads/*"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.mp4", None, "does not exist"),
        ("", None, "folder"),
        ("x" * 300, None, "cannot be read"),
        ("a.mp4", b"", "empty"),
        ("a.mp4", b"Access denied", "not audio or video"),
        ("a.mp3", bytes(5000), "corrupt"),
        ("a.txt", bytes(range(256)) * 9, "not audio, video or text"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(99), "supported"),
        ("a.pdf", b"%PDF-1.7\n" + bytes(range(256)), "PDF"),
        ("a.docx", b"PK\x03\x04" + bytes(99), "corrupt"),
        ("a.csv", b"id,text\n1,Fold it.\n2,Bake it.\n", "batch"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / name, content)


def test_text_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_TEXT_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        read(tmp_path / "a.srt", SRT)


def test_title_and_chapters_come_from_metadata_beside_the_file(tmp_path):
    path = tmp_path / "Rye [a1].en-orig.srt"
    assert read(path, SRT).title is None
    info = tmp_path / "Rye [a1].info.json"
    chapters = [{"title": "Mix", "start_time": 0, "end_time": 2}]
    info.write_text(json.dumps({"title": "Rye bread", "chapters": chapters}), encoding="utf-8-sig")
    for content in (read(path), read(tmp_path / "Rye [a1].wav", wav_bytes())):
        assert (content.title, content.chapters) == ("Rye bread", (Chapter("Mix", 0, 2),))
    info.write_text("{")
    assert "unreadable" in read(path).warnings[0]


def test_captions_beside_a_file_must_be_its_own_and_not_foreign(tmp_path):
    for name in ("part 1.fr.srt", "part 10.srt", "part 1.5.srt"):
        (tmp_path / name).write_text(SRT)
    assert captions_beside(tmp_path / "part 1.mp4") is None
    (tmp_path / "part 1.en.vtt").write_text(SRT)
    assert captions_beside(tmp_path / "part 1.mp4") == tmp_path / "part 1.en.vtt"


def test_reading_text_imports_nothing_heavy(tmp_path):
    (tmp_path / "a.srt").write_text(SRT, encoding="utf-8")
    script = (
        "import sys; from vidgist.stages.ingest import ingest; ingest(sys.argv[1]).__enter__();"
        "print({'av', 'numpy', 'yt_dlp'} & sys.modules.keys())"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.srt"]).strip()
        == b"set()"
    )
