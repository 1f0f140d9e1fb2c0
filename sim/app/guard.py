"""Turns away any request that the chart room's own page did not make."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sim.values import limits

MOST_BYTES = 2 * limits.FILE_BYTES  # the largest file, with room for JSON's escapes
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


class Guard:
    def __init__(self, application: ASGIApp, port: int) -> None:
        self._application = application
        # A browser leaves out port 80.
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = self._refusal(Headers(scope=scope), scope["method"], scope["path"])
        answer = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._application
        await answer(scope, receive, send_guarded)

    def _refusal(self, headers: Headers, method: str, path: str) -> tuple[int, str] | None:
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            return 403, "The chart room answers only at the address that it printed."
        # Another site may link to the front page, which does nothing by being opened.
        is_foreign = path != "/" and headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if is_foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "The chart room answers only its own page."
        if method in ("GET", "HEAD"):
            return None
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MOST_BYTES:
            return 413, f"A request must state its length, which may be at most {MOST_BYTES:,} bytes."
        if headers.get("content-type", "").partition(";")[0] != "application/json":
            return 415, "A request must be JSON."
        return None
