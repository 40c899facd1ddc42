"""A server's SFTP and console details, as its host's panel shows them."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.validators import RegexValidator

from puzzles.client.link import addresses
from puzzles.client.link.faults import reason
from puzzles.client.link.sftp import private_key
from puzzles.formats.typewriter.limits import PATH_LENGTH
from puzzles.link.credentials import Credentials, seal, unseal
from puzzles.link.models import Connection
from puzzles.servers.names import NAME_LENGTH

Console = Connection.Console
SECRETS = ("password", "private_key", "passphrase", "panel_key", "rcon_password")
#: Seconds for which what was typed is carried from one step to the next.
_CARRIED_FOR = 3600
_LITERAL = {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}


class _SecretArea(forms.Textarea):
    def format_value(self, value: Any) -> None:
        return None


def _text(label: str, help_text: str, length: int, example: str = "") -> forms.CharField:
    widget = forms.TextInput(_LITERAL | {"placeholder": example})
    return forms.CharField(
        label=label, help_text=help_text, max_length=length, required=False, widget=widget
    )


def _secret(label: str, help_text: str = "", **options: Any) -> forms.CharField:
    usual: dict[str, Any] = {
        "strip": False,
        "widget": forms.PasswordInput({"autocomplete": "new-password"}),
    }
    return forms.CharField(
        label=label, help_text=help_text, max_length=20_000, required=False, **usual | options
    )


class ConnectionForm(forms.Form):
    """No secret is ever sent back to the browser, but sealed in ``carried``."""

    name = forms.CharField(
        max_length=NAME_LENGTH, help_text="Such as survival. Players see it on the leaderboards."
    )
    address = _text(
        "Server address", "With its port, if your host shows one.", 800,
        "sftp://node1.example.org:2022",
    )  # fmt: skip
    user = _text("Username", "", 200, "steve.1a2b3c4d")
    password = _secret("Password", "On most hosts, this is your password for their panel.")
    private_key = _secret(
        "Private key", "In place of a password. Paste the whole file.",
        widget=_SecretArea(_LITERAL | {"rows": 3}), strip=True,
    )  # fmt: skip
    passphrase = _secret("Passphrase of the key")
    folder = _text(
        "Folder", "Leave this blank, and the hub looks for it.", PATH_LENGTH, "plugins/Typewriter"
    )
    console = forms.ChoiceField(
        initial=Console.PANEL,
        widget=forms.RadioSelect,
        choices=[
            (Console.PANEL, "Through my host's panel (Pterodactyl or Pelican)"),
            (Console.RCON, "Over RCON"),
            (Console.NONE, "Not at all: I will run tw reload myself"),
        ],
    )
    panel_address = _text(
        "Panel address", "Open the server in your host's panel, and copy the browser's address.",
        400, "https://panel.example.org/server/1a2b3c4d",
    )  # fmt: skip
    panel_key = _secret(
        "API key", "Make one in that panel, under Account → API Credentials.", strip=True,
        validators=[
            RegexValidator(r"^[!-~]+$", "This has a space or a character that no API key has."),
            RegexValidator(
                "^ptla_", "This is an application key. Make a client key, under Account.",
                inverse_match=True,
            ),
        ],
    )  # fmt: skip
    rcon_address = _text(
        "RCON address",
        "Leave this blank for the SFTP host and port 25575. RCON is not encrypted, so use it only "
        "on a private network.",
        300,
    )
    rcon_password = _secret("RCON password", "This is rcon.password in server.properties.")
    #: The fingerprint that the owner has confirmed.
    host_key = forms.CharField(max_length=100, required=False)
    carried = forms.CharField(required=False)

    def __init__(
        self, data: Mapping[str, Any] | None, *, saved: Connection | None, is_new: bool
    ) -> None:
        super().__init__(data, initial=_initial(saved) if saved else None, label_suffix="")
        if not is_new:
            del self.fields["name"]
        self._saved, self.connection = saved, Connection()
        self._stored = saved and Credentials.unseal(saved.sealed)
        self._typed = unseal((data or {}).get("carried", ""), seconds=_CARRIED_FOR) or {}
        self._note_kept_secrets()

    @property
    def carry(self) -> str:
        return seal(self._typed) if self._typed else ""

    def clean(self) -> None:
        values = self.cleaned_data
        if values.get("password") or values.get("private_key"):
            self._typed |= {"password": "", "private_key": ""}
        self._typed |= {name: values[name] for name in SECRETS if values.get(name)}
        self._note_kept_secrets()
        if not self.errors.keys() & {"address", "user", "folder", "host_key"} and self._read_sftp():
            self.credentials = Credentials(**self._sign_in(), console=self._read_console())
            self.connection.sealed = self.credentials.seal()

    def _read_sftp(self) -> bool:
        values, row = self.cleaned_data, self.connection
        pasted = re.search(r"sftp://\S+", values["address"], re.IGNORECASE)
        try:
            address = addresses.sftp_address(pasted[0] if pasted else values["address"])
        except ValueError:
            text = "Paste the SFTP address, which looks like sftp://node1.example.org:2022."
            self.add_error("address", text)
            return False
        if address.has_password:
            self.data = {**self.data.dict(), "address": ""}  # type: ignore[attr-defined]
            self.add_error("address", "Put the password in its own field, not in the address.")
            return False
        row.host, row.user = address.host, values["user"] or address.user
        if not (0 < len(row.user) <= 200 and row.user.isprintable()):
            self.add_error("user", "Paste the username that your host shows for SFTP.")
            return False
        row.port = address.port or (2022 if addresses.panel_server(row.user) else 22)
        row.folder = (values["folder"] or address.folder).replace("\\", "/")
        row.host_key = values["host_key"]
        return True

    def _sign_in(self) -> dict[str, str]:
        found = {name: self._typed.get(name, "") for name in SECRETS[:3]}
        saved, row = self._saved, self.connection
        # A saved secret goes only to the address that it was given for.
        is_same = saved and (saved.host, saved.port) == (row.host, row.port)
        if self._stored and is_same and not (found["password"] or found["private_key"]):
            found = {name: getattr(self._stored, name) for name in found}
        if found["private_key"]:
            try:
                private_key(found["private_key"], found["passphrase"])
            except ValueError as cause:
                self.add_error("private_key", f"This key cannot be used: {reason(cause)}.")
        elif not found["password"]:
            self.add_error("password", self._missing("the password"))
        return found

    def _read_console(self) -> str:
        row = self.connection
        row.console = kind = self.cleaned_data.get("console", Console.NONE)
        if kind == Console.NONE or f"{kind}_address" in self.errors:
            return ""
        try:
            row.console_address = self._console_address(self.cleaned_data[f"{kind}_address"])
        except ValueError:
            example = "node1.example.org:25575"
            if kind == Console.PANEL:
                example = "https://panel.example.org/server/1a2b3c4d"
            self.add_error(f"{kind}_address", f"This should look like {example}.")
            return ""
        field = "panel_key" if kind == Console.PANEL else "rcon_password"
        secret, saved = str(self._typed.get(field, "")), self._saved
        if self._stored and saved and saved.console_address == row.console_address:
            secret = secret or self._stored.console
        if not (secret or field in self.errors):
            self.add_error(field, self._missing(f"the {self.fields[field].label}"))
        return secret

    def _console_address(self, text: str) -> str:
        row = self.connection
        if row.console == Console.RCON:
            host, port = addresses.rcon_address(text) if text else (row.host, addresses.RCON_PORT)
            return addresses.with_port(host, port)
        panel, server = addresses.panel_address(text, row.user)
        own = addresses.panel_server(row.user)
        if not server:
            raise ValueError(text)
        if own and re.fullmatch(r"[0-9a-f]{8}(-.*)?", server) and not server.startswith(own):
            text = f"This is the server {server}, but the SFTP username is for the server {own}."
            self.add_error("panel_address", text)
        return f"{panel}/server/{server}"

    def _missing(self, what: str) -> str:
        if self._stored:
            return f"The address has changed, so enter {what} again."
        return f"Enter {what}."

    def _note_kept_secrets(self) -> None:
        kept = dict(self._typed)
        if self._stored and self._saved:
            own = "panel_key" if self._saved.console == Console.PANEL else "rcon_password"
            kept = (
                vars(self._stored)
                | {own: self._stored.console}
                | {k: v for k, v in kept.items() if v}
            )
        for name in SECRETS:
            placeholder = "Kept. Type here only to change it." if kept.get(name) else ""
            self.fields[name].widget.attrs["placeholder"] = placeholder


def _initial(saved: Connection) -> dict[str, str]:
    return {
        "address": f"sftp://{addresses.with_port(saved.host, saved.port)}",
        "user": saved.user,
        "folder": saved.folder,
        "console": saved.console,
        f"{saved.console}_address": saved.console_address,
        "host_key": saved.host_key,
    }
