"""Stand-ins for OpenAI's Responses API and the Gemini API that answer from a script, on loopback."""

import json
import threading
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS, OUTPUT_TOKENS = 100, 10


@dataclass
class Request:
    path: str
    body: dict

    @property
    def text(self):
        """Every string that the model was sent."""
        return "\n".join(_strings(self.body))

    @property
    def is_for_a_summary(self):
        """Whether the program is compacting its conversation."""
        return self.path.endswith(":generateContent") or "CHECKPOINT COMPACTION" in json.dumps(
            self.body.get("input", [])[-1:]
        )


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _openai_events(reply):
    if isinstance(reply, str):
        items = [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}]
    else:
        items = [_openai_call(call["name"], call["input"]) for call in reply]
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}
    response = {"id": f"resp_{uuid.uuid4().hex}", "usage": usage}
    return [
        {"type": "response.created", "response": response},
        *({"type": "response.output_item.done", "item": item} for item in items),
        {"type": "response.completed", "response": response},
    ]


def _openai_call(name, given):
    call = {"call_id": f"call_{uuid.uuid4().hex[:16]}", "name": name}
    if isinstance(given, str):
        return {**call, "type": "custom_tool_call", "input": given}
    return {**call, "type": "function_call", "arguments": json.dumps(given)}


def _gemini_chunk(reply):
    if isinstance(reply, str):
        parts = [{"text": reply}]
    else:
        parts = [{"functionCall": {"name": call["name"], "args": call["input"]}} for call in reply]
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": INPUT_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS,
            "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def _stream(events):
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events)


@contextmanager
def serve(script):
    """`script(request)` gives text, tool calls or an HTTP error status. Yields the URL and the list of requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def send(self, text, kind="application/json", status=200):
            data = text.encode()
            self.send_response(status)
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(data)))
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(data)

        def do_POST(self):
            request = Request(self.path, json.loads(self.rfile.read(int(self.headers["content-length"]))))
            if ":countTokens" in self.path:
                return self.send(json.dumps({"totalTokens": INPUT_TOKENS}))
            requests.append(request)
            reply = script(request)
            if isinstance(reply, int):
                return self.send(json.dumps({"error": {"code": reply, "message": "scripted"}}), status=reply)
            if ":generateContent" in self.path:
                return self.send(json.dumps(_gemini_chunk(reply)))
            events = _openai_events(reply) if self.path.endswith("/responses") else [_gemini_chunk(reply)]
            return self.send(_stream(events), "text/event-stream")

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}", requests
    finally:
        server.shutdown()
        server.server_close()
