import gzip
import hashlib
import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vidgist import InputError, Result, SettingsError
from vidgist.corpora import BadRow, Pair, read_corpus
from vidgist.corpora.hub import is_hub_name
from vidgist.stages.core.transcript import Transcript
from vidgist.tables import json_records

ROWS = [
    {"id": "007", "text": "Grind the café beans.\nAdd water .", "summary": "Make coffee."},
    {"id": "b", "text": 'Say "hi", then go.', "summary": "Greet."},
]
PAIRS = [Pair(**row) for row in ROWS]
CSV = '007,"Grind the café beans.\nAdd water .",Make coffee.\nb,"Say ""hi"", then go.",Greet.\n'
SPEECH = "First we sand the board until it is smooth. Then we rub in the oil with a cloth."


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    data = content.encode() if isinstance(content, str) else content
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def read(location, **options):
    return list(read_corpus(location, **options))


def ids(location, **options):
    return [pair.id for pair in read_corpus(location, **options)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", jsonl(ROWS)),
        ("a.jsonl.gz", jsonl(ROWS)),
        ("a.json", jsonl(ROWS).encode("utf-16")),
        ("a.json", json.dumps(ROWS, indent=2)),
        ("a.csv", "id,text,summary\n" + CSV),
        ("a.CSV.gz", "id,article,highlights\n" + CSV),
        ("a.csv", ("Our videos\n\nVideo ID,Transcript,Description\n" + CSV).encode("cp1252")),
        ("a.csv", ("id,text,summary\n" + CSV).replace("\n", "\r\n").encode("utf-8-sig")),
    ],
    ids=range(8),
)
def test_pairs_however_they_are_saved(tmp_path, name, content):
    assert read(write(tmp_path / name, content)) == PAIRS


def test_parquet_with_a_split_column(tmp_path):
    from pyarrow import Table, parquet

    rows = [ROWS[0] | {"split": "train"}, ROWS[1] | {"split": "Validation"}]
    parquet.write_table(Table.from_pylist(rows), path := tmp_path / "training_data.parquet")
    assert read(path, split="train") == PAIRS[:1]
    assert read(tmp_path, split="dev") == PAIRS[1:]


def test_columns_can_be_named(tmp_path):
    path = write(tmp_path / "a.csv", "id,summary,Gist\n" + CSV)
    assert read(path, text_column="summary", summary_column="gist") == PAIRS


def test_bad_rows_cost_only_themselves(tmp_path):
    bad = [
        {"text": " ", "summary": "s"},
        {"text": "t", "summary": None},
        {"text": {}, "summary": "s"},
    ]
    rows = read(write(tmp_path / "a.jsonl", "{oops\n" + jsonl(bad + ROWS)))
    assert rows == [
        BadRow("a.jsonl:1", "The row is not valid JSON. JSONL has one whole object a line."),
        BadRow("a.jsonl:2", "The text is empty."),
        BadRow("a.jsonl:3", "The summary is empty."),
        BadRow("a.jsonl:4", "The row holds a dict where text is expected."),
        *PAIRS,
    ]


def test_a_broken_file_costs_only_itself(tmp_path):
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(jsonl(ROWS).encode())[:-12])
    write(tmp_path / "b.json", json.dumps(ROWS)[:-20])
    write(tmp_path / "c.jsonl", jsonl(ROWS[1:]))
    assert read(tmp_path) == [
        BadRow("a.jsonl.gz", "The gzip file is corrupt or cut off."),
        PAIRS[0],
        BadRow("b.json", "The JSON is corrupt or cut off."),
        PAIRS[1],
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", "", "It is empty"),
        ("a.jsonl", "not json\n", "not valid JSON"),
        ("a.jsonl", '{"text": "t"}', 'No column is called "summary"'),
        ("a.csv", "question,summary\nq,a\n", 'No column is called "text"'),
        ("a.csv", "article,document,summary\nq,a,b\n", "Several columns"),
        ("a.parquet", "PAR1", "corrupt"),
        ("a.bert.pt", b"\x80\x02", "No corpus was found"),
        ("a.txt", SPEECH, "without summaries"),
        ("tran.tok.txt", "hello .", '"desc" file'),
    ],
)
def test_an_unreadable_file_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}") as raised:
        read(write(tmp_path / name, content))
    assert "\n" not in str(raised.value)


def test_wrong_locations_and_formats(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / "missing.jsonl")
    with pytest.raises(SettingsError, match="Unknown format"):
        read(tmp_path, format="xml")


def test_splits_are_never_mixed_or_invented(tmp_path):
    for name in ("train-00001", "train-00002", "news.dev.0", "samples/train", "predictions"):
        write(tmp_path / f"{name}.jsonl", jsonl([ROWS[0] | {"id": name}]))
    assert ids(tmp_path, split="train") == ["train-00001", "train-00002"]
    assert ids(tmp_path, split="validation") == ["news.dev.0"]
    with pytest.raises(InputError, match="Choose one of its splits: train, valid"):
        read(tmp_path)
    for location in (tmp_path, tmp_path / "train-00001.jsonl"):
        with pytest.raises(InputError, match="no test split"):
            read(location, split="test")


def test_a_file_is_not_in_the_split_of_a_folder_above_it(tmp_path):
    path = write(tmp_path / "dev" / "pairs.jsonl", jsonl(ROWS))
    assert read(path, split="train") == PAIRS
    with pytest.raises(InputError, match="no valid split"):
        read(path, split="valid")


def test_presumm_shards(tmp_path):
    shard = [{"src": [["it", "'s", "wet", "."], ["wait", "."]], "tgt": [["let", "it", "dry"]]}]
    write(tmp_path / "news.test.0.json", json.dumps(shard))
    expected = Pair("news.test.0.json:1", "it 's wet .\nwait .", "let it dry")
    assert read(tmp_path, split="test") == [expected]


@pytest.mark.parametrize(
    "cell", [{"documents": ["A b.", "C d."]}, {"document": "A b. ||||| C d. |||||"}]
)
def test_a_row_of_several_documents_is_a_group(tmp_path, cell):
    path = write(tmp_path / "a.jsonl", jsonl([{"id": "x", "summary": "S."} | cell]))
    assert read(path) == [Pair("x", "A b.\nC d.", "S.")]
    assert read(path, labelled=False) == [
        Pair("x/1", "A b.", "", "x"),
        Pair("x/2", "C d.", "", "x"),
    ]


def test_stories_and_their_url_lists(tmp_path):
    story = (
        "The bridge reopened.\r\n\r\nA view of it\n\n@highlight\n\nIt is open\n\n@highlight\n\nWhy?"
    )
    urls = ["http://news.example/a", "http://news.example/b"]
    names = [hashlib.sha1(url.encode()).hexdigest() for url in urls]
    for name in names:
        write(tmp_path / "cnn" / "stories" / f"{name}.story", story)
    write(tmp_path / "cnn" / "stories" / "empty.story", "\n\n@highlight\n\nNo article")
    write(tmp_path / "url_lists" / "all_test.txt", urls[0] + "\r\n")
    expected = Pair(names[0], "The bridge reopened.\nA view of it.", "It is open.\nWhy?")
    assert read(tmp_path, split="test") == [expected]
    second, empty = sorted(read(tmp_path, split="train"), key=lambda row: isinstance(row, BadRow))
    assert (second.id, empty.cause) == (names[1], "The text is empty.")
    with pytest.raises(InputError, match="Choose one of its splits"):
        read(tmp_path)


STEPS = ["Rinse off sand, grit, etc., and shake the leaves.", "Spin them until no water is left."]
SALAD = Pair("How to Wash a Café's Salad1", "\n".join(STEPS), "Rinse.\nDry.")


@pytest.mark.parametrize(
    "table",
    [
        f'headline,title,text\n"\nRinse.,\nDry.",{SALAD.id}," {STEPS[0]};\n, {STEPS[1]}\n\n"\n',
        f',headline,title,text\n0," Rinse., Dry.",{SALAD.id}," {STEPS[0]}  , {STEPS[1]}"\n',
        "overview,headline,text,sectionLabel,title\n"
        f'Why.,"\nRinse.","{STEPS[0]};\n",Steps,{SALAD.id}\nWhy.,Dry.,{STEPS[1]},Steps,{SALAD.id}\n',
    ],
    ids=["all", "flattened", "sep"],
)
def test_wikihow_layouts_and_title_lists(tmp_path, table):
    path = write(tmp_path / "wikihow.csv", table)
    write(tmp_path / "all_val.txt", "HowtoWashaCafésSalad1\n")
    assert read(path) == read(tmp_path, split="valid") == [SALAD]
    with pytest.raises(InputError, match="no rows in its train split"):
        read(path, split="train")


def test_wikihow_reports_short_rows_and_long_summaries(tmp_path):
    table = f"headline,title,text\nOnly this\nA long headline.,T,Short.\nDry.,U,{STEPS[1]}\n"
    short, long, good = read(write(tmp_path / "wikihowAll.csv", table))
    assert short.cause == "The row has no title."
    assert "nearly as long" in long.cause
    assert good == Pair("U", STEPS[1], "Dry.")


def test_how2_is_matched_by_id(tmp_path):
    tran = "-aB3_x9QzLk hi . we 're here .\nzzTopVideo1\tno desc\nQq8-longId0 last one\n"
    write(tmp_path / "sum_cv" / "tran.tok.txt", tran)
    write(tmp_path / "sum_cv" / "desc.tok.txt", "Qq8-longId0 end .\n-aB3_x9QzLk learn . now .\n")
    assert read(tmp_path, split="valid") == [
        Pair("-aB3_x9QzLk", "hi .\nwe 're here .", "learn .\nnow ."),
        BadRow("sum_cv/tran.tok.txt:2", "The summary is empty."),
        Pair("Qq8-longId0", "last one", "end ."),
    ]


def test_how2_without_ids_is_matched_by_line(tmp_path):
    tran = write(
        tmp_path / "tr_tran_text.txt", "woodworking is fun\n\nhandwriting too\nskip\nend\n\n"
    )
    desc = write(tmp_path / "tr_desc_text.txt", "woodworking tips\nlost\npens\n\nbye")
    rows = read(tran, split="train")
    assert [(row.text, row.summary) for row in rows if isinstance(row, Pair)] == [
        ("woodworking is fun", "woodworking tips"),
        ("handwriting too", "pens"),
        ("end", "bye"),
    ]
    assert len(rows) == 5
    write(desc, "woodworking tips\npens\n")
    with pytest.raises(InputError, match="5 lines and the descriptions 2"):
        read(tran)


def test_howto100m_is_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(json_records, "_BLOCK", 1 << 12)
    video = {
        "start": [0, 1.5, 2],
        "end": [2, 3, 4],
        "text": ["so we\n", float("nan"), "cut " * 500],
    }
    path = write(tmp_path / "caption.json", json.dumps({f"v{n}": video for n in range(1000)}))
    tracemalloc.start()
    try:
        for last in read_corpus(path, labelled=False):
            assert last.text == "so we" + " cut" * 500
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert last.id == "v999"
    assert peak < path.stat().st_size / 5


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    members=st.dictionaries(
        st.text(max_size=4), st.text() | st.floats(0, 1e30) | st.lists(st.none())
    ),
    block=st.integers(1, 9),
    indent=st.sampled_from([None, 2]),
)
def test_streamed_json_equals_parsed_json(tmp_path_factory, members, block, indent):
    text = json.dumps(members, indent=indent)
    path = write(tmp_path_factory.getbasetemp() / "members.json", text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_records, "_BLOCK", block)
        assert dict(json_records.json_members(path)) == json.loads(text, parse_float=str)


def test_a_folder_of_transcripts(tmp_path):
    write(tmp_path / "oil" / "train-a-dog.vtt", f"WEBVTT\n\n00:01.000 --> 00:09.000\n{SPEECH}\n")
    write(tmp_path / "oil" / "b.json", json.dumps({"text": SPEECH}))
    write(tmp_path / "oil" / "c.csv", f"start,end,text\n0,9,{SPEECH}\n")
    write(tmp_path / "anh-tran.txt", SPEECH)
    for name in ("README.md", "oil/b.info.json", ".hidden.txt", "film.mp4"):
        write(tmp_path / name, "{}")
    pairs = read(tmp_path, labelled=False)
    assert [(pair.id, pair.group) for pair in pairs] == [
        ("anh-tran.txt", tmp_path.name),
        ("oil/b.json", "oil"),
        ("oil/c.csv", "oil"),
        ("oil/train-a-dog.vtt", "oil"),
    ]
    assert {" ".join(pair.text.split()) for pair in pairs} == {SPEECH}


def test_a_batch_folder_is_read_once(tmp_path):
    results = [
        Result("oil/a.mp4", Transcript.from_texts(["Sand it.", "Oil it."])),
        Result("b", error="No."),
    ]
    write(tmp_path / "results.jsonl", jsonl(result.to_dict() for result in results))
    write(tmp_path / "items" / "000001-a.txt", SPEECH)
    assert read(tmp_path, labelled=False) == [
        Pair("oil/a.mp4", "Sand it.\nOil it.", "", "oil"),
        BadRow("results.jsonl:2", "The input failed in the batch."),
    ]
    with pytest.raises(InputError, match="without summaries"):
        read(tmp_path)


@pytest.fixture
def datasets(monkeypatch, tmp_path):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    return datasets


def test_the_hub_s_data_set_by_name(tmp_path, monkeypatch, datasets):
    from pyarrow import Table, parquet

    folder = tmp_path / "repository"
    card = "---\nconfigs:\n- config_name: 3.0.0\n  data_files:\n"
    for split, row in zip(("train", "validation"), ROWS, strict=True):
        card += f"  - split: {split}\n    path: 3.0.0/{split}-*\n"
        table = Table.from_pylist([row]).rename_columns(["id", "article", "highlights"])
        parquet.write_table(table, write(folder / "3.0.0" / f"{split}-0.parquet", ""))
    write(folder / "README.md", card + "---\n")
    load = datasets.load_dataset

    def load_from_folder(name, configuration, *, streaming):
        assert (name, streaming) == ("abisee/cnn_dailymail", True)
        return load(str(folder), configuration, streaming=streaming)

    monkeypatch.setattr(datasets, "load_dataset", load_from_folder)
    assert read("cnn_dailymail", split="valid") == PAIRS[1:]
    with pytest.raises(InputError, match="splits: train, validation"):
        read("abisee/cnn_dailymail")
    with pytest.raises(InputError, match=r"9\.0\.0"):
        read("abisee/cnn_dailymail:9.0.0", split="train")


def test_a_saved_data_set(tmp_path, datasets):
    datasets.DatasetDict(test=datasets.Dataset.from_list(ROWS)).save_to_disk(tmp_path / "saved")
    assert read(tmp_path / "saved", split="test") == PAIRS


def test_a_mistyped_path_is_not_sent_to_the_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    assert is_hub_name("someone/talks:short")
    assert not any(map(is_hub_name, ["data/tarin", "dtaa/a.jsonl.gz", "talks", "./a/b", "/a/b"]))


@pytest.mark.parametrize("heading", ["summary", "Summary"])
def test_a_column_with_the_very_name_wins_over_those_like_it(tmp_path, heading):
    row = {"id": "a", "transcript": "Um.", "text": "Sand it.", "summaries": ["A.", "B."]}
    path = write(tmp_path / "a.jsonl", jsonl([row | {heading: "Sanding."}]))
    assert read(path) == [Pair("a", "Sand it.", "Sanding.")]
