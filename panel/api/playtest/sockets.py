from typing import Any

from panel.api.playtest.consumer import PlaytestSocket

ROUTES: dict[str, Any] = {"ws/playtest/": PlaytestSocket.as_asgi()}
