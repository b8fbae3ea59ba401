import random
import re

import pytest

from vidgist.corpora import HeldOut, fingerprint, plain


@pytest.mark.parametrize(
    "tokenized",
    [
        "i 'm sure it 's dry , but we ca n't tell .\nare you gon na wait ?",
        "i 'm sure it 's dry, but we ca n't tell.\nare you gon na wait?",
        "i m sure it s dry , but we ca n't tell .\nare you gonna wait ?",
    ],
)
def test_tokenizations_come_to_one_spelling(tokenized):
    assert plain(tokenized) == "i'm sure it's dry, but we can't tell.\nare you gonna wait?"


@pytest.mark.parametrize(
    ("tokenized", "written"),
    [
        ("i m sure we do n t\nthe dog s bowl", "i'm sure we don't\nthe dog's bowl"),
        ("you d think we won t at six o clock", "you'd think we won't at six o'clock"),
        ("it ’ s late , don ’ t wait .", "it's late, don't wait."),
        ("-LRB- AP -RRB- It cost $ 5 , or 10 % .", "(AP) It cost $5, or 10%."),
        ("she said `` not ` that ' one '' .", "she said \"not 'that' one\"."),
        ('press " start " , then " stop " .', 'press "start", then "stop".'),
    ],
)
def test_marks_and_apostrophes_return(tokenized, written):
    assert plain(tokenized) == written


@pytest.mark.parametrize(
    "text",
    [
        "Take vitamin D in size M, or try plan d with the letter s.",
        "take vitamin d in size m and re pot it in the u s",
        "Say 'm' and 'll', then run `ls` in .NET with .5 of a % b.",
        'He said "yes" and "no".\n\nThe dragon named Ed left \'em.',
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert plain(text) == text


def talk(seed, sentences=40):
    rng = random.Random(seed)

    def words(count):
        return " ".join("".join(rng.choices("abcdefghilmnoprstu", k=5)) for _ in range(count))

    return [
        f"{words(5)} , it does n't take {rng.randrange(99)} {words(5)} ." for _ in range(sentences)
    ]


def bare(lines):
    return re.sub(" +", " ", re.sub(r"[^a-z\n]", " ", "\n".join(lines)))


OPENING = talk("opening", 5)


def test_a_fingerprint_ignores_tokenization_digits_and_a_cut():
    lines = talk(1)
    forms = [bare(lines), "\n".join(lines[:30]), plain(" ".join(lines)).upper()]
    assert len(set(map(fingerprint, forms))) == 1


def test_videos_of_a_series_are_told_apart():
    first, second = "\n".join(OPENING + talk(1, 6)), "\n".join(OPENING + talk(2, 6))
    assert fingerprint(first) != fingerprint(second)
    assert second not in HeldOut([first])


def test_texts_without_letters_are_told_apart():
    assert len(set(map(fingerprint, ["1 2", "3 4", "один", "два"]))) == 4


def test_a_held_out_text_is_found_without_its_short_sentences():
    lines = talk(1)
    held_out = HeldOut(["\n".join(lines[:30]), "Just a few words."])
    whole = [part for line in lines for part in ("okay now .", line)]
    assert bare(whole) in held_out
    assert plain(" ".join(whole)) in held_out
    assert "just a few words" in held_out
    assert "just a few words more" not in held_out
