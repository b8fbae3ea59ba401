"""`python -m vidgist.train.figures WORDNET` rebuilds anonymization's two fixed lists."""

import re
from collections import Counter
from pathlib import Path

import typer
from faker.providers.person import en, en_GB, en_IE, en_US, es_MX

from vidgist.stages.anonymize import history
from vidgist.stages.anonymize.passage import STEM_LENGTH, fold, frequency_rank, keys_of
from vidgist.train.tagger.wordnet import PEOPLE, Noun, read_nouns

LAST_YEAR_OF_DEATH = 1995
_COMMONEST_WORDS = 1500
_MOST_GLOSSES = 30

# A gloss names a figure's field, but a lecture talks about what is in it.
_FIELDS = {
    "psycholog|psychiatr|psychoanal|neurolog|physiolog": "psychology psychoanalysis unconscious "
    "behavior cognitive personality children therapy conditioning dreams mental experiment",
    "physicist|astronomer": "physics gravity gravitation force forces motion mass energy planets "
    "orbit "
    "relativity quantum equation acceleration telescope electric magnetic velocity laws",
    "mathematician|logician": "mathematics calculus geometry algebra theorem proof proved equation",
    "chemist": "chemistry element atoms atomic molecule reaction periodic radioactive experiment",
    "natural(?:ist| sci)|biolog|botanist|genetic": "biology evolution species selection genetic "
    "traits organism",
    "philosopher": "philosophy ethics moral virtue metaphysics truth logic existence",
    "economist": "economics economy capitalism labor labour markets wealth",
    "composer|musician": "music symphony sonata opera composed concerto piano melody fugue",
    "painter|sculptor|artist": "painting painted canvas portrait sculpture artist renaissance",
    "writer|poet|novelist|playwright|dramatist": "novel novels poem poems poetry plays wrote "
    "literature sonnet",
    r"president|statesman|general(?! theory)|emperor|king\b|queen|leader": "president war army "
    "empire battle "
    "revolution congress reign troops treaty constitution",
    "inventor|engineer": "invention invented patent",
}
_MORE_TERMS = (
    "allen key|allen bolt|allen screw|phillips head|phillips screwdriver|bayes rule|bayes law"
    "|moore law|murphy law|windsor knot|turing test|markov model|gaussian blur|kegel exercise"
    "|dijkstra algorithm|pavlov dog|schrodinger cat|maslow hierarchy|punnett square|gantt chart"
)


def build(wordnet: Path) -> None:
    nouns = list(read_nouns(wordnet))
    people = [noun for noun in nouns if noun.category == PEOPLE and noun.is_instance]
    for line in (Path(__file__).parent / "more_figures.txt").read_text("utf-8").splitlines():
        lemmas, gloss = line.split("\t")  # Staples of lectures whom WordNet lacks.
        people.append(Noun(lemmas.split("|"), PEOPLE, True, gloss))
    locales = [locale.Provider for locale in (en_US, en_GB, en_IE, es_MX)]
    given = {fold(name) for locale in locales for name in locale.first_names}
    family = {fold(name) for locale in locales for name in locale.last_names}
    common = given | family | set(map(fold, en.Provider.first_names))
    only_given = given - family
    glosses = Counter(key for person in people for key in set(keys_of(person.gloss)))

    rows = set()
    for person in filter(_is_long_dead, people):
        names = {tuple(key for key in keys_of(lemma) if len(key) > 1) for lemma in person.lemmas}
        names |= {(name[0], name[-1]) for name in names if len(name) == 3 and name[0] in given}
        # A bare first name, such as Paul or Elizabeth, is far more often someone alive.
        names = {name for name in names if name and not (len(name) == 1 and name[0] in only_given)}
        own = {key for name in names for key in name}
        topics = {
            key
            for key in keys_of(person.gloss)
            if len(key) > 4
            and glosses[key] <= _MOST_GLOSSES
            and frequency_rank(key) > _COMMONEST_WORDS
            and key not in own
        }
        for field, words in _FIELDS.items():
            if re.search(rf"\b(?:{field})", person.gloss, re.IGNORECASE):
                topics.update(words.split())
                topics.update(re.findall(rf"\b(?:{field})\w*", person.gloss.lower()))
        marked = [
            " ".join(name) + "*" * (common if len(name) == 1 else given | family).issuperset(name)
            for name in sorted(names)
        ]
        if marked:
            stems = sorted({topic[:STEM_LENGTH] for topic in topics})
            rows.add(f"{'|'.join(marked)}\t{' '.join(stems)}\n")

    surnames = {
        keys_of(lemma)[-1] for person in people for lemma in person.lemmas if keys_of(lemma)
    }
    surnames |= family
    terms = set(_MORE_TERMS.split("|"))
    for noun in nouns:
        for lemma in noun.lemmas if not noun.is_instance and noun.category != PEOPLE else ():
            found = re.fullmatch(r"([A-Z][a-z]+)('s?)? [a-z ]+", lemma)
            # "Sam's test" or "Jack salmon" could be about anyone, unlike "Allen wrench".
            if (
                found
                and (found[2] or fold(found[1]) in surnames)
                and fold(found[1]) not in only_given
            ):
                terms.add(" ".join(keys_of(lemma)))

    folder = Path(history.__file__).resolve().parent
    (folder / "figures.tsv").write_text("".join(sorted(rows)), "utf-8")
    (folder / "eponyms.txt").write_text("".join(f"{term}\n" for term in sorted(terms)), "utf-8")


def _is_long_dead(person: Noun) -> bool:
    if re.search(r"\bBC\b|\b(?:\d|1\d)(?:st|nd|rd|th) century|\b[Aa]ncient\b", person.gloss):
        return "born" not in person.gloss
    years = re.findall(
        r"\([^()]*\d\??\s*-+\s*(?:circa |c\. ?|AD )?(\d{1,4})\??(?: AD)?\)", person.gloss
    )
    return bool(years) and int(years[-1]) <= LAST_YEAR_OF_DEATH


if __name__ == "__main__":
    typer.run(build)
