"""Plainer names for models. Their tables keep theirs."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("servers", "0001_initial"), ("play", "0003_move_servers")]

    operations = [migrations.RenameModel("Bulletin", "NoticeBatch")]
