"""Plainer names for models. Their tables keep theirs."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("play", "0003_move_servers")]

    operations = [
        migrations.AlterModelTable("Keepsake", "play_keepsake"),
        migrations.RenameModel("Keepsake", "PlayerAreaData"),
        migrations.AlterModelTable("Pulse", "play_pulse"),
        migrations.RenameModel("Pulse", "HubHeartbeat"),
    ]
