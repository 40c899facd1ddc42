from datetime import timedelta

from django.db import migrations
from django.utils import timezone


def convert(apps, schema_editor):
    for link in apps.get_model("link", "Link").objects.all():
        link.held = dict.fromkeys(link.held)
        link.replaced = {
            item: [value]
            for item, value in link.replaced.items()
            if not item.startswith("snippet:")
        }
        # Its agent reports them again, with their kinds, as soon as it connects.
        link.troubles = []
        if link.reloads_at_once:
            link.reload_asked = link.writes
        link.save()
    commands = apps.get_model("link", "Command").objects
    lapsed = timezone.now() - timedelta(minutes=2)
    commands.filter(handed_over=True).update(state="unsure")
    commands.filter(handed_over=True, answer__contains="Reset puzzle ").update(state="done")
    commands.filter(handed_over=True, answer__contains="not found").update(state="failed")
    # Such resets used to be dropped, and must not now be sprung on their players.
    commands.filter(handed_over=False, asked_at__lt=lapsed).update(
        state="cancelled", answer="The link was away."
    )


class Migration(migrations.Migration):
    dependencies = [("link", "0002_connections_and_fields")]

    operations = [migrations.RunPython(convert, migrations.RunPython.noop)]
