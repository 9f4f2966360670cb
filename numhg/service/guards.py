"""What every request must pass before its body is read, and the headers of every answer."""

import asyncio
import hmac
import ipaddress
import logging
import traceback
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from numhg.options import ServeOptions
from numhg.records.formats.json_text import to_json
from numhg.version import __version__

log = logging.getLogger(__name__)

RETRY_AFTER = {"Retry-After": "5"}
UNFORESEEN = "numhg did not foresee this. Please report it"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Numhg-Version": __version__,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def json_response(
    content: object, status: int = 200, headers: dict[str, str] | None = None
) -> Response:
    """Return a JSON response."""
    return Response(to_json(content), status, headers, "application/json")


def is_loopback(host: str | None) -> bool:
    """Return whether a host name or address refers to this machine only."""
    with suppress(ValueError):
        return ipaddress.ip_address(host or "").is_loopback
    return host == "localhost"


class Guard:
    """Middleware that checks access, limits each body, and hides the text of internal errors."""

    def __init__(self, app: ASGIApp, token: str | None, options: ServeOptions) -> None:
        self.app, self.token, self.options = app, token, options
        self._too_large = f"the body is larger than the limit of {options.max_bytes:,} bytes"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Serve one request."""
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        has_started = False

        async def with_headers(message: Message) -> None:
            nonlocal has_started
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                has_started = True
            await send(message)

        try:
            await (self._refusal(scope) or self.app)(scope, self._limited(receive), with_headers)
            return
        except ClientDisconnect:
            return
        except asyncio.CancelledError:  # The time for finishing after SIGTERM has run out.
            failure = json_response({"error": "the service is stopping"}, 503, RETRY_AFTER)
        except Exception as error:  # Its message may quote a story, so only its place is logged.
            log.error(
                "%s%s", "".join(traceback.format_tb(error.__traceback__)), type(error).__name__
            )
            failure = json_response({"error": UNFORESEEN}, 500)
        if not has_started:
            await failure(scope, receive, with_headers)

    def _limited(self, receive: Receive) -> Receive:
        """Return a `receive` that refuses a body which stalls, or which grows too large."""
        received, is_whole, seconds = 0, False, self.options.upload_timeout

        async def limited() -> Message:
            nonlocal received, is_whole
            try:
                async with asyncio.timeout(None if is_whole else seconds):
                    message = await receive()
            except TimeoutError:
                reason = f"no more of the body came for {seconds:g} seconds"
                raise HTTPException(408, reason, {"Connection": "close"}) from None
            received += len(message.get("body", b""))
            is_whole = not message.get("more_body")
            if received > self.options.max_bytes:  # A body in chunks states no length.
                raise HTTPException(413, self._too_large)
            return message

        return limited

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        if self.token is None and (foreign := _foreign(headers)):
            return json_response(
                {"error": f"that {foreign} is refused unless NUMHG_TOKEN is set"}, 403
            )
        if self.token and scope["path"].startswith("/v1") and not _bears(headers, self.token):
            message = {"error": "this needs the header 'Authorization: Bearer TOKEN'"}
            return json_response(message, 401, {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > self.options.max_bytes:
            return json_response({"error": self._too_large}, 413)
        return None


def _foreign(headers: Headers) -> str | None:
    """Return which header shows that a web page from another site made the request, if any."""
    host = headers.get("host", "")
    try:
        address = urlsplit(f"//{host}")
    except ValueError:
        return "Host"
    if address.netloc != host or "@" in host or not is_loopback(address.hostname):
        return "Host"
    return (
        None if headers.get("origin") in (None, f"http://{host}", f"https://{host}") else "Origin"
    )


def _bears(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    is_right = hmac.compare_digest(given.strip().encode("latin-1"), token.encode())
    return is_right and scheme.lower() == "bearer"
