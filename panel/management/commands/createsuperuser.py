from django.contrib.auth.management.commands import createsuperuser

from panel.management.hub_command import HubCommand


class Command(HubCommand, createsuperuser.Command):
    help = "Creates an account with the owner role."
