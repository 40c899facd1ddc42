from typing import Any

ROUTES: dict[str, Any] = {}
