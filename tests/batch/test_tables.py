import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from talks import as_jsonl, write

from vidgist.batch.options import Columns
from vidgist.batch.overview import as_text_cell
from vidgist.batch.tables import is_table, read_table

EXPECTED = [("007", "Café, then tea."), ("b", 'Say "hi".\nThen go.')]
CSV = 'id,text\n007,"Café, then tea."\nb,"Say ""hi"".\nThen go."\n'
seeded = settings(derandomize=True, max_examples=100, deadline=None)


def rows(path, content, **columns):
    sources = read_table(write(path, content), "t", Columns(**columns))
    return [(s.id or s.name, s.problem or s.text or s.location) for s in sources]


@pytest.mark.parametrize(
    "content",
    [
        CSV.encode("utf-8-sig"),
        CSV.encode("utf-16"),
        CSV.encode("cp1252"),
        CSV.replace("id,", "id;").replace(',"', ';"'),
        CSV.replace("id,", "id\t").replace(',"', '\t"'),
        "Transcript export\n\n" + CSV + ",\n\n",
        "Transcripts,\n" + CSV,
        "sep=,\n" + CSV.replace("id,text", " Video ID , Transcript ,"),
        CSV.replace("\nb,", "\nid,text\nb,"),
    ],
)
def test_csv_as_people_save_it(tmp_path, content):
    assert rows(tmp_path / "t.csv", content) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_jsonl_as_people_save_it(tmp_path, encoding):
    lines = [json.dumps({"id": id, "text": text}, ensure_ascii=False) for id, text in EXPECTED]
    assert rows(tmp_path / "t.jsonl", "\r\n\r\n".join(lines).encode(encoding)) == EXPECTED


def test_json_records_are_a_table_and_timed_segments_are_not(tmp_path):
    path, records = tmp_path / "t.json", [{"id": id, "text": text} for id, text in EXPECTED]
    for content in (json.dumps(records, indent=2), as_jsonl(*records)):
        assert (rows(path, content), is_table(path, Columns())) == (EXPECTED, True)
    assert not is_table(write(path, json.dumps([{**records[0], "start": 0}])), Columns())
    assert not is_table(write(path, json.dumps({"id": "a", "segments": records})), Columns())


def test_parquet(tmp_path):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    file = io.BytesIO()
    table = pyarrow.table({"id": [1, 2], "views": [5, 6], "transcript": ["One.", None]})
    parquet.write_table(table, file)
    first, second = rows(tmp_path / "t.parquet", file.getvalue())
    assert (first, second) == (("1", "One."), ("2", "The row is empty: it has no text and no URL."))
    assert "corrupt" in rows(tmp_path / "t.parquet", file.getvalue()[:-9])[0][1]


@pytest.mark.parametrize(
    ("name", "bad", "cause"),
    [
        ("t.jsonl", b'{"id": "b", "text": "cut', "Line 2 is not valid JSON"),
        ("t.jsonl", b"[1]", "not a JSON object"),
        ("t.jsonl", b"[" * 100_000, "not valid JSON"),
        ("t.jsonl", b'{"id": "b"}', "No column"),
        ("t.jsonl", b'{"text": ["a"]}', "holds a list"),
        ("t.jsonl", b'{"text": "caf\xe9"}', "UTF-8"),
        ("t.jsonl", b'{"url": "notes.txt"}', "does not start with http"),
        ("t.jsonl", b'{"text": "%s"}' % (b"a" * 20_000_001), "longer than the limit"),
        ("t.csv", b"b,Unquoted, so it is cut", "more cells than the header"),
        ("t.csv", b'b,"Stray" quote', "Line 3 cannot be read"),
        ("t.csv", b"b", "The row is empty"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_row_costs_only_itself(tmp_path, name, bad, cause):
    head, good = (
        (b"id,text\n", b"a,Fine.") if "csv" in name else (b"", b'{"id":"a","text":"Fine."}')
    )
    first, second, third = rows(tmp_path / name, head + b"\n".join([good, bad, good]))
    assert first == third == ("a", "Fine.")
    assert cause in second[1]


def test_columns_are_named_or_evident_and_never_guessed(tmp_path):
    path, table = tmp_path / "t.csv", "key,text,transcript,said,link\nk,A.,B.,C.,https://a.org/v\n"
    assert "--text-column" in rows(path, table)[0][1]
    assert rows(path, table, text="Said") == [("k", "C.")]
    assert rows(path, table, url="link", id="said") == [("C.", "https://a.org/v")]
    assert "no column 'words'" in rows(path, table, text="words")[0][1]
    assert rows(path, "path\nsub/a.mp4\n") == [("a.mp4", str(tmp_path / "sub/a.mp4"))]
    assert rows(path, "speaker_id,text\nAna,Hi.\n") == [("t:2", "Hi.")]
    assert rows(path, "id,text\n") == [("t", "The table has no rows.")]


cells = st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cf"]) | st.just("\n"))
tables = st.lists(cells.map(lambda text: f"It is {text} now."), min_size=1, max_size=5)


@seeded
@given(tables, st.sampled_from(",;\t"))
def test_what_is_written_is_read_back(tmp_path_factory, texts, delimiter):
    folder = tmp_path_factory.getbasetemp()
    expected = [(str(number), text) for number, text in enumerate(texts)]
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *expected])
    assert rows(folder / "t.csv", file.getvalue()) == expected
    jsonl = as_jsonl(*({"id": int(id), "text": text} for id, text in expected))
    assert rows(folder / "t.jsonl", jsonl) == expected


@seeded
@given(
    st.sampled_from(["t.csv", "t.jsonl", "t.parquet"]),
    st.sampled_from([b"", b"id,text\n", b'{"text":', b"\xff\xfe"]),
    st.binary() | st.text('",;\r\n\0a{}[]:').map(str.encode),
)
def test_any_bytes_give_rows_or_causes(tmp_path_factory, name, head, rest):
    found = rows(tmp_path_factory.getbasetemp() / name, head + rest)
    assert found
    assert all(answer for _, answer in found)


@seeded
@given(st.text(" \t\r\n\0=+-@a1;"))
def test_no_cell_can_start_a_formula(text):
    for cell in as_text_cell(text).replace(";", "\n").split("\n"):
        assert not cell.lstrip().startswith(tuple("=+-@"))


def test_whispers_segments_are_one_transcript_unless_a_column_says_otherwise(tmp_path):
    path = write(tmp_path / "talk.tsv", "start\tend\ttext\n0\t900\tFold it.\n".encode("utf-16"))
    assert not is_table(path, Columns())
    assert is_table(path, Columns(text="text"))
    assert is_table(write(path, "id\tstart\tend\ttext\na\t0\t9\tFold it.\n"), Columns())
