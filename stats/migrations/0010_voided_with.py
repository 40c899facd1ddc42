from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("stats", "0009_untried_runs_and_renames")]

    operations = [
        migrations.AddField("run", "voided_with", models.UUIDField(null=True)),
    ]
