from django.db import migrations

import stats.core.database


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0013_time_zones"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="bonus_ids",
            field=stats.core.database.JSONTextField(null=True),
        ),
    ]
