"""A connection's passwords and keys, which are stored only under the hub's secret key."""

import json
from base64 import urlsafe_b64encode
from dataclasses import asdict, dataclass
from typing import Any, Self

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac


@dataclass(frozen=True, repr=False)
class Credentials:
    password: str = ""
    private_key: str = ""
    passphrase: str = ""
    #: RCON's password, or the panel's API key.
    console: str = ""

    def seal(self) -> str:
        return seal(asdict(self))

    @classmethod
    def unseal(cls, sealed: str) -> Self | None:
        values = unseal(sealed)
        return None if values is None else cls(**values)


def seal(values: dict[str, Any]) -> str:
    return _cipher().encrypt(json.dumps(values).encode()).decode()


def unseal(sealed: str, *, seconds: int | None = None) -> dict[str, Any] | None:
    """None if the secret key is another by now, or they were sealed too long ago."""
    try:
        return dict(json.loads(_cipher().decrypt(sealed.encode(errors="replace"), seconds)))
    except InvalidToken:
        return None


def _cipher() -> Fernet:
    key = salted_hmac("puzzles.link.credentials", "", str(settings.SECRET_KEY), algorithm="sha256")
    return Fernet(urlsafe_b64encode(key.digest()))
