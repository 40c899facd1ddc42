"""What holds for every page of the console, whoever adds it."""

import pytest
from django.test import Client
from django.urls import reverse
from django.views.defaults import server_error

from panel.accounts.access import Power, powers_of
from panel.console.urls import urlpatterns
from tests.stats.plays import STEVE, play
from tests.support.draft import publish
from tests.support.entries import fact, levers
from tests.support.staff import audited, signed_in, words

pytestmark = pytest.mark.django_db
ARGUMENTS = {"pk": 999, "uuid": STEVE, "entry": "door"}
OWN_ACCOUNT = {"set_password", "create_api_token", "revoke_api_token"}


def address(route):
    arguments = {name: ARGUMENTS.get(name, 999) for name in route.pattern.converters}
    return reverse(f"console:{route.name}", kwargs=arguments)


def test_no_route_admits_a_stranger(client):
    for url in map(address, urlpatterns):
        answers = {client.get(url), client.post(url)}
        assert {answer.status_code for answer in answers} <= {302, 405}, url
        assert all(a.url.startswith("/accounts/login/") for a in answers if a.status_code == 302)


def test_a_viewer_can_post_only_to_their_own_account():
    viewer = signed_in("viewer")
    for route in urlpatterns:
        if route.name not in OWN_ACCOUNT:
            assert viewer.post(address(route)).status_code in (403, 405), route
    assert audited() == []


@pytest.mark.parametrize("role", ["owner", "publisher", "moderator"])
def test_each_route_answers_empty_input_by_the_users_role(role):
    staff = signed_in(role)
    for route in urlpatterns:
        statuses = {staff.get(address(route)).status_code, staff.post(address(route)).status_code}
        assert (403 in statuses) == (route.callback.access not in powers_of(staff.user)), route


def test_owners_alone_reach_staff_tokens_webhooks_and_the_site():
    owners_only = ("staff/", "servers/a", "servers/<", "discord/", "site/")
    rules = {r.callback.access for r in urlpatterns if str(r.pattern).startswith(owners_only)}
    assert rules == {Power.ADMINISTER}


def test_a_viewer_is_offered_nothing_that_they_may_not_do(token):
    publish(levers(), fact())
    play(STEVE, entry="door")
    viewer = signed_in("viewer")
    for url in ("servers/", f"players/{STEVE}/", "puzzles/door/", "moderation/", ""):
        page = viewer.get(f"/console/{url}").text
        assert 'action="/console/' not in page, url
        assert 'href="/console/staff/"' not in page
    assert "Your role may not administer" in words(viewer.get("/console/staff/"))


def test_a_post_from_another_site_is_refused_and_explained(owner):
    forger = Client(enforce_csrf_checks=True)
    forger.cookies = owner.cookies
    answer = forger.post("/console/servers/add/", {"name": "survival"})
    assert (answer.status_code, audited()) == (403, [])
    assert "form has expired" in words(answer)


def test_an_unknown_host_is_explained_on_the_page_and_in_one_line_of_the_log(client, caplog):
    answer = client.get("/", headers={"Host": "puzzles.example.org"})
    assert answer.status_code == 400
    assert "PUZZLEHUB_URL" in words(answer)
    (record,) = caplog.records
    assert not record.exc_info
    assert "'puzzles.example.org'" in record.getMessage()
    assert "PUZZLEHUB_URL" in record.getMessage()


def test_the_page_for_a_fault_needs_no_database(rf, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert "Something went wrong" in words(server_error(rf.get("/")))


def test_the_hubs_warnings_head_every_page(owner, monkeypatch):
    monkeypatch.setattr("panel.operations.health.warnings", lambda: ["The disk is nearly full."])
    assert "The disk is nearly full." in words(owner.get("/console/audit/"))
