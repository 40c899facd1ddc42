"""Plainer names for models. Their tables keep theirs."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("stats", "0005_carried_growth")]

    operations = [
        migrations.AlterModelTable("Place", "stats_place"),
        migrations.RenameModel("Place", "RankKey"),
    ]
