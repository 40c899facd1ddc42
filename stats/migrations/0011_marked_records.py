from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("stats", "0010_voided_with")]

    operations = [
        migrations.AddIndex(
            "solve",
            models.Index(
                fields=["leaderboard"], condition=models.Q(is_record=True), name="marked_records"
            ),
        ),
    ]
