import csv
import io
import json
import shutil
from dataclasses import replace

import pytest
from loopback import Site
from talks import BREAD, DEMO_VIDEO, QUICK, as_srt, note, write

import vidgist
from vidgist import reading
from vidgist.run import Pipeline
from vidgist.source import Source
from vidgist.stages.core.transcript import Chapter, Point, Summary


def changed(**changes):
    return QUICK.model_copy(update=changes)


def test_a_video_is_summarized_and_never_transcribed_twice(tmp_path):
    result = vidgist.summarize(DEMO_VIDEO, QUICK)
    assert "coffee" in result.summary.text + " ".join(p.text for p in result.summary.points)
    assert {sentence.removed for sentence in result.removed} == {"intro", "outro"}
    assert "Nora" not in str(result.to_dict())
    assert all(0 < point.start < point.end for point in result.summary.points)
    assert "transcribe" in result.timings

    again = vidgist.summarize(DEMO_VIDEO, QUICK)
    assert (again, again.timings) == (result, {})
    assert set(vidgist.summarize(DEMO_VIDEO, changed(points=1)).timings) <= {
        "summarize",
        "anonymize",
    }
    unmasked = vidgist.transcribe(DEMO_VIDEO, changed(anonymize=False))
    assert ("Nora" in str(unmasked.to_dict()), unmasked.summary, unmasked.timings) == (
        True,
        None,
        {},
    )
    copy = shutil.copy(DEMO_VIDEO, tmp_path / "copy.mp4")
    assert set(vidgist.summarize(copy, QUICK).timings) == {"ingest"}


def test_an_edit_that_keeps_the_size_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_CLOCK_TICK_NS", 0)
    path = write(tmp_path / "a.txt", note(1))
    assert vidgist.transcribe(path, QUICK).transcript.text == note(1)
    assert vidgist.transcribe(path, QUICK).timings == {}
    assert vidgist.transcribe(write(path, note(2)), QUICK).transcript.text == note(2)
    write(tmp_path / "a.info.json", '{"title": "How to store fruit"}')
    assert vidgist.transcribe(path, QUICK).title == "How to store fruit"


def test_a_url_whose_content_changed_is_not_answered_from_the_cache():
    with Site() as site:
        for number in (1, 2):
            url = site.add("/notes.srt", as_srt(note(number)))
            result = vidgist.transcribe(url, QUICK)
            assert (result.transcript.text, result.url) == (note(number), url)
    assert reading.shelf_life(Source.at("https://www.youtube.com/watch?v=abc")) == 24 * 3600


def test_no_cache_leaves_no_trace(cache_root):
    vidgist.summarize(text=BREAD, settings=changed(cache=False))
    assert not list(cache_root.glob("results/*"))


def test_each_option_reaches_its_stage():
    def words(**changes):
        return vidgist.transcribe(text=BREAD, settings=changed(**changes)).transcript.text

    assert "Daniel" not in words()
    assert "welcome" not in words()
    assert "welcome" in words(trim=False)
    assert "Daniel Okafor" in words(keep_names=("Daniel Okafor",))
    assert "yeast" not in words(mask_terms=("yeast",))
    assert len(vidgist.summarize(text=BREAD, settings=changed(points=2)).summary.points) == 2


def test_a_result_does_not_depend_on_its_company():
    texts = [BREAD, note(1), BREAD.lower().replace(".", "").replace(",", ""), "", note(2) * 9]
    sources = [Source(f"{n}", text=text) for n, text in enumerate(texts)]
    pipeline = Pipeline(changed(cache=False), with_summary=True)
    together = pipeline.run(sources)
    assert [outcome.failure for outcome in together] == [None] * 3 + [vidgist.InputError, None]
    assert together == [pipeline.run([source])[0] for source in sources]


def test_the_summary_is_anonymized_again(monkeypatch):
    from vidgist.stages import summarize

    real = summarize.summarize

    def indiscreet(transcripts, **options):
        text = "The speaker says that Daniel Okafor bakes bread."
        return [replace(summary, text=text) for summary in real(transcripts, **options)]

    monkeypatch.setattr(summarize, "summarize", indiscreet)
    summary = vidgist.summarize(text=BREAD, settings=QUICK).summary
    assert summary.text == "The speaker says that [Person 1] bakes bread."


def test_every_list_of_a_summary_is_anonymized_again_and_reaches_a_batchs_table(
    monkeypatch, tmp_path
):
    from vidgist.batch.overview import write_overviews
    from vidgist.stages import summarize

    said = (Point("Daniel Okafor bakes bread."),)
    chapter = Chapter("Baking", text=said[0].text, sentences=said)
    summary = Summary(said[0].text, said, (chapter,), said, said, said, said)
    monkeypatch.setattr(summarize, "summarize", lambda transcripts, **_: [summary])
    result = vidgist.summarize(text=BREAD, settings=QUICK)
    assert [point.text for point in result.summary.statements] == ["[Person 1] bakes bread."] * 6

    line = json.dumps({**result.to_dict(), "files": []})
    assert "Daniel" not in line
    write_overviews(tmp_path, lambda: [line.encode()])
    (row,) = csv.DictReader(io.StringIO((tmp_path / "results.csv").read_text("utf-8-sig")))
    kinds = ("Step", "Decision", "Action")
    assert row["points"].splitlines() == [f"{kind} 1: [Person 1] bakes bread." for kind in kinds]


def test_failures_are_raised_by_kind(tmp_path):
    with pytest.raises(vidgist.InputError, match="does not exist"):
        vidgist.summarize(tmp_path / "missing.mp4", QUICK)
    french = "Nous allons préparer une soupe avec des légumes du jardin, puis la servir chaude. "
    with pytest.raises(vidgist.LanguageError, match="French"):
        vidgist.summarize(text=french * 3, settings=QUICK)
    with pytest.raises(vidgist.ModelError, match="does not exist"):
        vidgist.summarize(DEMO_VIDEO, changed(asr_model=str(tmp_path / "no-model")))
    with pytest.raises(vidgist.SettingsError):
        vidgist.summarize()


def test_batch_stays_a_function_when_its_modules_are_imported():
    from vidgist.batch.tables import read_table

    assert callable(read_table)
    assert vidgist.batch.__name__ == "batch"
