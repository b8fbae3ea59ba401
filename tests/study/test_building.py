import json
import re
import stat
from collections import Counter

import pytest
from study_samples import TOPICS, write_predictions

from vidgist import InputError, Settings, SettingsError, cli
from vidgist.study import build

UNMASKED = Settings(anonymize=False)


@pytest.fixture
def predictions(tmp_path):
    return write_predictions(tmp_path / "ours.jsonl")


def test_half_are_peoples_no_video_comes_twice_and_spelling_tells_nothing(predictions, tmp_path):
    theirs = write_predictions(tmp_path / "theirs.jsonl", verb="covers")
    key = build([predictions, theirs], tmp_path / "study", UNMASKED, items=8)
    assert Counter(item.source for item in key.items) == {"human": 4, "ours": 2, "theirs": 2}
    assert len({item.id for item in key.items}) == 8
    verbs = {"human": "explains", "ours": "shows", "theirs": "covers"}
    for item in key.items:
        rest = f"""what's "new" in well-made {item.id}. watch it!"""
        assert item.text == f"it {verbs[item.source]} {rest}"


def test_the_page_differs_between_draws_only_in_its_texts(predictions, tmp_path):
    def page_and_order(name, seed):
        key = build(predictions, tmp_path / name, UNMASKED, seed=seed)
        page = (tmp_path / name / "study.html").read_text().replace(key.study, "")
        return re.sub("<blockquote>.*</blockquote>", "", page), [one.source for one in key.items]

    first, second = page_and_order("a", 1), page_and_order("b", 2)
    assert first[0] == second[0]
    assert first[1] != second[1]
    assert first == page_and_order("c", 1)
    assert len(first[1]) == len(TOPICS)
    assert stat.S_IMODE((tmp_path / "a" / "key.json").stat().st_mode) == 0o600


def test_names_are_masked_on_both_sides_by_default(tmp_path, capsys):
    rows = [
        {
            "prediction": f"[Person 1] shows how to mend {topic}.",
            "summary": f"learn to mend {topic} with tips from nora whitfield in this video .",
        }
        for topic in TOPICS
    ]
    (tmp_path / "p.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert cli.run(["study", "build", str(tmp_path / "p.jsonl"), "--out", str(tmp_path / "s")]) == 0
    assert "shows 10 summaries" in capsys.readouterr().out
    page = (tmp_path / "s" / "study.html").read_text()
    assert "whitfield" not in page
    assert all("[person 1]" in text for text in re.findall("<blockquote>(.*)<", page))


def test_empty_and_copied_predictions_are_never_shown(tmp_path):
    rows = [{"prediction": "", "summary": "Cats."}, {"prediction": "dogs .", "summary": "Dogs."}]
    (tmp_path / "p.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with pytest.raises(InputError, match="needs 2 videos"):
        build(tmp_path / "p.jsonl", tmp_path / "study", UNMASKED)


def test_a_study_is_never_overwritten_or_left_half_made(predictions, tmp_path):
    with pytest.raises(InputError, match=r"needs 11 videos .* 10 were found"):
        build(predictions, tmp_path / "study", UNMASKED, items=11)
    with pytest.raises(SettingsError, match="names must differ"):
        build([predictions, predictions], tmp_path / "study", UNMASKED)
    key = build(predictions, tmp_path / "study", UNMASKED)
    with pytest.raises(SettingsError, match="holds a study"):
        build(predictions, tmp_path / "study", UNMASKED)
    assert key.study in (tmp_path / "study" / "key.json").read_text()
