"""The WebSocket routes."""

from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.urls import path

from panel.api import routing as api
from panel.console import consumers as console
from panel.middleware.staff_sockets import for_staff
from puzzles.link.sockets import LinkSocket
from puzzles.play.consumers import GameConsumer
from puzzles.play.runtime.scheduler import CommitScheduler
from stats.web import consumers as public


class NoSuchSocket(AsyncWebsocketConsumer):
    channel_layer_alias = "none"

    async def connect(self) -> None:
        await self.close()


def socket_routes(scheduler: CommitScheduler) -> dict[str, Any]:
    game = {"ws/game/": GameConsumer.as_asgi(scheduler=scheduler, open_link=LinkSocket.open)}
    staff = {route: for_staff(each) for route, each in (api.ROUTES | console.ROUTES).items()}
    return game | staff | public.ROUTES


def socket_router(scheduler: CommitScheduler) -> URLRouter:
    others = dict.fromkeys(("<path:unknown>", ""), NoSuchSocket.as_asgi())
    consumers: dict[str, Any] = socket_routes(scheduler) | others
    routes: list[Any] = [path(route, consumer) for route, consumer in consumers.items()]
    return URLRouter(routes)
