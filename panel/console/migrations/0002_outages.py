from django.db import migrations, models

import stats.database


class Migration(migrations.Migration):
    dependencies = [
        ("console", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="known_down",
            field=stats.database.JSONTextField(default=list),
        ),
        migrations.AddField(
            model_name="webhook",
            name="outages",
            field=models.BooleanField(default=True),
        ),
    ]
