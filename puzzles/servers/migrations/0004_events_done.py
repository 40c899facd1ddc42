from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("servers", "0003_notices_in_commit_order"),)

    operations = (
        migrations.AddField("stream", "events_done", models.PositiveIntegerField(default=0)),
    )
