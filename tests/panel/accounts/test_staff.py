import pytest

from panel.accounts.invitations import invite, open_invitation
from panel.accounts.models import User
from panel.accounts.passwords import issue_recovery_link, recovering_user
from panel.accounts.staff import change_role, deactivate_account
from stats.core.errors import RefusedError
from stats.models import AuditRecord
from tests.support.staff import audited, signed_in, words

pytestmark = pytest.mark.django_db


def act(client, on, action, **fields):
    return client.post(f"/console/staff/{on.user.pk}/{action}/", fields, follow=True)


def test_a_new_role_holds_from_the_next_request():
    owner, other = signed_in(), signed_in("owner", "alex")
    assert other.get("/console/staff/").status_code == 200

    act(owner, other, "role", role="viewer")

    assert other.get("/console/staff/").status_code == 403
    record = AuditRecord.objects.get()
    assert (record.before, record.after) == ({"role": "owner"}, {"role": "viewer"})


def test_an_unknown_role_is_refused():
    owner = signed_in()
    assert "no role called 'king'" in words(act(owner, signed_in("editor"), "role", role="king"))


@pytest.mark.parametrize("action", ["role", "deactivate"])
def test_the_last_active_owner_cannot_be_lost(action):
    owner = signed_in()
    User.objects.create(username="gone", role="owner", is_active=False)
    assert "only owner" in words(act(owner, owner, action, role="editor"))
    assert owner.get("/console/staff/").status_code == 200


def test_two_owners_who_remove_each_other_at_once_leave_one():
    steve, alex = signed_in("owner", "steve").user, signed_in("owner", "alex").user
    change_role(alex, "viewer", actor=steve)
    with pytest.raises(RefusedError, match="only owner"):
        deactivate_account(steve, actor=alex)


def test_an_owner_may_step_down_for_another():
    owner = signed_in()
    signed_in("owner", "alex")
    assert "now has the editor role" in words(act(owner, owner, "role", role="editor"))


def test_the_links_of_a_former_owner_die():
    owner, former = signed_in(), signed_in("owner", "alex")
    invitation = invite("owner", actor=former.user)
    recovery = issue_recovery_link(owner.user, actor=former.user)

    act(owner, former, "role", role="viewer")

    assert open_invitation(invitation) is None
    assert recovering_user(recovery) is None


def test_reactivating_an_account_brings_back_none_of_its_sessions():
    owner, editor = signed_in(), signed_in("editor")

    act(owner, editor, "deactivate")
    assert "Reactivate the account first" in words(act(owner, editor, "recover"))
    act(owner, editor, "reactivate")

    assert User.objects.get(username="editor").is_active
    assert editor.get("/console/").url.startswith("/accounts/login/")


def test_an_owner_holds_an_editor_to_chapters_and_frees_them():
    owner, editor = signed_in(), signed_in("editor")
    address = f"/console/staff/{editor.user.pk}/limits/"
    page = owner.post(address, {"chapters": " xmas \r\n\r\ncastle. vault"}, follow=True)
    assert "editor may now edit only the chapters xmas and castle.vault." in words(page)
    assert "No page is in xmas or castle.vault yet." in words(page)
    assert "needs a name" in words(owner.post(address, {"chapters": "."}, follow=True))
    assert editor.get("/api/v1/account/").json()["limits"]["chapters"] == ["xmas", "castle.vault"]
    owner.post(address, {})
    assert "edit" in editor.get("/api/v1/account/").json()["powers"]
    assert audited() == [("owner", "limit_editor", "editor")] * 2
    own = owner.post(f"/console/staff/{owner.user.pk}/limits/", {"texts_only": "on"}, follow=True)
    assert "Only an editor can be limited" in words(own)
