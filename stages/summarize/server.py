"""Replies from a chat model on an OpenAI-compatible server, such as Ollama, llama.cpp or vLLM.

`http.client` follows no redirect and knows no proxy, so text goes only to the address given.
"""

import json
import os
import time
from collections.abc import Sequence
from contextlib import closing
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from vidgist.stages.core import progress
from vidgist.stages.core.errors import InputError, ModelError, SettingsError
from vidgist.stages.summarize.request import Request

KEY_VARIABLE = "VIDGIST_API_KEY"
"""Not OPENAI_API_KEY, which would hand one service's key to any other server."""

_CONNECT_SECONDS = 15
_REPLY_SECONDS = 600
"""A server may first have to load its model."""
_BUSY = (429, 502, 503, 504)
_RETRY_WAITS = (1, 4, 15)
_LONGEST_BODY = 10**6
_LONGEST_CAUSE = 200


def base_url(address: str) -> str:
    """The address to which "/chat/completions" is added. A bare host gets "/v1"."""
    try:
        parts = urlsplit(address)
        host = (parts.hostname or "").encode("idna")
        is_valid = parts.scheme in ("http", "https") and host and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not all("!" <= character <= "~" for character in address):
        raise SettingsError("The server should be an address such as http://localhost:11434.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise SettingsError(
            f"The server's address takes no password or parameters: put a key in {KEY_VARIABLE}."
        )
    path = (
        parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    )
    return parts._replace(path=path).geturl()


class ServerChat:
    def __init__(self, url: str, model: str) -> None:
        self._address = urlsplit(f"{base_url(url)}/chat/completions")
        self._model = model
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise SettingsError(f"{KEY_VARIABLE} holds characters that a key cannot have.")

    def reply(self, requests: Sequence[Request], label: str) -> list[str]:
        """Each reply, with "…" if it was cut short. `label` names the work on display."""
        replies: list[str] = []
        with progress.task(label) as update:
            for request in requests:
                replies.append(_text_of(self._ask(self._question(request))))
                update(len(replies), len(requests))
        return replies

    def _question(self, request: Request) -> dict[str, Any]:
        # Servers have no common way to continue a reply, so its opening is asked for.
        instruction = request.instruction
        if request.opening.strip():
            instruction += f' Begin your reply with "{request.opening.strip()}".'
        turns = [("system", instruction)]
        for question, answer in request.examples:
            turns += [("user", question), ("assistant", answer)]
        turns.append(("user", request.text))
        return {
            "model": self._model,
            "messages": [{"role": role, "content": content} for role, content in turns],
            "max_tokens": request.max_tokens,
            "temperature": 0,
            "stream": False,
        }

    def _ask(self, question: dict[str, Any]) -> bytes:
        for attempt in count():
            status, body = self._post(json.dumps(question).encode())
            if status not in _BUSY or attempt == len(_RETRY_WAITS):
                break
            time.sleep(_RETRY_WAITS[attempt])
        if status == 200:
            return body
        raise self._refusal(status, body)

    def _post(self, body: bytes) -> tuple[int, bytes]:
        from http import client

        kind = client.HTTPSConnection if self._address.scheme == "https" else client.HTTPConnection
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        try:
            with closing(kind(self._address.netloc, timeout=_CONNECT_SECONDS)) as connection:
                connection.connect()
                connection.sock.settimeout(_REPLY_SECONDS)
                connection.request("POST", self._address.path, body, headers)
                response = connection.getresponse()
                return response.status, response.read(_LONGEST_BODY)
        except OSError as error:
            cause = error.strerror or str(error)
        except client.HTTPException:
            cause = "what it sent is not HTTP, or was cut off"
        raise ModelError(f"The server at {self._address.netloc} did not answer: {cause}.")

    def _refusal(self, status: int, body: bytes) -> Exception:
        if 300 <= status < 400:
            return ModelError(
                f"The server redirects (HTTP {status}), and text goes only to the address given."
            )
        if status in (401, 403):
            fault = "does not accept the key in" if self._key else "wants a key: set"
            return ModelError(f"The server {fault} {KEY_VARIABLE} (HTTP {status}).")
        cause = _cause_in(body)
        cause = (cause.replace(self._key, "[Credentials]") if self._key else cause)[:_LONGEST_CAUSE]
        message = f"The server answered with HTTP {status}{cause and ': '}{cause.rstrip('.')}."
        if status == 404:
            return ModelError(f"{message} Check the model's name and the address.")
        # A request that is too long is one input's fault, and the others can still be done.
        return InputError(message) if status == 413 or "context" in cause else ModelError(message)


def _cause_in(body: bytes) -> str:
    """The server's own message, under whichever key this kind of server puts it."""
    try:
        cause = json.loads(body)
    except ValueError:
        return ""
    for key in ("error", "detail", "message"):
        if isinstance(cause, dict):
            cause = cause.get(key, cause)
    return " ".join(cause.split()) if isinstance(cause, str) else ""


def _text_of(body: bytes) -> str:
    try:
        choice = json.loads(body)["choices"][0]
        text: str = (choice["message"]["content"] or "").strip()
        is_cut = choice.get("finish_reason") == "length"
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ModelError(
            "The server's reply is not a chat completion: check the address."
        ) from None
    if text.startswith("<think>"):
        text = text.partition("</think>")[2].strip()
    if is_cut and not text:
        raise ModelError(
            "The server's model spent its whole reply on reasoning: turn that off on the server, "
            "or choose another model."
        )
    return f"{text}…" if is_cut else text
