from argparse import ArgumentParser
from typing import Any

from django.urls import reverse

from panel.accounts.links import absolute
from panel.accounts.models import User
from panel.accounts.passwords import issue_recovery_link
from panel.accounts.staff import account_named
from panel.management.hub_command import HubCommand
from stats.core.audit import COMMAND_LINE
from stats.core.errors import RefusedError


class Command(HubCommand):
    help = "Prints a one-time link that sets a new password for an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        user = account_named(username)
        if user is None:
            names = ", ".join(User.objects.order_by("username").values_list("username", flat=True))
            raise RefusedError(f"No account is called {username}. There are: {names or 'none'}.")
        token = issue_recovery_link(user, actor=COMMAND_LINE)
        self.stdout.write("Open this on the hub within a day, to choose a new password:")
        self.stdout.write(absolute(reverse("recovery", args=[token])))
