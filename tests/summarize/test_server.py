import socket

import pytest
from chat_server import chat_server, completion

from vidgist import InputError, ModelError, SettingsError
from vidgist.stages.summarize import server
from vidgist.stages.summarize.request import Request
from vidgist.stages.summarize.server import ServerChat, base_url

REQUEST = Request("Sum up.", "Glue dries.", "The speaker", 40, bool, examples=(("Q", "A"),))


@pytest.fixture(autouse=True)
def _no_key_and_no_waiting(monkeypatch):
    monkeypatch.delenv("VIDGIST_API_KEY", raising=False)
    monkeypatch.setattr(server, "_RETRY_WAITS", (0, 0))


def ask(url, count=1):
    return ServerChat(url, "llama3.2:3b").reply([REQUEST] * count, "Writing")


def test_a_request_is_a_chat_and_a_cut_reply_is_marked(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-service")
    answers = completion("<think>Hm.</think>\nIt dries. "), completion("It", "length")
    with chat_server(*answers) as mock:
        assert ask(mock.url, 2) == ["It dries.", "It…"]
    path, headers, body = mock.requests[0]
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", None)
    assert (body["model"], body["max_tokens"], body["temperature"]) == ("llama3.2:3b", 40, 0)
    assert [(turn["role"], turn["content"]) for turn in body["messages"]] == [
        ("system", 'Sum up. Begin your reply with "The speaker".'),
        ("user", "Q"),
        ("assistant", "A"),
        ("user", "Glue dries."),
    ]


@pytest.mark.parametrize(
    ("typed", "base"),
    [
        ("http://localhost:11434", "http://localhost:11434/v1"),
        ("HTTP://localhost:11434/v1/", "http://localhost:11434/v1"),
        ("https://[::1]/api/v2/chat/completions", "https://[::1]/api/v2"),
    ],
)
def test_an_address_is_completed_once(typed, base):
    assert base_url(typed) == base_url(base) == base


@pytest.mark.parametrize(
    "typed", ["localhost", "file:///a", "http://a:b", "http://a/b c", "http://", "http://a..b"]
)
def test_anything_else_is_no_address(typed):
    with pytest.raises(SettingsError, match="an address such as"):
        base_url(typed)


def test_the_key_is_sent_and_never_shown(monkeypatch):
    monkeypatch.setenv("VIDGIST_API_KEY", "s3cr3t\n")
    with (
        chat_server((400, {"error": "Bad key s3cr3t"})) as mock,
        pytest.raises(ModelError) as caught,
    ):
        ask(mock.url)
    assert mock.requests[0][1]["Authorization"] == "Bearer s3cr3t"
    assert str(caught.value) == "The server answered with HTTP 400: Bad key [Credentials]."
    monkeypatch.setenv("VIDGIST_API_KEY", "s3cr3t\r\nX: y")
    with pytest.raises(SettingsError, match="characters that a key cannot have"):
        ask(mock.url)


def test_text_follows_no_redirect_and_no_proxy(monkeypatch):
    with chat_server(completion("Elsewhere.")) as other:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, other.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        moved = 307, b"", ("Location", f"{other.url}/v1/chat/completions")
        with chat_server(moved) as mock, pytest.raises(ModelError, match="redirects"):
            ask(mock.url)
    assert (len(mock.requests), other.requests) == (1, [])


def test_a_busy_server_is_asked_again():
    with chat_server((503, b""), (429, b""), completion("Done.")) as mock:
        assert ask(mock.url) == ["Done."]


@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        ((401, {}), ModelError, "wants a key: set VIDGIST_API_KEY"),
        ((404, {"error": {"message": "no such\nmodel"}}), ModelError, "404: no such model. Check"),
        ((400, {"detail": "exceeds the context size"}), InputError, "exceeds the context size"),
        ((503, b"<html>"), ModelError, "HTTP 503.$"),
        (b"<html>", ModelError, "not a chat completion"),
        ({"choices": []}, ModelError, "not a chat completion"),
        (completion(None, "length"), ModelError, "whole reply on reasoning"),
    ],
)
def test_a_failure_names_its_cause(answer, error, cause):
    with chat_server(answer) as mock, pytest.raises(error, match=cause):
        ask(mock.url)


def test_a_server_that_is_down_or_silent_is_named(monkeypatch):
    monkeypatch.setattr(server, "_REPLY_SECONDS", 0.01)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(ModelError, match="did not answer: Connection refused"):
            ask(url)
        ours.listen()
        with pytest.raises(ModelError, match="did not answer: timed out"):
            ask(url)
