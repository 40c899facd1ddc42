import pytest
from django.test import Client
from django.utils import timezone

from panel.accounts.invitations import accept_invitation, invite, invite_first_owner
from panel.accounts.models import Invitation, Role, User
from panel.accounts.views import AccountForm
from stats.core.errors import RefusedError
from tests.support.staff import audited, secret_in, signed_in, words

pytestmark = pytest.mark.django_db


def account(name="alex", password="lever lever door"):
    return {"username": name, "password1": password, "password2": password}


def link(token):
    return f"/accounts/invitations/{token}/"


@pytest.mark.parametrize("role", Role.values)
def test_a_link_creates_one_account_with_its_role(role):
    owner, guest = signed_in(), Client()
    url = secret_in(owner.post("/console/staff/invite/", {"role": role, "note": "Alex"}))

    assert guest.post(url, account()).status_code == 302

    assert User.objects.get(username="alex").role == role
    assert guest.get("/console/").status_code == 200
    assert Client().post(url, account("steve")).status_code == 404
    assert audited() == [("owner", "invite", "Alex"), ("alex", "create_account", "alex")]


def test_a_link_is_stored_only_as_a_hash():
    token = invite("editor", actor="test")
    assert token not in str(list(Invitation.objects.values()))


def test_an_expired_link_is_dead(client):
    token = invite("editor", actor="test")
    Invitation.objects.update(expires_at=timezone.now())
    assert "no longer works" in words(client.get(link(token)))


def test_a_withdrawn_link_is_dead(client):
    owner, token = signed_in(), invite("editor", actor="test")
    withdraw = f"/console/staff/invitations/{Invitation.objects.get().pk}/withdraw/"

    assert "is withdrawn" in words(owner.post(withdraw, follow=True))

    assert client.get(link(token)).status_code == 404
    assert "withdrawn already" in words(owner.post(withdraw, follow=True))


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [(account(password="12345"), "too short"), (account("OWNER"), "already exists")],
)
def test_a_refused_account_leaves_the_link_open(client, fields, complaint):
    signed_in()
    url = link(invite("editor", actor="test"))
    assert complaint in words(client.post(url, fields))
    assert client.post(url, account()).status_code == 302


def test_of_two_people_who_submit_one_link_together_one_gets_in():
    token = invite("editor", actor="test")
    first, second = AccountForm(account("alex")), AccountForm(account("steve"))
    assert first.is_valid()
    assert second.is_valid()
    accept_invitation(token, first)
    with pytest.raises(RefusedError, match="just been used"):
        accept_invitation(token, second)


def test_each_start_replaces_the_first_owners_link(client):
    old, new = invite_first_owner(), invite_first_owner()
    assert client.get(link(old)).status_code == 404
    assert client.post(link(new), account()).url == "/console/"
    assert User.objects.get().role == "owner"
    assert invite_first_owner() is None


def test_the_first_owners_link_dies_when_an_owner_is_made_another_way(client):
    token = invite_first_owner()
    User.objects.create_superuser("steve")
    assert client.get(link(token)).status_code == 404


def test_an_invited_editor_has_their_limits_from_the_start():
    owner, guest, limits = signed_in(), Client(), {"chapters": "xmas", "texts_only": "on"}
    refused = owner.post("/console/staff/invite/", {"role": "publisher"} | limits)
    assert "Only an editor can be held" in words(refused)
    url = secret_in(owner.post("/console/staff/invite/", {"role": "editor"} | limits))
    guest.post(url, account())
    assert str(User.objects.get(username="alex").limits) == "only the texts in the chapter xmas"
