import pytest

from puzzles.servers.actions import register_server
from tests.support.draft import ACTOR
from tests.support.staff import audited, secret_in, signed_in, words


@pytest.mark.parametrize(
    "path",
    [
        "account/tokens/",
        "staff/invite/",
        "staff/{user}/recover/",
        "servers/add/",
        "servers/{server}/rotate/",
    ],
)
def test_a_reload_makes_nothing_and_a_fresh_form_does(owner, path):
    ids = {"user": signed_in("editor").user.pk, "server": register_server("lobby", actor=ACTOR).pk}

    def send(page):
        fields = {"csrfmiddlewaretoken": page, "name": page, "role": "editor"}
        return owner.post(f"/console/{path.format(**ids)}", fields, follow=True)

    first, done = secret_in(send("one")), audited()
    assert "That form was sent before, so nothing was changed." in words(send("one"))
    assert audited() == done
    assert secret_in(send("two")) != first
