from typing import Any

from panel.playtest.consumers import PlaytestSocket

ROUTES: dict[str, Any] = {"ws/playtest/": PlaytestSocket.as_asgi()}
