from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0015_bonus_ids"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("voided", True)), fields=["ended_at"], name="voided_runs"
            ),
        ),
    ]
