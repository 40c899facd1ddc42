"""What the hub is compared with, served as it is: ``python -m benchmarks.sync.references KIND``."""

import sys
from typing import Any

import django
import uvicorn
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.apps import apps
from django.db import transaction


class Ceiling(AsyncJsonWebsocketConsumer):
    """Acknowledges each frame, and does nothing else."""

    async def receive_json(self, content: Any, **kwargs: Any) -> None:
        for event in content.get("events", ()):
            await self.store(event)
        await self.send_json({"type": "effects", "ack": content.get("seq", 0), "effects": []})

    async def store(self, event: dict[str, Any]) -> None:
        pass


class Baseline(Ceiling):
    """An ORM transaction for each event, which stores it under its player. It runs no rules."""

    @database_sync_to_async
    def store(self, event: dict[str, Any]) -> None:  # type: ignore[override]
        if "player" in event:
            with transaction.atomic():
                apps.get_model("play.PlayerAreaData").objects.update_or_create(
                    player=event["player"], name="last event", defaults={"value": event}
                )


if __name__ == "__main__":
    django.setup()
    consumer = {"ceiling": Ceiling, "baseline": Baseline}[sys.argv[1]]
    config = {"lifespan": "off", "ws_per_message_deflate": False, "log_level": "warning"}
    print("Stop it with Ctrl-C.", flush=True)
    uvicorn.run(consumer.as_asgi(), port=int(sys.argv[2]), **config)  # type: ignore[arg-type]
