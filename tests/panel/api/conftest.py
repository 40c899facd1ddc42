import pytest

from tests.support.staff import signed_in


class Api:
    """The API as one signed-in account sees it. Each call checks its status."""

    def __init__(self, role="owner", name=None):
        self.client = signed_in(role, name)

    def get(self, path, status=200, **query):
        return self._body(self.client.get(f"/api/v1/{path}/", query), status)

    def post(self, path, body=None, status=200):
        return self.send("post", path, body or {}, status)

    def patch(self, path, body, status=200):
        return self.send("patch", path, body, status)

    def send(self, method, path, body, status):
        call = getattr(self.client, method)
        return self._body(call(f"/api/v1/{path}/", body, "application/json"), status)

    def edit(self, row, status=200, **changes):
        return self.patch("entries", [{"id": row.pk, "version": row.version} | changes], status)

    @staticmethod
    def _body(response, status):
        assert response.status_code == status, response.content
        return response.json() if response.content else None


@pytest.fixture
def api_as(db):
    return Api


@pytest.fixture
def api(api_as):
    return api_as()
