import pytest
from talks import write

from vidgist import Settings, SettingsError

TOML = 'summarizer = "textrank"\nkeep-names = ["Zoë Adler"]\ntrim = false\npoints = 3\n'
EXPECTED = Settings(summarizer="textrank", keep_names=("Zoë Adler",), trim=False, points=3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    path = write(tmp_path / "v.toml", TOML.replace("\n", newline).encode(encoding))
    assert Settings.load(path) == EXPECTED


def test_overrides_win(tmp_path):
    loaded = Settings.load(write(tmp_path / "v.toml", TOML), trim=True, points=0)
    assert (loaded.trim, loaded.points, loaded.summarizer) == (True, 0, "textrank")


def test_one_name_is_not_read_as_its_letters():
    assert Settings(mask_terms="Bluebird").mask_terms == ("Bluebird",)


def test_paths_are_relative_to_the_file(tmp_path):
    loaded = Settings.load(write(tmp_path / "v.toml", 'cookies = "c.txt"\nasr_model = "./mine"'))
    assert (loaded.cookies, loaded.asr_model) == (tmp_path / "c.txt", str(tmp_path / "mine"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mask_everone = true", "did you mean mask_everyone"),
        ("no-trim = true", "write trim = false"),
        ("points = -1", "points: it should be greater than or equal to 0"),
        ("points = true", "points: it should be a valid integer"),
        ("keep_names = 3", "keep_names: it should be a list"),
        ('mask_terms = [" "]', "mask_terms"),
        ('device = "gpu"', "use auto, cpu"),
        ('language = "Klingon"', "Unknown language"),
        ("words = 0", "words: it should be greater than or equal to 1"),
        (f"query = '{'why ' * 600}'", "query: .* at most 2000"),
        ("server = 'localhost:8080'", "an address such as"),
        ("server = 'http://me:pw@localhost'", "put a key in VIDGIST_API_KEY"),
        ("server = 'http://localhost'", "Name one of the server's models"),
        ("server = 'http://localhost'\nsummarizer = 'a'\nanonymize = false", "only anonymized"),
        ("trim = True", "line 1"),
        ("keep-name = 'a'\nkeep_names = ['b']", "keep_names twice"),
        ("anonymize = false\nmask_terms = ['a']", "no effect while anonymization is off"),
    ],
)
def test_a_mistake_is_named_in_one_line(tmp_path, text, message):
    with pytest.raises(SettingsError, match=message) as caught:
        Settings.load(write(tmp_path / "v.toml", text))
    assert "\n" not in str(caught.value)


def test_turning_anonymization_off_sets_the_files_masks_aside(tmp_path):
    path = write(tmp_path / "v.toml", "mask_places = true")
    assert Settings.load(path, anonymize=False) == Settings(anonymize=False)


def test_settings_are_frozen_and_keep_the_proxy_out_of_logs():
    settings = Settings(proxy="http://me:hunter2@127.0.0.1:1", language="French")
    assert "hunter2" not in repr(settings)
    assert settings.language == "fr"
    with pytest.raises(ValueError, match="frozen"):
        settings.trim = False
