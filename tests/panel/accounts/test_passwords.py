from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from panel.accounts.models import RecoveryLink, User
from tests.support.staff import audited, secret_in, signed_in, words

pytestmark = pytest.mark.django_db
OLD, NEW = "lever lever door", "mirror beam plate"
CHOICE = {"new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def alex():
    return User.objects.create_user("alex", password=OLD, role="moderator")


def sign_in(password, client=None, name="alex", address="127.0.0.1"):
    fields = {"username": name, "password": password}
    return (client or Client()).post("/accounts/login/", fields, REMOTE_ADDR=address).status_code


def recovery_link(owner, user):
    return secret_in(owner.post(f"/console/staff/{user.pk}/recover/"))


def test_changing_a_password_signs_out_only_the_other_browsers(alex):
    here, elsewhere = Client(), Client()
    sign_in(OLD, here)
    sign_in(OLD, elsewhere)

    here.post("/console/account/password/", {"old_password": OLD, **CHOICE})

    assert (here.get("/console/").status_code, elsewhere.get("/console/").status_code) == (200, 302)
    assert (sign_in(OLD), sign_in(NEW)) == (200, 302)
    assert audited() == [("alex", "change_password", "alex")]


def test_changing_a_password_needs_the_old_one(alex, client):
    sign_in(OLD, client)
    answer = client.post("/console/account/password/", {"old_password": "guess", **CHOICE})
    assert "old password was entered incorrectly" in words(answer)
    assert sign_in(OLD) == 302


def test_a_recovery_link_sets_the_password_once_and_lifts_a_lockout(alex, client):
    assert [sign_in("guess") for _ in range(10)][-1] == 429
    link = recovery_link(signed_in(), alex)

    assert "new password is set" in words(client.post(link, CHOICE, follow=True))

    assert sign_in(NEW) == 302
    assert Client().get(link).status_code == 404


def test_a_recovery_link_dies_when_replaced_or_old(alex, client):
    owner = signed_in()
    first, second = recovery_link(owner, alex), recovery_link(owner, alex)
    assert (client.get(first).status_code, client.get(second).status_code) == (404, 200)
    RecoveryLink.objects.update(expires_at=timezone.now())
    assert client.get(second).status_code == 404


def test_the_command_line_recovers_an_owner_who_is_alone(alex, client, settings, capsys):
    settings.PUBLIC_URL, printed = "http://testserver", StringIO()
    call_command("recover_account", "alex", stdout=printed)
    client.post(printed.getvalue().splitlines()[-1], CHOICE)
    assert sign_in(NEW) == 302

    with pytest.raises(SystemExit, match="1"):
        call_command("recover_account", "steve")
    assert "There are: alex" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("guesser", "same", "other"),
    [
        ("192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2"),
        ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"),
        ("unknown", "", "192.0.2.2"),
    ],
)
def test_ten_guesses_pause_one_account_for_one_client(alex, guesser, same, other):
    User.objects.create_user("steve", password=OLD)
    assert [sign_in("guess", address=guesser) for _ in range(10)] == [200] * 9 + [429]

    assert sign_in(OLD, address=same) == 429
    assert sign_in(OLD, address=other) == 302
    assert sign_in(OLD, name="steve", address=guesser) == 302


@pytest.mark.parametrize("name", ["x" * 300, "a\0b", ""])
def test_an_impossible_name_gets_the_form_again(name):
    assert sign_in("guess", name=name) == 200


@pytest.mark.parametrize(
    ("account", "typed", "role", "page"),
    [("Owner", "owner", "owner", "/editor/"), ("ärni", "ÄRNI", "moderator", "/console/")],
)
def test_a_name_signs_in_in_any_capitals_and_lands_where_it_can_work(account, typed, role, page):
    User.objects.create_user(account, password=OLD, role=role)
    assert Client().post("/accounts/login/", {"username": typed, "password": OLD}).url == page


@pytest.mark.parametrize("limit", [{"chapters": ["xmas"]}, {"texts_only": True}])
@pytest.mark.parametrize(("role", "page"), [("editor", "/editor/"), ("viewer", "/console/")])
def test_an_editor_with_limits_lands_in_the_editor(limit, role, page):
    User.objects.create_user("kai", password=OLD, role=role, **limit)
    assert Client().post("/accounts/login/", {"username": "kai", "password": OLD}).url == page


def test_capitals_give_a_guesser_no_more_guesses(alex):
    for name in ["alex", "Alex", "ALEX", "aLex", "alEx"] * 2:
        sign_in("wrong", name=name)
    assert sign_in(OLD, name="aleX") == 429


@pytest.mark.parametrize(
    ("referrer", "page"),
    [("http://testserver/console/players/", "/console/players/"), ("", "/console/")],
)
def test_a_button_pressed_after_the_session_ended_leads_back_to_a_page(alex, referrer, page):
    client = Client()
    form = client.post("/console/moderation/clear/", headers={"Referer": referrer}, follow=True)
    assert "You were signed out, so that was not done." in words(form)
    fields = {"username": "alex", "password": OLD, "next": form.context["next"]}
    assert client.post("/accounts/login/", fields, follow=True).request["PATH_INFO"] == page
    assert "belongs to a button" in words(client.get("/console/moderation/clear/"))
