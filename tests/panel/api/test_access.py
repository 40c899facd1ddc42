import re

import pytest
from django.test import Client
from drf_spectacular.generators import SchemaGenerator

from panel.accounts.models import Role

EDITORS = {"owner", "publisher", "editor"}
WRITES = {
    ("post", "pages"): EDITORS,
    ("patch", "pages/1"): EDITORS,
    ("post", "entries"): EDITORS,
    ("patch", "entries"): EDITORS,
    ("patch", "snippets"): EDITORS,
    ("post", "import"): EDITORS,
    ("post", "releases/9/revert-draft"): EDITORS,
    ("post", "releases"): {"owner", "publisher"},
    ("post", "releases/9/restore"): {"owner", "publisher"},
}


@pytest.mark.parametrize("role", Role.values)
def test_each_role_writes_only_what_it_may(api_as, role):
    api = api_as(role)
    assert api.get("account")["role"] == role
    assert api.get("draft")["entries"] == []
    for (method, path), roles in WRITES.items():
        response = getattr(api.client, method)(f"/api/v1/{path}/", {}, "application/json")
        assert (response.status_code != 403) == (role in roles), path


def test_nothing_of_the_staffs_is_open_without_signing_in(db):
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    assert "/api/v1/draft/" in paths
    for path, operations in paths.items():
        for method, operation in operations.items():
            if {} not in operation.get("security", [{}]):
                response = getattr(Client(), method)(re.sub(r"{\w+}", "1", path))
                assert response.status_code in (401, 403), path
    assert all({} not in paths["/api/v1/draft/"][m]["security"] for m in paths["/api/v1/draft/"])


def test_a_write_from_another_site_is_refused(api):
    api.client.handler.enforce_csrf_checks = True
    assert "CSRF" in api.post("pages", {"name": "a", "type": "static"}, 403)["detail"]
