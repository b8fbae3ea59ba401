import random

import pytest
from hand_tags import tagged

from vidgist.stages.anonymize import AnonymizeOptions, anonymize, mask_source
from vidgist.stages.anonymize.edits import edit_sentences, edit_text
from vidgist.stages.anonymize.record import Edit
from vidgist.stages.core.transcript import Sentence, spread_words


def masked(text, **options):
    return anonymize([tagged(text)], AnonymizeOptions(**options))[0].transcript.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to sam.r+x@example.co.uk.", "Write to [Email]."),
        ("it is sam at example dot com okay", "it is [Email] okay"),
        ("It's Sam dot Rivera 42, at example, dot co dot UK.", "It's [Email]."),
        ("Email support at tileworld.com today.", "Email [Email] today."),
        ("that is j d o e at gmail dot com", "that is [Email]"),
        ("I'm on (415) 555-0132 all day.", "I'm on [Phone] all day."),
        ("Try +44 20 7946 0958.", "Try [Phone]."),
        ("Try 020 7946 0958.", "Try [Phone]."),
        ("Call 555-0132.", "Call [Phone]."),
        ("Dial 1-800-FLOWERS now.", "Dial [Phone] now."),
        ("it's four one five, five five five, oh one nine two thanks", "it's [Phone] thanks"),
        ("call me on oh seven seven double oh nine hundred four six one", "call me on [Phone]"),
        ("call five five five one two three four", "call [Phone]"),
        ("Use 4111 1111 1111 1111 to pay.", "Use [Card] to pay."),
        ("My account number is 31926819.", "My account number is [Account]."),
        ("The card ending in 4417 is mine.", "The card ending in [Account] is mine."),
        ("It is GB82 WEST 1234 5698 7654 32 there.", "It is [Account] there."),
        ("It is 078-05-1120.", "It is [Account]."),
        ("Come to 42 Maple Street, Apt 4B, Springfield, IL 62704.", "Come to [Address]."),
        ("i live at twenty two north elm road in town", "i live at [Address] in town"),
        ("Follow @tile_sam for more.", "Follow [Handle] for more."),
        ("find me on instagram at tilesam for more", "find me on instagram at [Handle] for more"),
        ("I'm at tile underscore sam on Twitter.", "I'm at [Handle] on Twitter."),
        ("My phone number is 415, um, 555, uh, 0142.", "My phone number is [Phone]."),
        ("Okay,4155550142 or 415‑555‑0142x23 or 555-0142.", "Okay,[Phone] or [Phone] or [Phone]."),
        ("It's four one five, five five five, twenty three, forty two.", "It's [Phone]."),
        ("My passport number is X1234567.", "My passport number is [Account]."),
        ("My account number is 48,291,037.", "My account number is [Account]."),
        ("My PIN is 1984.", "My PIN is [Account]."),
        ("Use FR14 2004 1010 0505 0001 3M02 606.", "Use [Account]."),
        ("Try mike_87@gmail. Com or sam@example dot com.", "Try [Email] or [Email]."),
        ("use kpatel at firma dot nl", "use [Email]"),
        ("my email is tile world at gmail dot com", "my email is [Email]"),
        ("i live at 14 willow gardens", "i live at [Address]"),
        ("Our address is 350 Broadway, New York, NY 10013.", "Our address is [Address]."),
        ("My Instagram is samtiles99.", "My Instagram is [Handle]."),
        ("See github.com/srivera.", "See github.com/[Handle]."),
        ("See https://bob:hunter2@example.com/a.", "See https://[Credentials]@example.com/a."),
    ],
)
def test_contact_details_are_masked(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "And one two three four five six seven eight, one two three four.",
        "We call them 1, 2, 3, 4, 5, 6, 7 in music.",
        "It cost $1,250,000 between 1999 and 2004, or 3.14159265 a unit.",
        "The years 2019 2020 2021 were dry.",
        "Visit us at example.com, or find the recipe at example dot com.",
        "It is a 20 minute drive on a 2 way street.",
        "Use the @property decorator with version 10.2.1 on 2024-01-15.",
        "Call the function 500-1000 times.",
        "Look at this. Me too.",
        "bake at 350 degrees then place it on a rack",
        "In 2008 Wall Street fell, and we walked down one narrow street.",
        "She worked at Yahoo, so take a look at Outlook.",
        "Reach for the bar and do 15, 12, 10, 8 reps.",
        "The cell count was 2500000, so call the function with 1000000.",
        "Pi is three point one four one five nine two six five three five.",
        "We plot on x as time goes by, and post on Twitter at night.",
        "Add @app.route and @angular/core.",
    ],
)
def test_other_numbers_and_addresses_stay(text):
    assert masked(text) == text


def test_options_add_terms_organizations_and_places():
    text = "Project Falcon runs at Acme/ORG Labs/ORG in Lisbon./LOC"
    assert masked(text) == "Project Falcon runs at Acme Labs in Lisbon."
    assert (
        masked(text, mask_terms=("project falcon",), mask_organizations=True, mask_places=True)
        == "[Hidden] runs at [Organization] in [Place]."
    )


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        ("O'Brien Labs", "At O’Brien labs.", "At [Hidden]."),
        ("Café Müller", "At Cafe Muller.", "At [Hidden]."),
        ("X-15", "Two X15s flew.", "Two [Hidden] flew."),
        ("42", "Take 42 of 1423.", "Take [Hidden] of 1423."),
        ("person", "[Person 1] is a person.", "[Person 1] is a [Hidden]."),
    ],
)
def test_a_term_is_masked_however_it_is_written(term, text, expected):
    assert masked(text, mask_terms=(term,)) == expected


def test_a_source_loses_credentials_and_known_names():
    (known,) = anonymize([tagged("Ask Sam/P Rivera./P")])
    source = "https://me:pw@example.com/sam_rivera.mp4?v=1&access_token=abc"
    assert mask_source(source, known) == (
        "https://[Credentials]@example.com/[Person 1].mp4?v=1&access_token=[Credentials]"
    )


@pytest.mark.parametrize("seed", range(30))
def test_editing_words_equals_editing_their_text(seed):
    rng = random.Random(seed)
    sentences = [Sentence(spread_words("ab cde, f gh-ij", at, at + 1)) for at in range(4)]
    text = " ".join(sentence.text for sentence in sentences)
    letters = [at for at, letter in enumerate(text) if letter != " "]
    edits = [
        Edit(letters[at], letters[min(at + rng.randrange(6), len(letters) - 1)] + 1, "[X]")
        for at in rng.sample(range(len(letters)), 5)
    ]
    edited = edit_sentences(sentences, edits)
    assert " ".join(sentence.text for sentence in edited) == edit_text(text, edits)
    assert (edited[0].start, edited[-1].end) == (0, 4)
