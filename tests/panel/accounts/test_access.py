"""Each role against each kind of rule: a view's, the API's by session, and the API's by token."""

import pytest
from django.http import HttpResponse
from django.test import Client
from django.urls import include, path
from rest_framework.permissions import AllowAny
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, needs
from panel.accounts.api_tokens import create_api_token
from panel.accounts.models import ApiToken
from panel.accounts.staff import change_role, deactivate_account, reactivate_account
from tests.support.staff import audited, secret_in, signed_in

pytestmark = [pytest.mark.django_db, pytest.mark.urls(__name__)]


class Endpoint(APIView):
    access = None

    def get(self, request):
        return Response(str(request.user))

    post = get


urlpatterns = [
    *(path(f"page/{power}", needs(power)(lambda _: HttpResponse())) for power in Power),
    *(path(f"api/{power}", Endpoint.as_view(access=power)) for power in Power),
    path("api/undeclared", Endpoint.as_view()),
    path("api/public", Endpoint.as_view(permission_classes=[AllowAny])),
    path("", include("panel.urls")),
]
MAY = {
    "owner": {"view", "edit", "publish", "moderate", "administer"},
    "publisher": {"view", "edit", "publish"},
    "editor": {"view", "edit"},
    "moderator": {"view", "moderate"},
    "viewer": {"view"},
}


def script(token):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})


def admitted(client, kind):
    return {power for power in Power if client.post(f"/{kind}/{power}").status_code == 200}


@pytest.mark.parametrize("role", MAY)
def test_a_role_has_the_same_powers_everywhere(role):
    browser = signed_in(role)
    by_token = script(create_api_token("export", actor=browser.user))
    assert admitted(browser, "page") == admitted(browser, "api") == MAY[role]
    assert admitted(by_token, "api") == MAY[role]
    assert by_token.get("/api/administer").json() == role


def test_a_stranger_has_none(client):
    assert client.get("/page/view?a=1").url == "/accounts/login/?next=/page/view%3Fa%3D1"
    assert client.get("/api/view").status_code == 403
    assert admitted(client, "api") == set()


def test_a_write_that_declares_no_rule_is_refused_even_to_an_owner():
    assert signed_in().post("/api/undeclared").status_code == 403


def test_a_token_opens_no_page():
    by_token = script(create_api_token("export", actor=signed_in().user))
    assert by_token.get("/console/").status_code == 302


def test_a_token_works_from_its_creation_to_its_revocation():
    editor = signed_in("editor")
    token = secret_in(editor.post("/console/account/tokens/", {"name": "export"}))
    assert script(token).get("/api/view").status_code == 200
    stored = ApiToken.objects.get()
    assert stored.used_at
    assert token not in str(vars(stored)) + editor.get("/console/account/").text

    editor.post(f"/console/account/tokens/{stored.pk}/revoke/")

    refused = script(token).get("/api/view")
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")
    assert [action for _, action, _ in audited()] == ["create_api_token", "revoke_api_token"]


def test_a_token_follows_its_users_role_and_dies_with_the_account():
    user = signed_in("publisher").user
    by_token = script(create_api_token("deploy", actor=user))
    change_role(user, "editor", actor="test")
    assert admitted(by_token, "api") == MAY["editor"]

    deactivate_account(user, actor="test")
    assert by_token.get("/api/view").status_code == 401
    reactivate_account(user, actor="test")
    assert by_token.get("/api/view").status_code == 401


def test_only_an_owner_revokes_someone_elses_token():
    create_api_token("export", actor=signed_in("editor").user)
    revoke = f"/console/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert signed_in("publisher").post(revoke).status_code == 404
    signed_in().post(revoke)
    assert not ApiToken.objects.exists()


def test_a_game_servers_token_reads_the_public_api_and_no_more():
    assert script("phs_abc").get("/api/public").status_code == 200
    assert script("phs_abc").get("/api/view").status_code == 401
