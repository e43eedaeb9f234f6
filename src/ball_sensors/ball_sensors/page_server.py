"""Serves a page over HTTPS, and answers what it sends, by WebSocket or by post. Messages need the token."""

import asyncio
import io
import json
import logging
import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from aiohttp import WSMsgType, web

from ball_motion.errors import BallError
from ball_sensors import credentials

PAGES = Path(__file__).parent / "pages"
LARGEST_MESSAGE = 128 * 1024
"""Bytes."""
PORTS_TRIED = 20
"""So that several scenes can each serve a page."""
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; connect-src 'self' wss:; img-src data:; frame-ancestors 'none'",
}


class PageServer:
    """`answer` gets each JSON message, on the server's thread, and gives the reply or raises ValueError.

    It listens on `address`, from `port` up. The token is in the link's fragment, which no browser sends or logs.
    """

    def __init__(self, page: str, address: str, port: int, answer: Callable[[Any], Any]) -> None:
        self._page = page
        self._answer = answer
        with credentials.held():
            self._token = credentials.token()
        logging.getLogger("aiohttp").setLevel(logging.CRITICAL)  # A browser that distrusts us hangs up rudely.
        logging.getLogger("asyncio").setLevel(logging.CRITICAL)
        loop = asyncio.new_event_loop()
        port = loop.run_until_complete(self._listen(address, port))
        host = f"[{address}]" if ":" in address else address  # A link has an IPv6 address in brackets.
        self.link = f"https://{host}:{port}/#{self._token}"
        threading.Thread(target=loop.run_forever, daemon=True).start()

    def qr_code(self) -> str:
        import segno

        drawing = io.StringIO()
        segno.make(self.link, error="l").terminal(drawing, compact=True, border=2)
        return drawing.getvalue()

    async def _listen(self, address: str, first_port: int) -> int:
        app = web.Application(client_max_size=LARGEST_MESSAGE)
        app.add_routes(
            [web.get("/socket", self._socket), web.post("/post", self._post), web.get("/{name:.*}", self._file)]
        )
        with credentials.held():
            context = credentials.tls_context(address)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        for port in range(first_port, min(first_port + PORTS_TRIED, 65536)):
            try:
                await web.TCPSite(runner, address, port, ssl_context=context).start()
                return port
            except OSError as error:
                cause = error.strerror
        raise BallError(f"cannot listen on {address} ({cause}); give one of this machine's addresses as address:=")

    async def _file(self, request: web.Request) -> web.StreamResponse:
        files = {file.name: file for file in PAGES.iterdir()}
        name = request.match_info["name"] or self._page
        if name not in files:
            raise web.HTTPNotFound
        return web.FileResponse(files[name], headers=HEADERS)

    def _check(self, request: web.Request) -> None:
        if not secrets.compare_digest(request.query.get("token", "").encode(errors="replace"), self._token.encode()):
            raise web.HTTPForbidden(text="wrong token")

    def _reply(self, text: str | bytes) -> str:
        try:
            return json.dumps(self._answer(json.loads(text)))
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            return json.dumps({"error": "Something went wrong. Load this page again."})

    async def _post(self, request: web.Request) -> web.Response:
        self._check(request)
        return web.Response(text=self._reply(await request.read()), content_type="application/json")

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        self._check(request)
        socket = web.WebSocketResponse(heartbeat=5, max_msg_size=LARGEST_MESSAGE, compress=False)
        await socket.prepare(request)
        async for message in socket:
            if message.type == WSMsgType.TEXT:
                await socket.send_str(self._reply(message.data))
        return socket
