"""Every answer here is made up to test the arithmetic."""

import json

import numpy as np
import pytest
from study_samples import write_predictions

from vidgist import InputError, Settings, cli
from vidgist.study import build, score
from vidgist.study.agreement import alpha
from vidgist.study.records import CRITERIA


@pytest.fixture
def answer(tmp_path):
    """Saves a rater's file, given their answers to people's and to machines' summaries."""
    predictions = write_predictions(tmp_path / "$our_model$.jsonl")
    key = build(predictions, tmp_path, Settings(anonymize=False), items=9, seed=0)

    def save(rater, to_human, to_machine, day=1, **changes):
        answers = [to_human if item.source == "human" else to_machine for item in key.items]
        sheet = {"study": key.study, "rater": rater, "saved": f"2026-01-0{day}T10:00:00.000Z"}
        path = tmp_path / f"{rater}-{9 - day}.json"
        path.write_text(json.dumps({**sheet, "answers": answers, **changes}))
        return path

    return save


def said(author, rating):
    return {"author": author, **dict.fromkeys(CRITERIA, rating)}


def test_means_differences_and_guesses(answer, tmp_path):
    answer("sharp", said("human", 5), said("machine", 2))
    answer("wary", said("machine", 4), said("machine", 3))
    results = score(tmp_path, tmp_path)
    assert results.items == {"human": 4, "$our_model$": 5}
    assert (results.accuracy.value, results.perfect_raters) == (75, 1)
    assert results.rater_accuracies == pytest.approx({"sharp": 100, "wary": 500 / 9})
    assert results.means["human"]["called_machine"].value == 50
    gap = results.against_human["$our_model$"]["fluency"]
    assert (gap.low, gap.value, gap.high) == (-3, -2, -1)
    assert results.warnings == []


def test_many_raters_do_not_make_up_for_few_summaries(answer, tmp_path):
    for rater in range(30):
        answer(str(rater), {}, {}, answers=[said("human", 1 + item % 5) for item in range(9)])
    results = score(tmp_path, tmp_path)
    fluency = results.means["human"]["fluency"]
    assert fluency.high - fluency.low > 1
    assert results.agreement["fluency"].value == 1
    assert results.agreement["called_machine"] is None


def test_a_rater_counts_once_and_a_skipped_question_not_at_all(answer, tmp_path):
    answer("a", said("human", 1), said("human", 1))
    answer("a", {"fluency": 4}, {}, day=2)
    answer("idle", {}, {})
    results = score(tmp_path / "key.json", [tmp_path])
    assert (results.raters, results.accuracy, results.perfect_raters) == (1, None, 0)
    assert results.means["human"]["fluency"].value == 4
    assert results.means["human"]["realism"] is None
    assert len(results.warnings) == 4
    assert cli.run(["study", "score", str(tmp_path), str(tmp_path)]) == 0


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"study": "other"}, "a-8.json is from another study"),
        ({"answers": [{}]}, "another study"),
        ({"answers": [{"fluency": 6}] * 9}, "answers.0.fluency.*5"),
        ({"answers": [{}] * 9}, "no answers"),
    ],
)
def test_a_wrong_file_is_named(answer, tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        score(tmp_path, answer("a", {}, {}, **changes))


def test_alpha_on_cases_worked_by_hand():
    # Four of each answer, and two of eight ordered pairs differ in either direction.
    assert alpha(np.array([[0.0, 0, 1, 1], [0, 1, 0, 1]])).value == pytest.approx(1 - 7 * 2 / 16)
    # The answers 1, 2 and 5 have the middle ranks 0.5, 1.5 and 3. A lone answer has no pair.
    ordinal = alpha(np.array([[1, 5, 3], [2, 5, np.nan]]))
    assert ordinal.value == pytest.approx(1 - 3 * 1 / (1 + 2 * 2.5**2 + 2 * 1.5**2))
    assert alpha(np.array([[1.0, 2, 3]])) is None


def test_the_command_prints_tables_and_draws_plots(answer, tmp_path, capsys):
    files = [str(answer(rater, said("human", 4), said("machine", 2))) for rater in "ab"]
    assert cli.run(["study", "score", str(tmp_path), *files]) == 0
    assert "-2.00 [-2.00, -2.00]" in capsys.readouterr().out
    assert (tmp_path / "plots.png").read_bytes().startswith(b"\x89PNG")
    assert cli.run(["study", "score", str(tmp_path), *files, "-o", files[0]]) == 2
    options = ["-f", "json", "--plots", str(tmp_path / "p.svg")]
    assert cli.run(["study", "score", str(tmp_path), *files, *options]) == 0
    assert json.loads(capsys.readouterr().out)["agreement"]["realism"]["value"] == 1
