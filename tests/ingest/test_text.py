import json

import pytest

from vidgist.stages.core.errors import InputError, LanguageError
from vidgist.stages.ingest import read_text


def said(text):
    return [(sentence.speaker, sentence.text) for sentence in read_text(text).sentences]


def timed(text):
    return [(word.text, word.start, word.end) for word in read_text(text).words]


def srt(*cues):
    return "".join(
        f"{n + 1}\n00:00:{2 * n:02},000 --> 00:00:{2 * n + 2:02},000\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )


def vtt(*cues):
    return "WEBVTT\n\n" + "".join(
        f"00:{a:06.3f} --> 00:{b:06.3f}\n{text}\n\n" for a, b, text in cues
    )


TWO_WORDS = {
    "srt": "1\n00:00:01,000 --> 00:00:02,000\nfold\n\n2\n00:00:02,000 --> 00:00:03,000\nit\n",
    "srt typed by hand": "1\n0:0:1,0 -> 0:0:2,0\nfold\n2\n00:00:02.000-->00:00:03:000\nit",
    "srt out of order": "00:00:02,000 --> 00:00:03,000\nit\n\n00:00:01,000 --> 00:00:02,000\nfold",
    "vtt": "WEBVTT - a\n\nSTYLE\n::cue {}\n\nfirst cue\n00:01.000 --> 00:02.000 line:0\nfold\n\n"
    "NOTE check\nthis\n\nsecond cue\n00:02.000 --> 00:03.000\nit\n",
    "sbv": "0:00:01.000,0:00:02.000\nfold\n\n0:00:02.000,0:00:03.000\nit\n",
    "whisper's screen": "[00:01.000 --> 00:02.000]  fold\n[00:02.000 --> 00:03.000]  it\n",
    "ass": "[Script Info]\n[Events]\nComment: 0,0:00:00.00,0:00:01.00,D,,0,0,0,,no\n"
    "Dialogue: 0,0:00:01.00,0:00:02.00,D,,0,0,0,,{\\i1}fold\\N\n"
    "Dialogue: 1,0:00:01.00,0:00:02.00,D,,0,0,0,,{\\b1}fold\n"
    "Dialogue: Marked=0,0:00:02.00,0:00:03.00,D,,0,0,0,,it\n",
    "ttml": '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:p="p" p:tickRate="10" p:frameRate="25">'
    '<body><div><p begin="10t" dur="25f">fold<br/></p><p begin="2s" end="00:00:03:00">it</p>'
    "</div></body></tt>",
    "ttml words": '<tt><body><p begin="1s" end="4s"><span begin="1s" end="2s">fold</span> '
    '<span begin="2s" end="3s">it</span></p></body></tt>',
    "srv1": '<transcript><text start="1" dur="4">fold</text><text start="2" dur="1">it</text>'
    "</transcript>",
    "srv3": '<timedtext><body><p t="1000" d="2000"><s>fold</s><s t="1000"> it</s></p></body>'
    "</timedtext>",
    "json3": '{"events": [{"tStartMs": 0}, {"tStartMs": 1000, "dDurationMs": 2000, "segs": '
    '[{"utf8": "fold"}, {"utf8": " it", "tOffsetMs": 1000}]}, {"segs": [{"utf8": "\\n"}]}]}',
    "whisper": '{"text": "", "segments": [{"start": 0, "end": 9, "text": " fold it", "words": '
    '[{"word": " fold", "start": 1, "end": 2}, {"word": " it", "start": 2, "end": 3}]}]}',
    "whisper.cpp": '{"transcription": [{"offsets": {"from": 1000, "to": 2000}, "text": "fold"}, '
    '{"offsets": {"from": 2000, "to": 3000}, "text": "it"}]}',
    "a list": '[{"text": "fold", "start": 1, "duration": 1}, {"text": "it", "start": 2, "end": 3}]',
    "tsv": "start\tend\ttext\n1000\t2000\tfold\n2000\t3000\tit\n",
    "panel": "0:01\nfold\n0:02\nit\n0:03",
    "panel with spoken times": "0:01\n1 second\nfold\n0:02\n2 seconds\nit\n0:03\n3 seconds",
    "panel run together": "0:011 secondfold\n0:022 secondsit\n0:033 seconds[Music]",
    "bracketed times": "[00:00:01] fold\n[00:00:02] it\n[00:00:03]",
}


@pytest.mark.parametrize("name", TWO_WORDS)
def test_every_format_gives_the_same_timed_words(name):
    assert timed(TWO_WORDS[name]) == [("fold", 1, 2), ("it", 2, 3)]


@pytest.mark.parametrize("wrapping", ["```json\n{}\n```\n", "// exported\n{}"])
def test_pasted_json_is_not_taken_for_prose(wrapping):
    assert timed(wrapping.format(TWO_WORDS["whisper"])) == timed(TWO_WORDS["whisper"])


def test_a_segment_without_a_start_follows_the_one_before():
    assert timed(TWO_WORDS["a list"].replace('"start": 2', '"start": NaN'))[1] == ("it", 2, 3)


def test_text_above_the_first_cue_is_kept_unless_it_is_a_heading():
    assert read_text("My talk\n\n" + srt("fold", "it")).text == "fold it"
    assert read_text(f"{ENGLISH}\n\n" + srt("fold", "it")).text == f"{ENGLISH}fold it"


def test_a_cue_that_is_only_a_number_is_speech():
    assert said(srt("count to", "3", "4")) == [(None, "count to 3 4")]


def test_rolling_captions_give_each_word_once_and_keep_real_repetition():
    text = vtt(
        (0, 2, " \nstir<00:00:01.000><c> it</c>"),
        (2, 2.01, "stir it\n "),
        (2.01, 4, "stir it\nstir<00:00:03.000><c> it</c>"),
        (4, 4.01, "stir it\n "),
        (4.01, 5, "stir it\nwell"),
        (5, 5.01, "well\n "),
        (5.01, 6, " \nwell"),
    )
    assert said(text) == [(None, "stir it stir it well well")]
    assert [start for _, start, _ in timed(text)] == [0, 1, 2.01, 3, 4.01, 5.01]


@pytest.mark.parametrize(
    "cues",
    [
        ["we mix", "we mix\nthe flour", "we mix\nthe flour\nand the", "the flour\nand the\nsalt"],
        [
            "we m",
            "we mix\nthe fl",
            "we mix\nthe flour",
            "the flour\nand",
            "the flour\nand the salt",
        ],
        ["we mix the", "mix the flour", "the flour and the", "and the salt"],
    ],
)
def test_other_ways_of_rolling(cues):
    assert said(srt(*cues)) == [(None, "we mix the flour and the salt")]


@pytest.mark.parametrize(
    "cues",
    [
        ["No.", "No.", "No.", "No."],
        ["we go to the store", "the store is closed"],
        ["I", "I think", "I think so, and", "we all agree."],
    ],
)
def test_repetition_in_ordinary_captions_stays(cues):
    assert said(srt(*cues)) == [(None, " ".join(cues))]


def test_segments_of_a_live_stream_follow_their_clocks():
    text = "".join(
        f"WEBVTT\nX-TIMESTAMP-MAP=LOCAL:00:00.000,MPEGTS:{ticks}\nKind: captions\n\n"
        f"00:00.000 --> 00:01.000\n{word}\n\n"
        for ticks, word in [(900_000, "fold"), (1_350_000, "it")]
    )
    assert timed(text) == [("fold", 0, 1), ("it", 5, 6)]


def test_caption_files_joined_end_to_end_are_not_interleaved():
    text = srt("one", "two", "three") + srt("four", "five", "six")
    assert said(text) == [(None, "one two three four five six")]
    assert timed(text)[-1] == ("six", 10, 12)


DIALOGUES = {
    "labels": "Ines Kovac: Is it ready?\nTom: Not yet,\nit needs an hour.",
    "one line": "Ines Kovac: Is it ready? Tom: Not yet, it needs an hour.",
    "flattened": "- [Ines Kovac] Is it ready? - [Tom] Not yet, it needs an hour.",
    "markdown": "**Ines Kovac:** Is it ready?\n\n**Tom**: Not yet, it needs an hour.",
    "above": "Ines Kovac:\nIs it ready?\n\nTom:\nNot yet, it needs an hour.",
    "zoom": srt("Ines Kovac: Is it ready?", "Tom: Not yet,", "Tom: it needs an hour."),
    "zoom text": "[Ines Kovac] 10:00:03\nIs it ready?\n\n"
    "[Tom] 10:00:09\nNot yet, it needs an hour.",
    "arrows": srt("&gt;&gt; Ines Kovac: Is it ready? >> Tom: Not yet,", "it needs an hour."),
    "brackets": srt("- [Ines Kovac] Is it ready?\n- [Tom] Not yet,", "it needs an hour."),
    "voices": vtt(
        (0, 2, "<v Ines Kovac>Is it ready?</v> <v.loud Tom>Not yet,"), (2, 3, "it needs an hour.")
    ),
    "otter": "Ines Kovac  0:03\nIs it ready?\n\nTom  0:09\nNot yet, it needs an hour.",
    "rev": "Ines Kovac (00:03):\nIs it ready?\n\n"
    "Tom (00:09):\nNot yet,\n(00:12):\nit needs an hour.",
    "times first": "[00:03] Ines Kovac: Is it ready?\n[00:09] Tom: Not yet, it needs an hour.",
    "old teams": "0:0:3.0 --> 0:0:5.120\nInes Kovac\nIs it ready?\n0:0:9.0 --> 0:0:10.0\nTom\n"
    "Not yet,\n0:0:10.0 --> 0:0:12.0\nTom\nit needs an hour.",
}


@pytest.mark.parametrize("name", DIALOGUES)
def test_speakers_leave_the_words(name):
    assert said(DIALOGUES[name]) == [
        ("Ines Kovac", "Is it ready?"),
        ("Tom", "Not yet, it needs an hour."),
    ]


@pytest.mark.parametrize(
    "name", ["pk42", "ines", "Kovac, Ines", "Tom (he/him)", "Sam | Acme", "[Person 1]"]
)
def test_a_meeting_may_name_people_in_any_way(name):
    assert said(srt("Ana: Shall we?", f"{name}: yes, do.", "Ana: Good."))[1] == (name, "yes, do.")


@pytest.mark.parametrize(
    "text",
    [
        "Step 1: Mix the flour.\nStep 2: Add water.\nNote: It sticks.\nNote: Be quick.",
        "Here is the thing: it works.\nHere is the thing: it scales.",
        "Sourdough: A Beginner's Guide\nMix the flour.\nThen wait.",
        "CPU: The part that computes.\nRAM: The working memory.\nDisk: Storage.",
        "Flour: 500 g\nWater: 350 g\nSalt: 10 g",
        "The plan\n9:00 -> 9:30 coffee\n9:30 -> 10:00 talks",
        "We start at\n10:30 and stop at\n11:45 for lunch.",
        "Use a[0], List<T>, Box<U>, f(sound) and x >> 2 (like music) [sic] if a < b > c.",
        "Open example.org/?a=1&copy=2 and run git add . in the <div> folder with\n-f or --force.",
        "(I never liked that music.)\nIt uses sound (music theory) and [1, 2].",
    ],
)
def test_what_only_looks_like_a_label_a_time_or_a_tag_is_kept(text):
    transcript = read_text(text)
    assert transcript.text == " ".join(text.split())
    assert {sentence.speaker for sentence in transcript.sentences} == {None}


def test_a_word_before_a_colon_within_a_turn_is_no_speaker():
    text = (
        "Ana: Hello. Tom: Hi. Ana: There is one stage left. Proofing: The dough rests. Tom: Good."
    )
    assert said(text)[2] == ("Ana", "There is one stage left. Proofing: The dough rests.")


def test_dashes_and_arrows_are_changes_of_speaker_but_cue_ends_are_not():
    text = srt("- Ready?\n- No.", "It needs time.", "Lots. >> Fine", "- and that is all")
    assert [line for _, line in said(text)] == [
        "Ready?",
        "No. It needs time. Lots.",
        "Fine and that is all",
    ]


def test_plain_text_breaks_only_where_a_sentence_really_ends():
    text = (
        "Baking\n\nWe asked Dr.\nKovac about the U.S.\nArmy and\nFrance.\nShe agreed.\n\nSo do I."
    )
    assert [line for _, line in said(text)] == [
        "Baking",
        "We asked Dr. Kovac about the U.S. Army and France.",
        "She agreed.",
        "So do I.",
    ]
    assert len(said("so today\n\nI will show\n\nyou how")) == 1


@pytest.mark.parametrize(
    "tag",
    ["[Music]", "(Applause)", "♪♪", "{disfmarker}", "[ __ ]", "[inaudible 00:01:02]", "*laughs*",
     "(audience laughing)", "[BLANK_AUDIO]",
     "\x1b[32m", "<i></i>", "{\\an8}", "\u200b", "&nbsp;", "&lrm;",
     '<font color="red">', "\n[door slams]\n", "\n(computer playing\nelectronic melody)\n"],
)  # fmt: skip
def test_tags_are_not_speech(tag):
    assert said(srt(f"Fold {tag} it")) == [(None, "Fold it")]


def test_punctuation_after_a_tag_joins_the_word_before():
    assert said("Yes (laughs), it is.") == [(None, "Yes, it is.")]
    assert said("Okay , so {vocalsound} we start . {gap} .") == [(None, "Okay, so we start.")]


def test_entities_are_decoded_and_text_is_composed():
    assert said(srt("It&amp;#39;s cafe\u0301 R&amp;D, ba\u200bk\xader")) == [
        (None, "It's café R&D, baker")
    ]


def test_a_masked_detail_is_one_word():
    words = read_text(srt("[Person 1] wrote to [Person 12], at", "[Email]")).words
    assert [word.text for word in words] == [
        "[Person 1]",
        "wrote",
        "to",
        "[Person 12],",
        "at",
        "[Email]",
    ]


def test_our_own_result_reads_back():
    result = {
        "format_version": 1,
        "title": "Rye",
        "chapters": [{"title": "Mix", "start": 0, "end": 4}],
        "summary": {"text": "Not speech."},
        "sentences": [{"text": "Ask [Person 2].", "start": 2, "end": 4, "speaker": "[Person 1]"}],
        "removed": [{"text": "Hi.", "start": 0, "end": 2, "reason": "intro"}],
    }
    transcript = read_text(json.dumps(result))
    assert said(json.dumps(result)) == [(None, "Hi."), ("[Person 1]", "Ask [Person 2].")]
    assert (transcript.title, transcript.chapters[0].title) == ("Rye", "Mix")
    assert (transcript.words[-1].text, transcript.words[-1].end) == ("[Person 2].", 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n\ufeff", "empty"),
        pytest.param(srt("a " * 2_000_001), "2,000,000 words", id="too long"),
        ("WEBVTT\n", "no speech"),
        (srt("[Music]", "♪"), "no speech"),
        (srt("a", "b").replace("00:00:04,000", "00:0"), "line 6"),
        ('{"segments": [\n{"text": "cut', "cut off at line 2"),
        ('{"segments": [3]}', "missing or unreadable"),
        ('{"a": 1}', "not supported"),
        ('{"text": "a"}\n{"text": "b"}', "batch"),
        ('{"title": "Rye", "webpage_url": "x"}', "metadata"),
        ("<tt><body>\n<p>cut", "cut off at line 2"),
        ('<!DOCTYPE tt [<!ENTITY a "b">]><tt/>', "entities"),
        ("<!DOCTYPE html><html></html>", "web page"),
        ("%PDF-1.7", "PDF"),
    ],
)
def test_bad_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text)


ENGLISH = "Today we are going to bake a simple loaf of bread with flour and water. "
SPANISH = "Hoy vamos a preparar un pan muy sencillo con harina, agua y un poco de sal. "


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (SPANISH, "Spanish"),
        (SPANISH.upper(), "Spanish"),
        (ENGLISH * 5 + SPANISH * 10, "Spanish"),
        ("heute backen wir ein einfaches brot aus mehl und wasser", "German"),
        ("Bonjour, je m'appelle Inès et je suis boulangère.", "French"),
        ("Сегодня мы печём хлеб.", "Russian"),
        ("今日はパンを焼きます。", "Japanese"),
        ("今天我们来烤一个简单的面包。", "Chinese"),
    ],
)
def test_another_language_is_refused_by_name(text, language):
    with pytest.raises(LanguageError, match=language):
        read_text(text)


@pytest.mark.parametrize(
    "text",
    [
        "ok",
        "42",
        "no no no",
        ENGLISH.upper(),
        "kubectl apply nginx yaml grep sudo chmod async def lambda numpy ndarray dtype",
        "Giuseppe Verdi met José María González and Nguyễn Văn An.",
        "Add mozzarella, prosciutto, parmigiano reggiano, pesto, gnocchi.",
        "Stir it, 涙吾表ォォイセ, and then wait.",
        "The word 你好 means hello.",
        ENGLISH * 10 + SPANISH,
    ],
)
def test_english_of_any_kind_is_accepted(text):
    assert read_text(text).text == text.strip()


def test_a_foreign_passage_is_pointed_out():
    assert "in Spanish" in read_text(ENGLISH * 60 + SPANISH * 10).warnings[0]


@pytest.mark.parametrize(
    "table",
    [
        "Exported today\n\nstart\tend\ttext\n1000\t2000\tfold\n",
        " Start \t End \t Text \t\n1000\t2000\tfold\t\n",
        '"start"\t"end"\t"text"\n"1000"\t"2000"\t"fold"\n',
        "start, end, text\n1000.0, 2e3, fold\n",
        "start;end;text\n0:01;0:02;fold\n",
    ],
)
def test_segments_that_went_through_a_spreadsheet(table):
    assert timed(table) == [("fold", 1, 2)]


@pytest.mark.parametrize("line", ["[Credentials]", "[Organization 2]", "[REDACTED]"])
def test_a_label_alone_in_a_cue_is_no_sound_tag(line):
    assert said(srt("Log in with", line)) == [(None, f"Log in with {line}")]


def test_a_joiner_stays_only_within_an_emoji():
    assert said("The cook 👩\u200d🍳 is Jo\u200dan.") == [(None, "The cook 👩\u200d🍳 is Joan.")]
