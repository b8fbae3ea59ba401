import json
import os
import signal
import stat
import subprocess
import sys
import time

import pytest
from loopback import Site
from talks import BREAD, DEMO_VIDEO, as_srt, note, write

from vidgist import Settings, cli
from vidgist.cli.options import _OPTIONS

VIDGIST = [sys.executable, "-m", "vidgist"]
TEXTRANK = ["--summarizer", "textrank"]
HEAVY = {"torch", "transformers", "openvino", "numpy", "spacy", "av", "yt_dlp", "ray"}


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VIDGIST_DEBUG", raising=False)
    write(tmp_path / "bread.txt", BREAD)
    return lambda *arguments: (cli.run(list(map(str, arguments))), *capsys.readouterr())


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "vidgist", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_a_video_end_to_end_and_again_without_loading_anything():
    arguments = ["summarize", DEMO_VIDEO, *TEXTRANK, "--asr-model", "tiny", "-f", "markdown"]
    summary, modules = imported_by(*arguments)
    assert "coffee" in summary
    assert "Nora" not in summary
    again, modules = imported_by(*arguments)
    assert (again, modules & HEAVY) == (summary, set())


def test_help_loads_nothing_heavy():
    text, modules = imported_by("summarize", "--help")
    assert "--mask-everyone" in text
    assert not modules & HEAVY
    assert not imported_by("--help")[1] & {*HEAVY, "pydantic"}


def test_every_setting_has_a_flag():
    assert _OPTIONS.keys() == {*Settings.model_fields, "config"}


def test_standard_input():
    command = [*VIDGIST, "transcribe", "-", "--format", "json"]
    done = subprocess.run(command, input=as_srt(note(1)).encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert json.loads(done.stdout)["sentences"] == [
        {"text": note(1), "start": 4.0, "end": 7.0, "speaker": None}
    ]


@pytest.mark.parametrize(
    ("name", "opening"), [("a.JSON", "{"), ("a.vtt", "WEBVTT"), ("a.htm", "<!doctype"), ("a", "")]
)
def test_the_format_follows_the_suffix(run, tmp_path, name, opening):
    write(tmp_path / "in.srt", as_srt(note(1)))
    assert run("transcribe", "in.srt", "-o", name) == (0, "", "")
    assert (tmp_path / name).read_text().startswith(opening)


def test_a_private_output_stays_private(run, tmp_path):
    output = write(tmp_path / "out.txt", "earlier")
    output.chmod(0o600)
    run("transcribe", "bread.txt", "--no-anonymize", "-o", output)
    assert ("Daniel" in output.read_text(), stat.S_IMODE(output.stat().st_mode)) == (True, 0o600)


def test_flags_override_the_file(run, tmp_path):
    write(tmp_path / "v.toml", "trim = false\nmask_terms = ['yeast']")
    _, kept, _ = run("transcribe", "bread.txt", "--config", "v.toml")
    _, trimmed, _ = run("transcribe", "bread.txt", "--config", "v.toml", "--trim")
    assert ("welcome" in kept, "welcome" in trimmed, "yeast" in kept + trimmed) == (
        True,
        False,
        False,
    )


def test_names_are_saved_only_on_request_and_only_for_the_owner(run, tmp_path):
    names = write(tmp_path / "names.json", "older")
    _, output, _ = run("transcribe", "bread.txt", "--names-file", names, "-f", "json")
    assert "Daniel" not in output
    assert "Daniel Okafor" in json.loads(names.read_text())["[Person 1]"]
    assert stat.S_IMODE(names.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("summarize", 2, "Missing argument"),
        ("bread.txt", 2, "A command comes before"),
        ("summarize a b", 2, "Give one input"),
        ("summarize bread.txt --nonsense", 2, "No such option"),
        ("summarize bread.txt --format pdf", 2, "Unknown format"),
        ("summarize bread.txt --summarizer no!such", 2, "summarizer"),
        ("summarize bread.txt --config none.toml", 2, "settings file cannot be read"),
        ("summarize bread.txt --no-anonymize --mask-everyone", 2, "no effect"),
        ("summarize bread.txt -o bread.txt", 2, "would overwrite"),
        ("summarize bread.txt -o link.txt", 2, "would overwrite"),
        ("summarize bread.txt --names-file link.txt", 2, "would overwrite"),
        ("summarize missing.txt -o nowhere/out.md", 2, "folder that does not exist"),
        ("summarize bread.txt -o .", 2, "is a folder"),
        ("summarize bread.txt -o out.pdf", 2, "no .pdf format"),
        ("summarize bread.txt --embed-recording", 2, "needs --format html"),
        ("summarize bread.txt --embed-recording -f html", 1, "no recording to embed"),
        ("summarize bread.txt --server http://a --summarizer a --no-anonymize", 2, "anonymized"),
        ("batch bread.txt --out out --workers 0", 2, "greater than 0"),
        ("batch bread.txt --out bread.txt", 2, "cannot be made"),
        ("transcribe missing.mp4", 1, "vidgist: The file does not exist."),
        ("transcribe .", 1, "vidgist batch"),
        ("transcribe bread.txt --format srt", 1, "needs times"),
    ],
)
def test_a_failure_is_one_line(run, tmp_path, arguments, status, message):
    (tmp_path / "link.txt").symlink_to("bread.txt")
    found, output, errors = run(*arguments.split())
    assert (found, output, errors.count("\n")) == (status, "", 1)
    assert message in errors
    assert (tmp_path / "bread.txt").read_text() == BREAD


def test_a_failure_keeps_the_earlier_output_and_is_json_on_request(run, tmp_path):
    earlier = write(tmp_path / "out.json", "earlier")
    assert run("transcribe", "missing.txt", "-o", earlier)[0] == 1
    assert earlier.read_text() == "earlier"
    _, output, _ = run("transcribe", "missing.txt", "-f", "json")
    assert json.loads(output)["error"] == "The file does not exist."


def test_clearing_the_cache_keeps_the_models(run, cache_root):
    run("transcribe", "bread.txt")
    assert list(cache_root.glob("results/*"))
    status, output, _ = run("cache", "clear")
    assert (status, list(cache_root.glob("results/*"))) == (0, [])
    assert "0 bytes" in output.splitlines()[0]
    assert list(cache_root.glob("models/*"))


def test_a_closed_pipe_is_silent(run):
    run("transcribe", "bread.txt")
    reader, writer = os.pipe()
    os.close(reader)
    command = [*VIDGIST, "transcribe", "bread.txt"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_is_one_line_and_leaves_no_download(cache_root):
    with Site() as site:
        url = site.add("/talk.mp4", DEMO_VIDEO.read_bytes(), faults=[None, "stall"])
        with subprocess.Popen([*VIDGIST, "transcribe", url], stderr=subprocess.PIPE) as process:
            while len(site.requests["/talk.mp4"]) < 2 and process.poll() is None:
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            assert (process.stderr.read(), process.wait()) == (b"vidgist: Interrupted.\n", 130)
    assert not list(cache_root.glob("downloads/*"))


@pytest.mark.parametrize("format", ["terminal", "markdown", "text", "srt"])
def test_warnings_reach_the_user_in_any_format(run, tmp_path, format):
    write(tmp_path / "talk.srt", as_srt(note(1)))
    write(tmp_path / "talk.info.json", "{")
    status, _, errors = run("transcribe", "talk.srt", "-f", format)
    assert (status, errors) == (0, "vidgist: The .info.json beside the file is unreadable.\n")
