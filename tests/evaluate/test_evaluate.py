import json

import pytest
from talks import BREAD

import vidgist
from vidgist import InputError, ModelError, Settings, SettingsError, cli
from vidgist.corpora import Pair
from vidgist.evaluate import evaluate
from vidgist.stages import summarize
from vidgist.stages.core.transcript import Summary

PAIRS = [
    {
        "id": "chain",
        "text": "lift the wheel .\nit 's easy .\nturn the pedals .\noil the chain .",
        "summary": "oil the chain .",
    },
    {
        "id": "eggs",
        "text": "Crack two eggs. Whisk them well. Heat the pan. Pour them in.",
        "summary": "Whisk eggs and pour them in a hot pan.",
    },
]
GERMAN = "Heute backen wir zusammen ein Brot, und dafür brauchen wir nur Mehl und Wasser. " * 5


@pytest.fixture(autouse=True)
def pairs_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, rows):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return name

    write("pairs.jsonl", PAIRS)
    return write


@pytest.fixture
def run(capsys):
    return lambda *arguments: (cli.run(["evaluate", *arguments]), *capsys.readouterr())


def test_a_summarizer_is_scored_on_what_summarize_gives(run, pairs_file, tmp_path):
    bread = {"id": "bread", "text": BREAD, "summary": "Bake a loaf of bread."}
    pairs_file("more.jsonl", [bread, {"id": "de", "text": GERMAN, "summary": "Bread."}, 7, *PAIRS])
    arguments = ["--summarizer", "textrank", "--save-predictions", "saved.jsonl", "-f", "json"]
    status, out, errors = run("more.jsonl", *arguments)

    saved = [json.loads(line) for line in (tmp_path / "saved.jsonl").read_text().splitlines()]
    alone = vidgist.summarize(text=BREAD, settings=Settings(summarizer="textrank"))
    assert saved[0] == {
        "id": "bread",
        "prediction": alone.summary.text,
        "summary": bread["summary"],
    }
    assert saved[1] == {"id": "de", "prediction": "", "summary": "Bread."}
    assert saved[2]["prediction"].startswith("Lift the wheel. It's easy.")
    assert saved[2]["summary"] == "oil the chain ."

    report = json.loads(out)
    assert (status, report["examples"], len(report["bad_rows"])) == (1, 4, 1)
    assert [failure["id"] for failure in report["failed"]] == ["de"]
    assert "Scored as empty (de)" in errors
    assert "Left out" in errors
    assert list(report["leads"]) == ["lead-3", "textrank-baseline", "oracle"]
    again = json.loads(run("saved.jsonl", "-f", "json")[1])
    assert again["scores"] == {"predictions": report["scores"]["textrank"]}


def test_lengths_and_the_check_reach_the_summarizer(run, monkeypatch):
    asked = []

    def record(transcripts, *, words, checked, **_):
        asked.append((words, checked))
        return [Summary("Fine.")] * len(transcripts)

    monkeypatch.setattr(summarize, "summarize", record)
    status, out, _ = run("pairs.jsonl", "--match-length", "--unchecked", "--no-anonymize")
    assert (status, asked) == (0, [(3, False), (9, False)])
    assert "\nlead  " in out


def test_a_missing_model_stops_the_run_instead_of_scoring_zero(monkeypatch):
    def fail(*_, **__):
        raise ModelError("The model is unavailable.")

    monkeypatch.setattr(summarize, "summarize", fail)
    with pytest.raises(ModelError, match="unavailable"):
        evaluate("pairs.jsonl")


def test_baselines_read_sentences_from_lines_marks_or_the_tagger():
    unmarked = " ".join(word.strip(".,?!").lower() for word in BREAD.split())
    pairs = [*(Pair(**row) for row in PAIRS), Pair("bare", unmarked, "Bread.")]
    leads = evaluate(pairs, predictions=["a", "b", "c"]).predictions["lead-3"]
    assert leads[0] == "lift the wheel.\nit's easy.\nturn the pedals."
    assert leads[1] == "Crack two eggs.\nWhisk them well.\nHeat the pan."
    assert len(leads[2].split()) < len(unmarked.split()) / 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.jsonl", '{"id":"eggs","prediction":"B."}\n\n{"id":"chain","prediction":["A.","C."]}'),
        ("p.jsonl", '{"id":0,"prediction":"A.\\nC."}\n{"id":1,"prediction":"B."}'),
        ("p.csv", 'Run 3\r\nID;Prediction\r\neggs;B.\r\nchain;"A.\nC."\r\n'),
        ("p.tsv", f"prediction\tsummary\nB.\t{PAIRS[1]['summary']}\nA.<n>C.\tOil the chain.\n"),
        ("p.candidate", "A.<q>C.\r\nB.\r\n\r\n"),
    ],
)
def test_predictions_line_up_by_id_summary_or_order(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode("utf-8-sig"))
    assert evaluate("pairs.jsonl", predictions=name).predictions["predictions"] == ["A.\nC.", "B."]
    first = evaluate("pairs.jsonl", predictions=name, limit=1)
    assert first.predictions["predictions"] == ["A.\nC."]


def test_a_pair_without_a_prediction_scores_zero_and_is_named(pairs_file):
    pairs_file("p.jsonl", [{"id": "chain", "prediction": "Oil the chain."}])
    evaluation = evaluate("pairs.jsonl", predictions="p.jsonl")
    assert evaluation.scores.values["rouge1"] == 50
    assert [failure.id for failure in evaluation.failed] == ["eggs"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([{"prediction": "A."}] * 3, "3 predictions for 2 pairs"),
        ([{"prediction": "A.", "summary": "Tune a violin."}] * 2, "other pairs"),
        ([{"id": "eggs", "prediction": "A.", "summary": "Oil the chain."}], "other pairs"),
        ([{"prediction": "A."}, {"output": "B."}], 'Line 2: There is no .* "prediction"'),
        ([], "is empty"),
    ],
)
def test_predictions_that_might_be_misplaced_are_refused(pairs_file, rows, cause):
    with pytest.raises(InputError, match=cause):
        evaluate("pairs.jsonl", predictions=pairs_file("p.jsonl", rows))


def test_one_file_can_hold_both_sides(run, pairs_file):
    pairs_file("both.jsonl", [{"prediction": "Oil it.", "summary": "oil it ."}])
    outcomes = {
        run(*arguments, "-f", "markdown")
        for arguments in (
            ["both.jsonl"],
            ["--predictions", "both.jsonl"],
            ["both.jsonl", "--predictions", "both.jsonl"],
        )
    }
    ((status, out, errors),) = outcomes
    assert (status, errors) == (0, "")
    assert "| predictions | 100.0 [100.0, 100.0] |" in out


def test_a_training_corpus_adds_baselines_and_a_table_of_novel_texts(pairs_file):
    twin = {"text": "Lift the wheel and turn the pedals. Oil the chain.", "summary": "Oil a chain."}
    other = {"text": "Sand a board.", "summary": "Sand a plank."}

    def with_training(*rows):
        train = pairs_file("train.jsonl", rows)
        return evaluate("pairs.jsonl", predictions=["", PAIRS[1]["summary"]], train=train)

    evaluation = with_training(other, twin)
    assert evaluation.predictions["nearest"][0] == "Oil a chain."
    assert len(set(evaluation.predictions["constant"])) == 1
    assert evaluation.scores.values["rouge1"] == 50
    assert evaluation.to_dict()["novel"]["scores"]["predictions"]["rouge1"]["value"] == 100
    assert len(with_training(other).novel) == 2
    assert with_training(*PAIRS).novel is None


def test_from_a_whole_corpus_only_the_training_split_is_copied(pairs_file, tmp_path):
    (tmp_path / "corpus").mkdir()
    pairs_file("corpus/test.jsonl", PAIRS)
    pairs_file("corpus/train.jsonl", [{"text": "Sand a board.", "summary": "Sand it."}])
    evaluation = evaluate("corpus", split="test", train="corpus", predictions=["A.", "B."])
    assert evaluation.predictions["nearest"] == ["Sand it."] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give the pairs"),
        (["pairs.jsonl", "--limit", "0"], "at least 1"),
        (["pairs.jsonl", "--summarizer", "textrank", "--predictions", "p.txt"], "not both"),
        (["pairs.jsonl", "--words", "9", "--match-length"], "not both"),
        (["pairs.jsonl", "--summarizer", "nonesuch"], "Unknown summarizer"),
        (["pairs.jsonl", "--save-predictions", "pairs.jsonl"], "would overwrite"),
        (["pairs.jsonl", "--save-predictions", "a.json", "-o", "a.json"], "would overwrite"),
        ([".", "--save-predictions", "pairs.jsonl"], "in the corpus's folder"),
        ([".", "-o", "pairs.jsonl", "-f", "json"], "in the corpus's folder"),
        (["pairs.jsonl", "-f", "srt"], "Unknown format"),
    ],
)
def test_wrong_usage_is_refused_before_any_work(run, arguments, cause):
    status, out, errors = run(*arguments)
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert cause in errors


def test_the_api_refuses_wrong_usage_too():
    with pytest.raises(SettingsError, match="cosine"):
        evaluate("pairs.jsonl", close=2)
