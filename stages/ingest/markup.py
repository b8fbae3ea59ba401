"""Turns marked-up text into plain text, and tells sound tags from bracketed speech."""

import html
import re
import unicodedata

from vidgist.stages.core.spelling import MASK

# Terminal colours, controls, soft hyphens, zero-width and direction marks, and lone surrogates.
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]{0,30}[A-Za-z]|"
    "[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u2069\ufeff\ud800-\udfff]"
    "(?<![\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]\u200d)"  # An emoji's joiner stays.
)
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
# Only the tags of caption formats, so that List<T> and "the <div> element" are kept.
_TAG = re.compile(
    r"</?(?:[ibuscv]|em|strong|ruby|lang|font|span)(?:\.[\w.#-]{1,80})?>"
    r"|<(?:v(?:\.[\w.-]{1,80})?|lang) [^<>\n]{1,200}>"
    r"|<(?:font|span|[ibus]) [\w-]{1,30} ?=[^<>]{0,300}>"
    r"|<rt>[^<]{0,100}(?:</rt>)?|<\d[\d:]{3,9}[.,]\d{1,3}>|\{\\[^{}]{0,500}\}|\{/?[ibu]\}",
    re.IGNORECASE,
)
_TYPE_PARAMETER = re.compile(r"<[A-Z]>")
# html.unescape alone would also turn "?a=1&copy=2" into a copyright sign.
_ENTITY = re.compile(r"&(?:amp;)?(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,10}\d?);")

_BRACKETED = re.compile(
    r"\[[^\[\]]{0,120}\]|\([^()]{1,120}\)|（[^（）]{1,120}）|\{[a-z]{3,20}\}|<[a-z_]{3,20}>"
    r"|(?<![\w*])\*[A-Za-z ]{3,40}\*(?![\w*])"
)
_MUSIC_NOTES = re.compile("[♩♪♫♬🎵🎶]")
_SOUND = re.compile(
    r"music|song|melody|instrumental|jingle|theme|intro|outro|applause|laughter|silence|pause"
    r"|(?:cross|over) ?talk|inaudible|unintelligible|indistinct(?:ly)?|indiscernible|foreign"
    r"|static|audio|disfmarker|(?:non)?vocalsound|gap|unk|sfx|bgm|footsteps|throat|chatter"
    r"|unclear"
    r"|(?:pant|bang|click|zap|tap|slam|splash|clatter|clank|clink|squeak|hiss|meow)\w?(?:s|ing)"
    r"|(?:applaud|laugh|chuckl|giggl|cheer|clap|sigh|cough|sneez|gasp|groan|grunt|scream|sob"
    r"|sniff|sniffl|snort|scoff|whisper|mumbl|murmur|hum|whistl|inhal|exhal|beep|bleep|buzz|ring"
    r"|chim|whoosh|swoosh|rumbl|rustl|bark|knock|nois|sound|yawn|growl|roar|chirp|creak|thud"
    r"|sizzl|whir|honk|crackl|stammer|stutter|shout)(?:e|s|es|[bdmpr]?ing)?"
)
_SPEECH = re.compile(
    r"i|i'm|you|your|we|our|my|me|it|it's|is|are|was|were|be|not|no|or|but|if|like|such|as|e|eg"
    r"|this|that|that's|these|which|what|see|so|for|about|just|only|even|including|especially"
    r"|mostly|please|yes|okay|don't|can|will|with|without|too|also|the|a|an"
)
_STAGE_DIRECTION = re.compile(
    r"no (?:audio|sound|speech)|(?:speak|sing)\w* (?:in )?(?:a )?\w+(?: language)?"
    r"|sound effects?"
    r"|sounds? of (?:a )?\w+(?: \w+)?|(?:\w+ ){0,2}(?:sounds?|music) (?:end|start|stop|fade)s?"
)


def plain(text: str) -> str:
    """Without caption tags, entities and invisible characters, in NFC."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0].replace("&amp;", "&")), text)
    if "<" in text or "{" in text:
        text = _TAG.sub(_kept_of_tag, _LINE_BREAK.sub("\n", text))
    return normalized(text)


def normalized(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def one_line(text: object) -> str | None:
    """A title or a name from metadata, or None if there is none."""
    return " ".join(normalized(text).split()) or None if isinstance(text, str) else None


def _kept_of_tag(tag: re.Match[str]) -> str:
    after_word = tag.string[max(tag.start() - 1, 0) : tag.start()].isalnum()
    return tag[0] if after_word and _TYPE_PARAMETER.fullmatch(tag[0]) else ""


def blank_sounds(text: str, *, caption: bool) -> str:
    """Overwrite sound tags with NULs, which keeps every other character at its offset."""

    def blank(match: re.Match[str]) -> str:
        return "\0" * len(match[0]) if _is_sound(match, caption) else match[0]

    return _MUSIC_NOTES.sub("\0", _BRACKETED.sub(blank, text))


def names_a_sound(text: str) -> bool:
    return any(_SOUND.fullmatch(word) for word in re.findall(r"[^\W\d_]+", text.lower()))


def _is_sound(match: re.Match[str], caption: bool) -> bool:
    tag, text = match[0], match.string
    before = text[max(match.start() - 8, 0) : match.start()]
    after = text[match.end() : match.end() + 8]
    inside = tag[1:-1].lower().replace("’", "'")
    words = re.findall(r"[^\W\d_]+(?:'\w+)?", inside)
    if MASK.fullmatch(tag):
        return False
    if re.search(r"\w$", before):  # an index or a call, unless a tag lost its space
        return tag in ("[Music]", "[Applause]", "[Laughter]")
    if not words:  # YouTube's mark for a bleeped word, or a bracketed note sign
        return "__" in inside or bool(_MUSIC_NOTES.search(inside))
    if _STAGE_DIRECTION.fullmatch(" ".join(words)):
        return True
    if tag[0] in "{<":
        return tag == "{comment}" or (names_a_sound(inside) and tag != "<audio>")
    starts_line = re.search(r"(?:^|\n)[\s>-]*$", before) and (match.start() <= 8 or "\n" in before)
    alone = bool(starts_line and re.match(r"[^\S\n]*(?:\n|$)", after))
    speech = [word for word in words if _SPEECH.fullmatch(word)]
    if alone and (caption or tag[0] == "[") and tag[0] != "*":
        # On a line of its own, anything that describes rather than says is a tag.
        says = set(speech) - {"the", "a", "an", "with", "as"} or re.search(r"[=?]|\w\.\w", inside)
        return not says and len(words) <= 10
    if speech or len(words) > 6:
        return False
    if tag[0] == "[":
        return names_a_sound(inside)
    verb_last = words[-1].endswith(("s", "ing", "ly"))
    return names_a_sound(inside if verb_last else words[-1])
