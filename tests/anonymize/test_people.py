from dataclasses import replace

import pytest
import spacy
from hand_tags import tagged

from vidgist.stages.anonymize import AnonymizeOptions, anonymize, anonymize_summaries
from vidgist.stages.core.errors import SettingsError
from vidgist.stages.core.transcript import Chapter, Point, Summary, Transcript
from vidgist.stages.punctuate import punctuate


def masked(*sentences, **options):
    return anonymize([tagged(*sentences)], AnonymizeOptions(**options))[0].transcript.text


def heard(text):
    """With the real tagger."""
    return anonymize(punctuate([Transcript.from_texts([text])]))[0]


def spoken_by(transcript, *speakers):
    pairs = zip(transcript.sentences, speakers, strict=True)
    return replace(transcript, sentences=tuple(replace(s, speaker=name) for s, name in pairs))


def test_a_name_found_once_is_masked_in_every_form():
    assert masked(
        "Katarzyna waved.", "Katarzyna/P Rivera/P came.", "RIVERA's dog likes katarzynarivera.com."
    ) == ("[Person 1] waved. [Person 1] came. [Person 1]'s dog likes [Person 1].com.")


def test_spellings_of_one_name_share_a_label():
    text = masked("Jason/P Katchmark/P met Zoë./P", "Ketchmark/P left with Zoe.")
    assert text == "[Person 1] met [Person 2]. [Person 1] left with [Person 2]."


def test_people_who_share_a_part_of_their_name_stay_apart():
    text = masked("Sam/P Lee,/P Ana/P Lee/P and Sam/P Cho/P sat.", "Ana/P and Cho/P ate.")
    assert text == "[Person 1], [Person 2] and [Person 3] sat. [Person 2] and [Person 3] ate."


def test_initials_and_particles_go_with_the_name_and_titles_stay():
    text = masked("Dr./P J. R. Okafor/P met Anke/P van der Berg./P")
    assert text == "Dr. [Person 1] met [Person 2]."


def test_a_lower_case_initial_and_a_suffix_go_with_the_name():
    assert masked("ask david/P a. clemen/P jr now") == "ask [Person 1] now"


def test_a_name_that_is_also_a_word_stays_as_a_word():
    text = masked("Will/P and Mark/P came.", "I will mark it.", "Will it fit?")
    assert text == "[Person 1] and [Person 2] came. I will mark it. Will it fit?"


def test_terms_named_after_people_stay():
    text = masked("Allen/P held the Allen/P key and quoted Bayes'/P theorem.")
    assert text == "[Person 1] held the Allen key and quoted Bayes' theorem."


def test_a_masked_person_does_not_hide_in_a_term():
    text = masked("Have Priya/P transform it and give Allen/P keys.", "Priya/P and Allen/P agree.")
    assert (
        text
        == "Have [Person 1] transform it and give [Person 2] keys. [Person 1] and [Person 2] agree."
    )


def test_similar_names_are_different_people():
    text = masked("Jason,/P Mason,/P Carl,/P Carol,/P Daniel/P and Daniela/P met.")
    assert text.count("[Person") == 6
    assert "[Person 6]" in text


def test_a_spelled_out_name_is_masked_and_code_is_not():
    text = masked("Eric/P Kowalski,/P K-O-W-A-L-S-K-I, wrote numeric_utils.")
    assert text == "[Person 1], [Person 1], wrote numeric_utils."


def test_no_mask_runs_from_one_speaker_into_the_next():
    talk = tagged("Call me, plan B.", "Raj/P says 450.", "500.", "475.")
    result = anonymize([spoken_by(talk, "A", "B", "A", "B")])[0].transcript
    assert result.text == "Call me, plan B. [Person 1] says 450. 500. 475."


def test_speakers_with_a_role_a_firm_or_an_initial_stay_apart():
    labels = (
        "Project Manager, Ines Duarte",
        "Acme Corp - Al Wu",
        "Acme Corp - Bo Li",
        "Chris L",
        "Chris M",
        "Mr. Judge",
    )
    result = anonymize([spoken_by(tagged(*["Yes."] * 6), *labels)])[0].transcript
    assert [s.speaker for s in result.sentences] == [f"[Person {n}]" for n in range(1, 7)]


def test_keeping_a_name_keeps_nobody_else():
    assert masked("Dr. Taylor/P is ill.", keep_names=("Taylor Swift",)) == "Dr. [Person 1] is ill."
    talk = spoken_by(tagged("Yes."), "Sam Rivera / Priya Nair")
    (result,) = anonymize([talk], AnonymizeOptions(keep_names=("Sam Rivera",)))
    assert result.transcript.sentences[0].speaker == "Sam Rivera"


def test_a_name_in_brackets_is_no_label():
    assert masked("My neighbour [Daniel]/P came.") == "My neighbour [[Person 1]] came."


def test_the_speech_shows_that_a_title_is_no_name():
    (result,) = anonymize([tagged("Halve the plums.", title="Plums")])
    assert (result.transcript.title, result.names) == ("Plums", {})


def test_labels_in_the_input_are_not_given_out_again():
    assert masked("[Person 2] met Ana./P") == "[Person 2] met [Person 3]."


@pytest.mark.parametrize(
    "text",
    [
        "Freud/P believed that the unconscious drives us.",
        "Jean/P Piaget/P watched children play, and Piaget/P took notes.",
        "Newton/P described gravity.",
        "Newton/P showed that force is mass times acceleration.",
    ],
)
def test_historical_figures_under_discussion_stay(text):
    assert masked(text) == text.replace("/P", "")
    assert "[Person 1]" in masked(text, mask_everyone=True)


@pytest.mark.parametrize(
    "text",
    [
        "Newton/P sent the slides on Friday.",
        "Darwin/P left the keys at the desk.",
        "John/P Smith/P fixed the build.",
        "I'm Isaac/P Newton/P and I teach the laws of motion and gravity.",
        "Thanks, Freud,/P that is a famous theory of the unconscious.",
        "Newton,/P can you explain force, mass and acceleration?",
        "It's me, Charles/P Darwin,/P with a famous theory of evolution.",
        "Charles/P Darwin/P is on sick leave this week.",
        "Charles/P Darwin/P proposed evolution by selection. Good point, Darwin./P",
        "Isaac/P Newton/P discovered gravity in 1687, and Mrs. Newton/P has your forms.",
        "Tessa/P Newton/P teaches force, mass and acceleration, as Newton/P said.",
    ],
)
def test_a_private_person_with_a_famous_name_is_masked(text):
    result = masked(text)
    assert "[Person 1]" in result
    assert not any(name in result for name in ("Newton", "Darwin", "Smith", "Freud"))


def test_a_first_name_beside_a_historical_figure_is_masked():
    text = masked("Charles/P Darwin/P proposed evolution.", "Charles/P has the notes.")
    assert text == "Charles Darwin proposed evolution. [Person 1] has the notes."


def test_names_can_be_kept():
    text = masked("Sam/P Rivera/P met Ana./P", "Sam/P left.", keep_names=("sam rivera",))
    assert text == "Sam Rivera met [Person 1]. Sam left."


def test_speakers_are_masked_whatever_their_name_and_roles_stay():
    talk = tagged("Hello.", "Over to tobiasz.", "Freud believed in dreams.", "Yes.", "No.")
    labels = ("Wójcik, Tobiasz", "Speaker 2", "Freud (he/him) | Acme", "+1 415 555 0132", "Host")
    result = anonymize([spoken_by(talk, *labels)])[0].transcript
    speakers = [sentence.speaker for sentence in result.sentences]
    assert speakers == ["[Person 1]", "Speaker 2", "[Person 2]", "[Phone]", "Host"]
    assert result.text == "Hello. Over to [Person 1]. [Person 2] believed in dreams. Yes. No."


def test_title_chapters_and_warnings_share_the_labels():
    talk = tagged(
        "Ask Ngozi/P about it.",
        title="GROUTING WITH NGOZI ADEYEMI",
        chapters=(Chapter("Questions from Mateusz Kowalczyk", 0, 9),),
        warnings=("Track 2 (ngozi) was used.",),
    )
    (result,) = anonymize([talk])
    assert result.transcript.title == "GROUTING WITH [Person 1]"
    assert result.transcript.chapters[0].title == "Questions from [Person 2]"
    assert result.transcript.warnings == ("Track 2 ([Person 1]) was used.",)
    assert result.names["[Person 2]"] == ("Mateusz Kowalczyk",)


def test_a_summary_loses_names_that_came_back_or_were_made_up():
    (known,) = anonymize([tagged("Sam/P Rivera/P says Freud/P believed in the unconscious.")])
    summary = Summary(
        "Rivera explains Freud to Jennifer Freud.", (Point("[Person 1] gives sam@example.com."),)
    )
    (result,) = anonymize_summaries([summary], [known])
    assert result.text == "[Person 1] explains Freud to [Person 2]."
    assert result.points[0].text == "[Person 1] gives [Email]."


def test_a_quotation_is_searched_for_details_without_the_tagger(monkeypatch):
    (known,) = anonymize([tagged("Sam/P Rivera/P says to call us.")])
    quote = Point("Call us on 415 555 0123.", quoted=True)
    monkeypatch.setattr("vidgist.stages.tagging.tagger._run", None)
    (result,) = anonymize_summaries([Summary("", (quote,))], [known])
    assert result.points[0].text == "Call us on [Phone]."


def test_a_quotation_loses_a_known_name_that_is_also_a_word():
    (known,) = anonymize([tagged("Mark/P Rivera/P is here.", "So, um, mark will send the budget.")])
    quote = Point("Mark will send the budget.", quoted=True)
    (result,) = anonymize_summaries([Summary("", (quote,))], [known])
    assert result.points[0].text == "[Person 1] will send the budget."


def test_a_spacy_pipeline_adds_what_it_finds(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "Zorp"}])
    nlp.to_disk(tmp_path)
    assert masked("Then Zorp left.", spacy_pipeline=str(tmp_path)) == "Then [Person 1] left."
    with pytest.raises(SettingsError, match="not installed"):
        masked("Hello.", spacy_pipeline="no_such_pipeline")


@pytest.mark.parametrize("spell", [str, str.upper, str.title])
def test_the_tagger_finds_names_in_any_case(spell):
    result = heard(
        spell("so then i gave the trowel to oluwaseun and he showed it to mei ling zhao next door")
    )
    assert result.transcript.text.lower().replace(",", "") == (
        "so then i gave the trowel to [person 1] and he showed it to [person 2] next door."
    )


def test_the_tagger_tells_names_from_words():
    result = heard("my friend bill says he will mark the wall with a pencil and then pay the bill")
    assert result.transcript.text.replace(",", "") == (
        "My friend [Person 1] says he will mark the wall with a pencil and then pay the bill."
    )
