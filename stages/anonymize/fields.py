"""Takes the fields of transcripts and summaries to the tagger, and puts them back masked."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import compress, pairwise
from operator import or_
from typing import TypeVar

import numpy as np

from vidgist.stages.anonymize.edits import edit_sentences, edit_text
from vidgist.stages.anonymize.mentions import CERTAIN
from vidgist.stages.anonymize.passage import Passage, keys_of
from vidgist.stages.anonymize.recognizer import add_entities
from vidgist.stages.anonymize.record import Anonymized, AnonymizeOptions
from vidgist.stages.anonymize.recording import Masks
from vidgist.stages.core.transcript import Chapter, Point, Summary, Transcript
from vidgist.stages.tagging.labels import Entity
from vidgist.stages.tagging.tagger import tag_words, with_tags

Texts = dict[str, Passage]
Prose = TypeVar("Prose", Summary, Chapter)

_PLAINLY_A_WORD = 0.002


def mask_transcripts(
    transcripts: Sequence[Transcript], options: AnonymizeOptions, device: str
) -> list[Anonymized]:
    headings = _read(
        [[each.title or "", *_chapter_texts(each.chapters)] for each in transcripts],
        device,
    )
    results = []
    for (transcript, tags), texts in zip(with_tags(transcripts, device), headings, strict=True):
        sentences = transcript.sentences
        starts = transcript.sentence_bounds
        changes = (one.speaker != other.speaker for one, other in pairwise(sentences))
        body = Passage(
            [word.text for word in transcript.words],
            np.exp(tags.of(Entity)),
            frozenset(starts),
            frozenset(compress(starts[1:], changes)),
        )
        _defer_to_body(texts.values(), body)
        texts |= {warning: _untagged(warning) for warning in transcript.warnings}
        speakers = list(dict.fromkeys(filter(None, (each.speaker for each in sentences))))
        passages = add_entities([body, *texts.values()], options.spacy_pipeline)
        masks = Masks(passages, options, speakers=speakers)
        masked = _masked(texts, masks)
        transcript = replace(
            transcript,
            sentences=tuple(
                replace(each, speaker=each.speaker and masks.speakers[each.speaker])
                for each in edit_sentences(sentences, masks.edits[body])
            ),
            title=transcript.title and masked[transcript.title],
            chapters=_masked_chapters(transcript.chapters, masked),
            warnings=tuple(masked.get(warning, warning) for warning in transcript.warnings),
            tags="",
        )
        names = {label: tuple(spellings) for label, spellings in masks.names.items()}
        results.append(Anonymized(transcript, names, tuple(masks.kept_names), options))
    return results


def mask_summaries(
    summaries: Sequence[Summary], anonymized: Sequence[Anonymized], device: str
) -> list[Summary]:
    written, quoted = [], []
    for summary, known in zip(summaries, anonymized, strict=True):
        texts = [point.text for point in summary.statements]
        texts += [_own_text(summary), *_chapter_texts(summary.chapters)]
        source = known.transcript.text
        # What is quoted from the masked transcript was judged there, with more to go on.
        texts = [text for text in texts if text not in source]
        hidden = _hidden_keys(known)
        quotes = {point.text for point in summary.statements if point.quoted}
        # A known name that is also a word, such as Mark, needs the tagger's judgement.
        quotes = {text for text in quotes if hidden.isdisjoint(keys_of(text))}
        written.append([text for text in texts if text not in quotes])
        # Without its fillers, though, a quotation may show a number that they broke up.
        quoted.append({text: _untagged(text) for text in texts if text in quotes})
    results = []
    readings = map(or_, _read(written, device), quoted)
    for summary, known, read in zip(summaries, anonymized, readings, strict=True):
        if not read:
            results.append(summary)
            continue
        _defer_to_transcript(read.values(), known)
        passages = add_entities(list(read.values()), known.options.spacy_pipeline)
        masked = _masked(read, Masks(passages, known.options, earlier=_keeping_surnames(known)))
        results.append(
            replace(
                _masked_prose(summary, masked),
                points=_masked_points(summary.points, masked),
                steps=_masked_points(summary.steps, masked),
                decisions=_masked_points(summary.decisions, masked),
                actions=_masked_points(summary.actions, masked),
                chapters=_masked_chapters(summary.chapters, masked),
            )
        )
    return results


def _keeping_surnames(known: Anonymized) -> Anonymized:
    """Where Charles Darwin was left in, so is "Darwin", unless a masked person shares it."""
    hidden = _hidden_keys(known)
    surnames = (name.split()[-1] for name in known.kept_names)
    free = [surname for surname in surnames if hidden.isdisjoint(keys_of(surname))]
    return replace(known, kept_names=(*known.kept_names, *free))


def _hidden_keys(known: Anonymized) -> set[str]:
    return set(keys_of(" ".join(name for names in known.names.values() for name in names)))


def _untagged(text: str) -> Passage:
    """For a text that names nobody new: only details and names from elsewhere are looked for."""
    words = text.split(" ")
    return Passage(words, np.zeros((len(words), len(Entity)), np.float32))


def _defer_to_body(headings: Collection[Passage], body: Passage) -> None:
    """A title such as "Plums" gives little to go on, and the speech shows what the word is."""
    if headings:
        chances = zip(body.atoms, body.person, strict=True)
        maybe_names = {atom.key for atom, chance in chances if chance >= _PLAINLY_A_WORD}
        _dismiss(headings, {atom.key for atom in body.atoms} - maybe_names, below=np.inf)


def _defer_to_transcript(passages: Iterable[Passage], known: Anonymized) -> None:
    """A word that was left in the transcript is masked in a short text only without doubt."""
    left = set(keys_of(known.transcript.text)) - _hidden_keys(known)
    _dismiss(passages, left, below=CERTAIN)


def _dismiss(passages: Iterable[Passage], keys: set[str], below: float) -> None:
    for passage in passages:
        for atom in passage.atoms:
            if atom.key in keys and passage.chances[atom.word, Entity.PERSON] < below:
                passage.chances[atom.word, Entity.PERSON] = 0


def _read(groups: Sequence[Iterable[str]], device: str) -> list[Texts]:
    """A passage for each distinct text of each group, all tagged in one go."""
    distinct = [list(dict.fromkeys(filter(None, texts))) for texts in groups]
    readings = {view: view.split(" ") for texts in distinct for t in texts for view in _views(t)}
    tags = dict(zip(readings, tag_words(list(readings.values()), device), strict=True))

    def passage(text: str) -> Passage:
        chances = np.max([np.exp(tags[view].of(Entity)) for view in _views(text)], axis=0)
        return Passage(text.split(" "), chances)

    return [{text: passage(text) for text in texts} for texts in distinct]


def _views(text: str) -> list[str]:
    """In a heading that capitalizes every word, capitals mislead, so it is also read without."""
    words = text.split()
    is_heading = 2 * sum(word[0].isupper() for word in words) > len(words)
    return [text, text.lower()] if is_heading else [text]


def _masked(texts: Texts, masks: Masks) -> dict[str, str]:
    return {text: edit_text(text, masks.edits[passage]) for text, passage in texts.items()}


def _chapter_texts(chapters: Sequence[Chapter]) -> list[str]:
    return [text for c in chapters for text in (c.title, _own_text(c))]


def _own_text(prose: Prose) -> str:
    """Empty if the text is just its sentences, which are read one by one."""
    return "" if prose.text == _joined(prose.sentences) else prose.text


def _joined(sentences: Sequence[Point]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def _masked_chapters(chapters: Sequence[Chapter], masked: dict[str, str]) -> tuple[Chapter, ...]:
    return tuple(
        replace(_masked_prose(each, masked), title=masked.get(each.title, each.title))
        for each in chapters
    )


def _masked_prose(prose: Prose, masked: dict[str, str]) -> Prose:
    """A text that is its sentences is joined from them again, so that the two agree."""
    sentences = _masked_points(prose.sentences, masked)
    text = masked.get(prose.text, prose.text) if _own_text(prose) else _joined(sentences)
    return replace(prose, text=text, sentences=sentences)


def _masked_points(points: Sequence[Point], masked: dict[str, str]) -> tuple[Point, ...]:
    return tuple(replace(point, text=masked.get(point.text, point.text)) for point in points)
