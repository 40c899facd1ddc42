import pytest
from django.core.cache import caches

from panel.accounts.api_tokens import create_api_token
from panel.accounts.staff import deactivate_account
from panel.middleware.rates import AddressThrottle
from puzzles.servers.actions import add_server
from tests.support.draft import ACTOR
from tests.support.staff import cookie_of, signed_in

pytestmark = pytest.mark.once
SCORE = "/api/v1/words/score/?word=cat"


@pytest.fixture(autouse=True)
def two_a_minute(settings, monkeypatch):
    settings.RATE_LIMIT = 2
    monkeypatch.setattr(AddressThrottle, "timer", lambda _: 0)


def statuses(ask, path="/theme.css", **options):
    return [ask(path, **options).status_code for _ in range(3)]


def test_an_address_past_its_limit_is_told_when_to_come_back(ask, monkeypatch):
    assert statuses(ask) == [200, 200, 429]
    monkeypatch.setattr(AddressThrottle, "timer", lambda _: 45)
    page, api = ask("/"), ask(SCORE)
    cause = "Too many requests: one address may make 2 a minute. Try again in 15 s."
    assert (page.text.strip(), api.json()) == (cause, {"detail": cause})
    assert page.headers["Retry-After"] == api.headers["Retry-After"] == "15"
    assert api.headers["Access-Control-Allow-Origin"] == "*"
    assert ask(SCORE, "203.0.113.8").status_code == 200
    monkeypatch.setattr(AddressThrottle, "timer", lambda _: 60)
    assert ask(SCORE).status_code == 200


def test_an_ipv6_network_counts_as_one_address(ask):
    asked = [ask("/theme.css", f"2001:db8::{number}") for number in range(3)]
    assert [each.status_code for each in asked] == [200, 200, 429]


def test_this_machine_is_limited_only_through_a_proxy(ask):
    for address in ("127.0.0.1", "::1", "::ffff:127.0.0.1"):
        assert statuses(ask, address=address) == [200] * 3
    assert statuses(ask, address="127.0.0.1", headers={"X-Forwarded-For": "127.0.0.1"})[-1] == 429


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_health_checks_and_assets_are_never_refused(ask, settings):
    assert statuses(ask, "/healthz") == statuses(ask, "/static/icon.svg") == [200] * 3
    settings.FORCE_SCRIPT_NAME = "/puzzles"
    assert statuses(ask, "/puzzles/healthz") == [200] * 3


def test_staff_and_game_servers_are_never_refused(ask):
    staff = signed_in("viewer")
    tokens = create_api_token("script", actor=staff.user), add_server("lobby", actor=ACTOR), "phu_x"
    callers = [cookie_of(staff), *({"Authorization": f"Bearer {token}"} for token in tokens)]
    statuses(ask)
    assert [ask("/", headers=each).status_code for each in callers] == [200, 200, 200, 429]
    deactivate_account(staff.user, actor=ACTOR)
    assert [ask("/", headers=each).status_code for each in callers] == [429, 429, 200, 429]


def test_the_limit_can_be_switched_off(ask, settings):
    settings.RATE_LIMIT = 0
    assert statuses(ask) == [200] * 3


def test_only_so_many_addresses_are_remembered(settings):
    most = settings.CACHES["rates"]["OPTIONS"]["MAX_ENTRIES"]
    addresses = [f"10.0.{number // 256}.{number % 256}" for number in range(2 * most)]
    for address in addresses:
        AddressThrottle().allow_request({"client": (address, 1), "path": "/"}, None)
    assert most / 2 < len(caches["rates"].get_many(addresses)) <= most
