"""The languages that Whisper knows."""

from vidgist.stages.core.errors import SettingsError

_TABLE = """
af=Afrikaans am=Amharic ar=Arabic as=Assamese az=Azerbaijani ba=Bashkir be=Belarusian
bg=Bulgarian bn=Bengali bo=Tibetan br=Breton bs=Bosnian ca=Catalan cs=Czech cy=Welsh da=Danish
de=German el=Greek en=English es=Spanish et=Estonian eu=Basque fa=Persian fi=Finnish fo=Faroese
fr=French gl=Galician gu=Gujarati ha=Hausa haw=Hawaiian he=Hebrew hi=Hindi hr=Croatian
ht=Haitian_Creole hu=Hungarian hy=Armenian id=Indonesian is=Icelandic it=Italian ja=Japanese
jw=Javanese ka=Georgian kk=Kazakh km=Khmer kn=Kannada ko=Korean la=Latin lb=Luxembourgish
ln=Lingala lo=Lao lt=Lithuanian lv=Latvian mg=Malagasy mi=Maori mk=Macedonian ml=Malayalam
mn=Mongolian mr=Marathi ms=Malay mt=Maltese my=Myanmar ne=Nepali nl=Dutch nn=Nynorsk
no=Norwegian oc=Occitan pa=Punjabi pl=Polish ps=Pashto pt=Portuguese ro=Romanian ru=Russian
sa=Sanskrit sd=Sindhi si=Sinhala sk=Slovak sl=Slovenian sn=Shona so=Somali sq=Albanian
sr=Serbian su=Sundanese sv=Swedish sw=Swahili ta=Tamil te=Telugu tg=Tajik th=Thai tk=Turkmen
tl=Tagalog tr=Turkish tt=Tatar uk=Ukrainian ur=Urdu uz=Uzbek vi=Vietnamese yi=Yiddish yo=Yoruba
yue=Cantonese zh=Chinese
"""
NAMES = dict(entry.replace("_", " ").split("=") for entry in _TABLE.split())

_ALIASES = {
    "mandarin": "zh",
    "burmese": "my",
    "farsi": "fa",
    "filipino": "tl",
    "fil": "tl",
    "flemish": "nl",
    "iw": "he",
    "jv": "jw",
    "nb": "no",
}
_CODES = {**{name.lower(): code for code, name in NAMES.items()}, **_ALIASES}


def check_language(name: str) -> str:
    """Whisper's code for a language given as "fr", "fr-CA" or "French"."""
    key = name.strip().lower().replace("_", "-").partition("-")[0]
    code = _CODES.get(key, key)
    if code not in NAMES:
        raise SettingsError(f"Unknown language {name!r}: give a code or a name, like fr or French.")
    return code
