"""The routes. Every link is relative, so the app works wherever it is mounted."""

import io
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

import segno
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders, QueryParams
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from rpsls.present import Cell, Presenter, about
from rpsls_web.connection import Connection, close_with_reason
from rpsls_web.lobby import Lobby
from rpsls_web.room import Room

_STATIC = Path(__file__).with_name("static")
# These are listed because on Windows, mimetypes reads the registry, which often has them wrong.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_SVG = "image/svg+xml"
_ROOM_GONE = (
    "This room is gone, or its link is incomplete. Check that you have the whole link. "
    "A room closes when nobody has used it for a while."
)
_MAX_LINK_LENGTH = 400
_MAX_RULE_LINES = 120
_MAX_TOPIC_LENGTH = 200
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def build_app(lobby: Lobby, origins: Iterable[str]) -> Starlette:
    site = _Site(lobby, origins)
    routes = [
        Route("/", _static),
        Route("/static/{name}", _static),
        Route("/icon.svg", site.icon),
        Route("/menu", site.menu),
        Route("/rooms", site.open_room, methods=["POST"]),
        Route("/rooms/{code}/qr.svg", site.qr_code),
        Route("/rooms/{code}/record.json", site.record),
        Route("/rooms/{code}/game/{part}", site.about_the_game),
        WebSocketRoute("/rooms/{code}/socket", site.socket),
    ]
    return Starlette(routes=routes, middleware=[Middleware(_with_headers)])


def _with_headers(app: ASGIApp) -> ASGIApp:
    """Wrap the app so that every HTTP response has the security headers."""

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await app(scope, receive, send_with_headers if scope["type"] == "http" else send)

    return wrapped


@cache
def _static_files() -> dict[str, bytes]:
    return {
        path.name: path.read_bytes() for path in _STATIC.iterdir() if path.suffix in _MEDIA_TYPES
    }


async def _static(request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    if name not in _static_files():
        raise HTTPException(404)
    return Response(_static_files()[name], media_type=_MEDIA_TYPES[Path(name).suffix])


@lru_cache(maxsize=32)
def _svg_diagram(presenter: Presenter, dark: bool) -> str | None:
    return presenter.diagram(dark)


def _rules(presenter: Presenter, query: QueryParams) -> Response:
    # The rules are cut short only if the page can look up the rest by topic.
    rules = list(islice(presenter.rules(), _MAX_RULE_LINES + 1 if presenter.topics else None))
    is_truncated = bool(presenter.topics) and len(rules) > _MAX_RULE_LINES
    if is_truncated:
        rules[-1] = "There are more. Use the filter to find them."
    return JSONResponse(
        {
            "rules": [asdict(rule if isinstance(rule, Cell) else Cell(rule)) for rule in rules],
            "more": is_truncated,
            "diagram": _svg_diagram(presenter, False) is not None,
            "background": presenter.background(),
        }
    )


def _diagram(presenter: Presenter, query: QueryParams) -> Response:
    if svg := _svg_diagram(presenter, "dark" in query):
        return Response(svg, media_type=_SVG)
    raise HTTPException(404)


def _topic(presenter: Presenter, query: QueryParams) -> Response:
    return JSONResponse(presenter.look_up(query.get("name", "")[:_MAX_TOPIC_LENGTH]))


_ABOUT_THE_GAME = {"rules": _rules, "diagram.svg": _diagram, "topic": _topic}


class _Site:
    """The endpoints. Starlette runs those that are not async on threads, so they block no room."""

    def __init__(self, lobby: Lobby, origins: Iterable[str]) -> None:
        self._lobby = lobby
        self._origins = {origin.rstrip("/").lower() for origin in origins}

    def menu(self, request: Request) -> Response:
        menu = self._lobby.menu
        games = [
            {
                "title": title,
                "bots": list(menu.bots(game).items()),
                "lengths": [*menu.lengths(game)],
            }
            for title, game in menu.games.items()
        ]
        return JSONResponse({"games": games, "clocks": menu.clocks, "about": about()})

    def icon(self, request: Request) -> Response:
        menu = self._lobby.menu
        return Response(menu.catalogue.presenter(menu.first_game).picture(), media_type=_SVG)

    async def about_the_game(self, request: Request) -> Response:
        """Answer for the game that the room is playing, which need not be on the menu any more."""
        answer = _ABOUT_THE_GAME.get(request.path_params["part"])
        if answer is None:
            raise HTTPException(404)
        presenter = self._room(request).sitting.presenter
        return await run_in_threadpool(answer, presenter, request.query_params)

    async def open_room(self, request: Request) -> Response:
        if not self._is_own_origin(request):
            raise HTTPException(
                403,
                "The server does not accept this page's address. "
                "The host can allow it with --origin, or with origins in create_app.",
            )
        return JSONResponse({"room": await self._lobby.open_room()}, 201)

    async def qr_code(self, request: Request) -> Response:
        # Only the browser knows the public address, as there may be a proxy between.
        self._room(request)
        link = request.query_params.get("link", "")
        is_for_this_room = link.partition("#")[0].endswith(request.path_params["code"])
        if len(link) > _MAX_LINK_LENGTH or not is_for_this_room:
            raise HTTPException(400, "That is not a link to this room.")
        picture = io.BytesIO()
        segno.make_qr(link).save(picture, kind="svg", scale=6, light="#fff", omitsize=True)
        return Response(picture.getvalue(), media_type=_SVG)

    async def record(self, request: Request) -> Response:
        room = self._room(request)
        if room.match.outcome:
            record = room.match.to_json()
            filename = "rpsls-match.json"
        elif room.previous_record is not None:
            record = room.previous_record
            filename = "rpsls-previous-match.json"
        else:
            raise HTTPException(409, "A match can be downloaded once it is over or has been reset.")
        await room.saved()
        headers = {"Content-Disposition": f'attachment; filename="{filename}"'}
        return Response(record, media_type="application/json", headers=headers)

    async def socket(self, socket: WebSocket) -> None:
        if not self._is_own_origin(socket):
            await socket.close()
            return
        await socket.accept()
        try:
            room = self._room(socket)
        except HTTPException as error:
            await close_with_reason(socket, error.detail)
        else:
            await Connection(socket, room).run(self._lobby.addresses)

    def _is_own_origin(self, connection: HTTPConnection) -> bool:
        """Whether the request comes from this app's own page, or from no page at all.

        A browser always sends Origin with these requests, and a page cannot forge the host headers.
        """
        origin = connection.headers.get("origin", "").lower()
        if not origin or origin in self._origins:
            return True
        hosts = [connection.headers.get(header, "") for header in ("host", "x-forwarded-host")]
        own_hosts = {host.split(",")[0].strip().lower() for host in hosts if host}
        return origin.partition("://")[2] in own_hosts

    def _room(self, connection: HTTPConnection) -> Room:
        room = self._lobby.room(connection.path_params["code"])
        if room is None:
            raise HTTPException(404, _ROOM_GONE)
        return room
