from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0013_time_zones"),
    ]

    operations = [
        migrations.AddField(
            model_name="leaderboard",
            name="chapter",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="leaderboard",
            name="description",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="leaderboard",
            name="mark",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
    ]
