import csv
import json
from contextlib import closing

import pytest
from loopback import Site
from talks import BREAD, DEMO_VIDEO, QUICK, as_jsonl, as_srt, lines_of, note, text_of, write

import vidgist
from vidgist.batch import job
from vidgist.batch.folder import open_folder
from vidgist.batch.groups import Groups
from vidgist.batch.options import JobOptions
from vidgist.batch.work import Pending
from vidgist.source import Source


def counts(report):
    return report.done, report.skipped, report.failed


def test_every_kind_of_input_and_output(tmp_path):
    folder, out = tmp_path / "in", tmp_path / "in" / "out"
    write(folder / "a" / "talk.txt", BREAD)
    write(folder / "b" / "talk.txt", note(1))
    write(folder / "c.mp4", b"\0 never opened")
    write(folder / "c.srt", as_srt(note(2)))
    write(folder / "d.mp4", DEMO_VIDEO.read_bytes())
    write(folder / "d.srt", "\n")
    write(folder / "e.srt", "")
    hostile = "=1+1 <script>../../x"
    write(folder / "f.jsonl", as_jsonl(*({"id": hostile, "text": note(n)} for n in (3, 4))))
    failures = []
    inputs = [folder, {"id": "mine", "text": note(5)}]
    report = vidgist.batch(inputs, out, QUICK, formats=["json", "srt"], on_failure=failures.append)

    lines = lines_of(out)
    assert counts(report) == (7, 0, 1)
    assert failures == [vidgist.Failure(5, "in/e.srt", "The input is empty.")]
    assert [line["id"] for line in lines] == [
        *(f"in/{name}" for name in ("a/talk.txt", "b/talk.txt", "c.mp4", "d.mp4", "e.srt")),
        *(hostile, hostile, "mine"),
    ]
    assert [text_of(lines[n]) for n in (1, 2, 5, 6, 7)] == [note(n) for n in range(1, 6)]
    assert "coffee" in text_of(lines[3])
    assert "captions beside the file were not used" in lines[3]["warnings"][0]
    assert "No srt file" in lines[0]["warnings"][0]
    assert report.stages["transcribe"].items == 1
    assert [result.id for result in report.results()] == [line["id"] for line in lines]

    files = [out / name for line in lines for name in line["files"]]
    assert sorted(files) == sorted((out / "items").iterdir())
    for line in filter(lambda line: not line["error"], lines):
        assert json.loads((out / line["files"][0]).read_text())["sentences"] == line["sentences"]
    with (out / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert (table[5]["id"], table[5]["summary"]) == (f"'{hostile}", note(3))
    index = (out / "index.html").read_text()
    assert index.count("<script>") == 1
    assert "captions beside the file were not used" in index
    assert all(f'href="{row["page"]}"' in index for row in table if not row["error"])

    assert counts(vidgist.batch(inputs, out, QUICK, formats=["json", "srt"])) == (0, 7, 1)


def test_only_what_changed_is_redone(tmp_path):
    out, table = tmp_path / "out", tmp_path / "rows.jsonl"
    rows = [{"id": f"r{n}", "text": note(n)} for n in range(3)]
    file = write(tmp_path / "note.txt", note(9))

    def run(**changes):
        write(table, as_jsonl(*rows))
        return vidgist.batch([table, file], out, QUICK.model_copy(update=changes))

    assert counts(run()) == (4, 0, 0)
    first = (out / "results.jsonl").read_bytes()
    assert counts(run(device="cpu", cache=False)) == (0, 4, 0)
    assert (out / "results.jsonl").read_bytes() == first

    (out / lines_of(out)[2]["files"][0]).unlink()
    rows[1]["text"] = note(7)
    rows.insert(0, {"id": "new", "text": note(8)})
    assert counts(run()) == (3, 2, 0)
    assert [text_of(line) for line in lines_of(out)] == [note(n) for n in (8, 0, 7, 2, 9)]

    assert counts(run(asr_model="base")) == (1, 4, 0)
    masked = run(mask_terms=("plums",))
    assert (counts(masked), "punctuate" in masked.stages) == ((5, 0, 0), False)
    assert "plums" not in (out / "results.jsonl").read_text()


def test_a_later_run_takes_only_a_feeds_new_videos_and_keeps_the_old(tmp_path):
    with Site() as site:

        def run(*numbers, **serving):
            for n in numbers:
                site.add(f"/{n}.srt", as_srt(note(n)))
            urls = [f"{site.url}/{n}.srt" for n in numbers]
            report = vidgist.batch(
                site.add_feed("/feed", urls, **serving), tmp_path, QUICK, limit=2
            )
            return counts(report), [text_of(line) for line in lines_of(tmp_path)]

        assert run(2, 1) == ((2, 0, 0), [note(2), note(1)])
        site.requests.clear()
        assert run(3, 2, 1) == ((1, 2, 0), [note(3), note(2), note(1)])
        assert set(site.requests) == {"/feed", "/3.srt"}
        assert run(3, always=404) == ((0, 3, 1), ["", note(2), note(1), note(3)])


@pytest.mark.parametrize(
    ("first", "second", "spared"),
    [
        ({}, {"points": 1}, True),
        ({}, {"mask_terms": ("plums",)}, False),
        ({"anonymize": False}, {}, False),
    ],
)
def test_a_video_that_is_gone_keeps_its_files_unless_they_show_too_much(
    tmp_path, first, second, spared
):
    with Site() as site:
        url = site.add("/1.srt", as_srt(note(1)))
        vidgist.batch(url, tmp_path, QUICK.model_copy(update=first))
        before = {path: path.read_bytes() for path in tmp_path.glob("items/*")}
        site.resources.clear()
        assert counts(vidgist.batch(url, tmp_path, QUICK.model_copy(update=second))) == (0, 0, 1)
    after = {path: path.read_bytes() for path in tmp_path.glob("items/*")}
    assert (len(before), after) == (2, before if spared else {})
    assert len(lines_of(tmp_path)[0]["files"]) == len(after)


@pytest.mark.parametrize(
    ("summarizer", "last", "count", "workers"),
    [
        ("bertsum-ext", "a.srt", 100, 2),
        ("bertsum-ext", "a.srt", 10, 1),
        ("bertsum-ext", "a.MP3", 100, 1),
        (None, "a.srt", 100, 1),
    ],
)
def test_only_many_texts_without_a_writer_get_two_workers(
    summarizer, last, count, workers, monkeypatch
):
    monkeypatch.setattr(job, "thread_count", lambda: 8)
    options = JobOptions(vidgist.Settings(summarizer=summarizer, device="cpu"))
    with closing(Groups()) as groups:
        for number, name in enumerate(["a.txt"] * (count - 1) + [last]):
            groups.add(Pending(number, number, "", Source(name, name)))
        assert job.usual_workers(options, groups) == workers


def test_two_workers_give_the_results_of_one(tmp_path):
    rows = [{"id": n, "text": note(n)} for n in range(20)]
    report = vidgist.batch(iter(rows), tmp_path, QUICK, workers=2, transcript_only=True)
    assert [(r.id, r.transcript.text, r.summary) for r in report.results()] == [
        (str(n), note(n), None) for n in range(20)
    ]


def test_a_second_run_on_the_folder_is_refused(tmp_path):
    with open_folder(tmp_path), pytest.raises(vidgist.VidgistError, match="Another batch"):
        vidgist.batch([], tmp_path, QUICK)
    assert counts(vidgist.batch([], tmp_path, QUICK)) == (0, 0, 0)


def test_the_users_files_are_never_overwritten(tmp_path):
    theirs = write(tmp_path / "a" / "results.jsonl", as_jsonl({"text": note(1)}))
    with pytest.raises(vidgist.SettingsError, match="no batch wrote"):
        vidgist.batch(theirs, theirs.parent, QUICK)
    out = vidgist.batch([], tmp_path / "b", QUICK).folder
    with pytest.raises(vidgist.SettingsError, match="this batch writes"):
        vidgist.batch(out / "results.jsonl", out, QUICK)
    for names, message in ((theirs, "something else"), (out / "names", "out of the output")):
        with pytest.raises(vidgist.SettingsError, match=message):
            vidgist.batch(theirs, out, QUICK.model_copy(update={"names_file": names}))
    assert theirs.read_text() == as_jsonl({"text": note(1)})


def test_names_can_be_asked_for_after_the_batch(tmp_path):
    row, names = {"id": "x", "text": BREAD}, tmp_path / "names.jsonl"
    vidgist.batch(row, tmp_path / "out", QUICK)
    asking = QUICK.model_copy(update={"names_file": names})
    assert counts(vidgist.batch(row, tmp_path / "out", asking)) == (1, 0, 0)
    assert counts(vidgist.batch(row, tmp_path / "out", asking)) == (0, 1, 0)
    assert "Daniel Okafor" in json.loads(names.read_text())["names"]["[Person 1]"]
