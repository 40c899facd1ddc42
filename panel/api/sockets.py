from typing import Any

from panel.api.live import EditorSocket
from panel.api.playtest import sockets as playtest

ROUTES: dict[str, Any] = {"ws/editor/": EditorSocket.as_asgi(), **playtest.ROUTES}
