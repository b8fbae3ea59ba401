"""The options that commands share, and how they become Settings."""

import functools
import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from vidgist.stages.summarize import DEFAULT_SUMMARIZER, SUMMARIZERS
from vidgist.stages.transcribe import DEFAULT_MODEL


def _option(kind: Any, declaration: str, help: str) -> Any:
    flag, _, metavar = declaration.partition(" ")
    return Annotated[kind | None, typer.Option(flag, metavar=metavar or None, help=help)]


# By the field that each one sets. An option that is not given leaves the field to --config.
_OPTIONS = {
    "summarizer": _option(
        str,
        "--summarizer NAME_OR_PATH",
        f"One of {', '.join(SUMMARIZERS)}, a hub model or a folder. Default: {DEFAULT_SUMMARIZER}.",
    ),
    "selector": _option(
        str,
        "--selector NAME_OR_PATH",
        "What chooses the sentences for a writer: bertsum-ext (the default), textrank or a folder.",
    ),
    "points": _option(int, "--points N", "How many key points. Default: by the length."),
    "words": _option(int, "--words N", "A summary of about this many words, with no lists."),
    "query": _option(str, "--query TEXT", "Answer this question instead."),
    "check": _option(
        bool, "--check/--no-check", "Check written sentences against the transcript. Default: on."
    ),
    "server": _option(
        str, "--server URL", "Write on this OpenAI-compatible server. --summarizer names its model."
    ),
    "asr_model": _option(
        str, "--asr-model NAME", f"A Whisper size, hub name or folder. Default: {DEFAULT_MODEL}."
    ),
    "language": _option(str, "--language CODE", "The spoken language. Default: detect it."),
    "vocabulary": _option(list[str], "--vocabulary TERM", "A spelling to listen for. Repeatable."),
    "force_asr": _option(
        bool, "--force-asr/--no-force-asr", "Recognize the speech even if there are captions."
    ),
    "audio_track": _option(int, "--audio-track N", "Which audio track, counted from 1."),
    "trim": _option(bool, "--trim/--no-trim", "Drop greetings and sign-offs. Default: on."),
    "anonymize": _option(
        bool, "--anonymize/--no-anonymize", "Mask people and contact details. Default: on."
    ),
    "mask_everyone": _option(bool, "--mask-everyone/--no-mask-everyone", "Public figures too."),
    "mask_organizations": _option(
        bool, "--mask-organizations/--no-mask-organizations", "Organizations too."
    ),
    "mask_places": _option(bool, "--mask-places/--no-mask-places", "Places too."),
    "mask_terms": _option(list[str], "--mask-term TEXT", "Always mask this. Repeatable."),
    "keep_names": _option(list[str], "--keep-name NAME", "Never mask this name. Repeatable."),
    "spacy_pipeline": _option(
        str, "--spacy-pipeline NAME", "An installed spaCy pipeline, as an extra recognizer."
    ),
    "names_file": _option(str, "--names-file FILE", "Save what each label hides, for you alone."),
    "cookies": _option(str, "--cookies FILE", "Netscape-format cookies for downloads."),
    "proxy": _option(str, "--proxy URL", "An HTTP or SOCKS proxy for downloads."),
    "device": _option(str, "--device DEVICE", "auto (the default), cpu, cuda, cuda:N or mps."),
    "cache": _option(bool, "--cache/--no-cache", "Reuse and keep results. Default: on."),
    "config": _option(str, "--config FILE", "A TOML file of settings. Flags override it."),
}


def with_settings(
    command: Callable[..., None], *, only: Collection[str] = _OPTIONS.keys()
) -> Callable[..., None]:
    """Offer the shared options, or `only` some, in place of the command's `settings` parameter."""

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        from vidgist.settings import Settings

        flags = {name: value for name in only if (value := arguments.pop(name)) is not None}
        config = flags.pop("config", None)
        settings = Settings(**flags) if config is None else Settings.load(Path(config), **flags)
        command(**arguments, settings=settings)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "settings"]
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in _OPTIONS.items()
        if name in only
    ]
    vars(wrapper)["__signature__"] = inspect.Signature([*own, *shared])
    wrapper.__annotations__ = {}
    return wrapper
