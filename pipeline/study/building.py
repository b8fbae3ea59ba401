"""Writes a study's page and its key."""

import base64
import hashlib
import os
import secrets
from collections.abc import Sequence
from dataclasses import fields
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from vidgist.cache import make_key
from vidgist.evaluate.predictions import Prediction, read_predictions
from vidgist.files import replacing
from vidgist.settings import Settings
from vidgist.stages.anonymize import AnonymizeOptions, anonymize
from vidgist.stages.core.errors import InputError, SettingsError
from vidgist.stages.core.transcript import Transcript
from vidgist.study.drawing import draw, even_sentences
from vidgist.study.records import CRITERIA, HUMAN, KEY_FILE, PAGE_FILE, SCALE, Item, Key

Location = str | os.PathLike[str]

_ITEMS, _MOST_ITEMS = 25, 1000


def build(
    predictions: Location | Sequence[Location],
    out: Location,
    settings: Settings | None = None,
    *,
    items: int | None = None,
    seed: int | None = None,
) -> Key:
    """Mix each file's predictions with its references, in `out`/study.html beside a key.json."""
    paths = [predictions] if isinstance(predictions, str | os.PathLike) else predictions
    folder = Path(out).expanduser()
    if os.path.lexists(folder / KEY_FILE) or os.path.lexists(folder / PAGE_FILE):
        raise SettingsError("The folder holds a study, whose answers need its key. Choose another.")
    if folder.exists() and not folder.is_dir():
        raise SettingsError("The study's folder is a file.")
    systems = _read_systems([Path(path).expanduser() for path in paths])
    fewest = 2 * len(systems)
    if items is not None and not fewest <= items <= _MOST_ITEMS:
        raise SettingsError(f"The number of items must be from {fewest} to {_MOST_ITEMS}.")

    seed = secrets.randbits(48) if seed is None else seed
    drawn = draw(systems, items or max(_ITEMS, fewest), seed)
    if len(drawn) < (items or fewest):
        raise InputError(
            f"The study needs {items or fewest} videos that have a summary and a different "
            f"prediction, and {len(drawn)} were found."
        )
    shown = _disguised(drawn, settings or Settings())
    key = Key(study=make_key([item.text for item in shown])[:12], seed=seed, items=shown)

    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / KEY_FILE, private=True) as file:
        file.write(key.model_dump_json(indent=2).encode() + b"\n")
    with replacing(folder / PAGE_FILE) as file:
        file.write(_page(key.study, [item.text for item in shown]).encode())
    return key


def _read_systems(paths: Sequence[Path]) -> dict[str, list[Prediction]]:
    if not paths:
        raise SettingsError("Give a file of predictions.")
    systems: dict[str, list[Prediction]] = {}
    for path in paths:
        name = Path(path.name.removesuffix(".gz")).stem
        if name == HUMAN or name in systems:
            raise SettingsError(
                f'Each file names its system, so the names must differ, and none can be "{HUMAN}".'
            )
        systems[name] = read_predictions(path)
        if not any(row.summary for row in systems[name]):
            raise InputError(
                'The predictions have no "summary" beside them. '
                "`vidgist evaluate --save-predictions` writes both."
            )
    return systems


def _disguised(items: Sequence[Item], settings: Settings) -> list[Item]:
    """Both kinds are masked, or else a name would show that a person wrote the summary."""
    transcripts = [Transcript.from_texts(even_sentences(item.text)) for item in items]
    if settings.anonymize:
        chosen = settings.model_dump(include={field.name for field in fields(AnonymizeOptions)})
        masked = anonymize(transcripts, AnonymizeOptions(**chosen), device=settings.device)
        transcripts = [one.transcript for one in masked]
    return [
        item.model_copy(update={"text": transcript.text.lower()})
        for item, transcript in zip(items, transcripts, strict=True)
    ]


def _page(study: str, texts: Sequence[str]) -> str:
    """It is given only the texts, so nothing in it can depend on who wrote them."""
    template, style, script = (
        files(__package__).joinpath(f"page.{suffix}").read_text("utf-8")
        for suffix in ("html", "css", "js")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(template).render(
        study=study,
        texts=texts,
        criteria=CRITERIA,
        scale=SCALE,
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
