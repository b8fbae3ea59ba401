"""The overview: what the writer is asked, and what is kept of its reply."""

import re
from collections.abc import Sequence

from vidgist.stages.core.spelling import MASK, TITLES
from vidgist.stages.summarize.chat import Request
from vidgist.stages.summarize.draft import Draft
from vidgist.stages.summarize.facts import REPORTING
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.selection import announcements, best, count_words, excerpt
from vidgist.stages.summarize.terms import terms

_SENTENCES = 3
_EXCERPT_WORDS = 420
_MOST_TOPICS = 24
_MAIN_TOPICS = 5
_INSTRUCTION = "You summarize transcripts accurately, using only what they say."
_TASK = (
    "Summarize the whole transcript in three short sentences: first its subject, then its main "
    "points from beginning to end. Do not use a list."
)
# Left to itself after "The speaker", a model goes on to guess who that is.
_VERBS = ("discuss", "explain", "demonstrate", "show", "describe", "argue", "share", "review")

_SENTENCE = re.compile(
    r"\S.*?(?<!\b[A-Z])(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)"
    + "".join(rf"(?<!\b{title.title()})" for title in sorted(TITLES))
    + r"[.!?][\"”]?(?= [A-Z\[\"“\d]|$)"
)
_LIST = re.compile(r"\n\s*(?:[-*•#]|\d+[.)])")
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”")
_NOT_THIRD_PERSON = re.compile(r"\b(I|me|us|[Mm]y|[Ww]e|[Oo]ur|[Yy]our?|[Ll]et['’]s)\b")
_LEANS_BACK = re.compile(r"(This|That|These|Those|It|He|She|However|Then)\b")


def overview_request(draft: Draft) -> Request:
    said = " ".join(c.passage.text for c in excerpt(draft.candidates, _EXCERPT_WORDS))
    text = f'Transcript:\n"""\n{said}\n"""\n\n'
    if titles := [section.chapter.title for section in draft.sections]:
        text += f"Topics: {'; '.join(titles[:: len(titles) // _MOST_TOPICS + 1])}\n\n"
    opening = "The speaker"
    verbs = tuple(verb + ("es" if verb.endswith("s") else "s") for verb in _VERBS)
    if _has_several_speakers(draft):
        opening, verbs = "The speakers", _VERBS
    return Request(_INSTRUCTION, text + _TASK, opening, 120, _is_finished, verbs)


def checked_overview(reply: str, draft: Draft, checker: Checker) -> str:
    """What the transcript supports of `reply`, made up with chapter topics or with quotations."""
    several = _has_several_speakers(draft)
    kept: list[str] = []
    has_subject, follows_gap = False, False
    for position, written in enumerate(_sentences(reply)[:_SENTENCES]):
        sentence = _without_guessed_gender(_tidy(written, several), checker.vocabulary)
        usable = _reads_well(sentence, kept) and not (follows_gap and _LEANS_BACK.match(sentence))
        supported = checker.supported_part(sentence) if usable else None
        follows_gap = supported is None
        if supported:
            kept.append(supported)
            has_subject = has_subject or position == 0

    who = "One speaker" if several else "The speaker"
    if len(kept) < _SENTENCES and (topics := _list_topics(draft, kept)):
        if has_subject:
            kept.append(f"Other topics include {topics}.")
        else:
            kept.insert(0, f"{'The speakers cover' if several else 'The speaker covers'} {topics}.")
    elif not has_subject:
        quote = max(announcements(draft.candidates) or draft.overview, key=lambda c: c.score)
        kept.insert(0, f"{who} says: “{quote.passage.text}”")
    if len(kept) < 2 and (closing := _fresh_quote(draft, kept)):
        kept.append(f"{who} also says: “{closing}”")
    return " ".join(kept)


def _list_topics(draft: Draft, written: Sequence[str]) -> str:
    """The topics of the longest chapters that have not been mentioned, in time order."""
    fresh = [s for s in draft.sections if s.topic and not _restates(s.topic, written)]
    longest = sorted(fresh, key=lambda section: -count_words(section.candidates))[:_MAIN_TOPICS]
    topics = [section.topic for section in fresh if section in longest]
    return f"{'; '.join(topics[:-1])}; and {topics[-1]}" if len(topics) > 1 else ""


def _fresh_quote(draft: Draft, written: Sequence[str]) -> str | None:
    """The best sentence that adds to `written`, and if it can be, not a key point."""
    spare = [c for c in best(draft.candidates, 3, besides=draft.points) if c.clear]
    ranked = sorted(spare, key=lambda candidate: -candidate.score) + draft.overview
    return next((c.passage.text for c in ranked if not _restates(c.passage.text, written)), None)


def _has_several_speakers(draft: Draft) -> bool:
    return len({candidate.passage.speaker for candidate in draft.candidates} - {None}) > 1


def _sentences(reply: str) -> list[str]:
    """The complete sentences before any list."""
    return _SENTENCE.findall(" ".join(_LIST.split(reply)[0].split()))


def _is_finished(reply: str) -> bool:
    # A full stop at the very end may yet turn out to be a decimal point.
    return bool(_LIST.search(reply)) or len(_sentences(reply + "…")) >= _SENTENCES


def _tidy(sentence: str, several_speakers: bool) -> str:
    sentence = re.sub(r"\[?\b[Pp]erson (\d+)\b\]?", r"[Person \1]", sentence)
    sentence = re.sub(
        r" ((of|in) (the|this) transcript|from (the )?beginning to end)\b", "", sentence
    )
    sentence = re.sub(r"^The speaker, [^,]+,", "The speaker", sentence)
    sentence = re.sub(r"\b([Tt]he) transcript\b", r"\1 recording", sentence)
    if several_speakers:
        sentence = re.sub(r"\bThe speaker\b", "One speaker", sentence)
        sentence = re.sub(r"\bthe speaker\b", "one speaker", sentence)
    return sentence


def _without_guessed_gender(sentence: str, vocabulary: frozenset[str]) -> str:
    sentence = re.sub(r"^(The speaker (?:also )?\w+) (?:his|her)\b", r"\1 their", sentence)
    for subject, possessive in (("he", "his"), ("she", "her")):
        # If the transcript never has these pronouns, they can only stand for its speaker.
        if vocabulary.isdisjoint({subject, possessive}):
            sentence = re.sub(rf"^{subject.title()}\b", "The speaker", sentence)
            sentence = re.sub(rf"\b{subject}\b", "the speaker", sentence)
            sentence = re.sub(
                rf"\b{possessive}(?= (\w+))",
                lambda match: "their" if terms(match[1]) or match[1] == "own" else match[0],
                sentence,
            )
    return sentence


def _reads_well(sentence: str, earlier: Sequence[str]) -> bool:
    bare = _QUOTED.sub("", MASK.sub("", sentence))
    found = terms(sentence)
    is_garbled = re.search(r"[\[\]\"“”\ufffd]|\*\*|<\|", bare) or len(set(found)) < 0.6 * len(found)
    return not (
        is_garbled
        or sentence.endswith("?")
        or _NOT_THIRD_PERSON.search(bare)
        or _restates(sentence, earlier)
    )


def _restates(sentence: str, earlier: Sequence[str]) -> bool:
    found = set(terms(sentence)) - REPORTING
    return len(found - set(terms(" ".join(earlier)))) <= len(found) / 4
