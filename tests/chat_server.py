"""An OpenAI-compatible server on the loopback interface, which records what it is sent."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, finish_reason="stop"):
    return {"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}


@dataclass
class ChatServer:
    url: str = ""
    requests: list = field(default_factory=list)
    """Each one's path, headers and body."""


@contextmanager
def chat_server(*answers):
    """An answer is a body, or a status, a body and any headers. The last one is repeated."""
    recording = ChatServer()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            answer = answers[min(len(recording.requests), len(answers) - 1)]
            recording.requests.append((self.path, self.headers, sent))
            status, body, *headers = answer if isinstance(answer, tuple) else (200, answer)
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        def log_message(self, *message):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        recording.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield recording
        finally:
            server.shutdown()
