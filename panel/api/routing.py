from typing import Any

from panel.api.consumers import EditorSocket
from panel.playtest import routing as playtest

ROUTES: dict[str, Any] = {"ws/editor/": EditorSocket.as_asgi(), **playtest.ROUTES}
