from django.db import migrations

import stats.core.database


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0014_described_leaderboards"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="bonus_ids",
            field=stats.core.database.JSONTextField(null=True),
        ),
    ]
