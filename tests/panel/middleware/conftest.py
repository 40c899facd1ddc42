import asyncio

import httpx
import pytest
from django.core.cache import caches

from panel.asgi import application


@pytest.fixture
def ask(transactional_db):
    """Sends a request to the ASGI application, from any address."""
    caches["rates"].clear()

    def send(path, address="203.0.113.7", method="GET", **options):
        async def request():
            transport = httpx.ASGITransport(application, client=(address, 1))
            async with httpx.AsyncClient(
                transport=transport, base_url="http://localhost"
            ) as client:
                return await client.request(method, path, **options)

        return asyncio.run(request())

    return send
