import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("competitions", "0001_initial"),
        ("content", "0007_schedules"),
    ]

    operations = [
        migrations.AddField(
            model_name="schedule",
            name="competition",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="schedules",
                to="competitions.competition",
            ),
        ),
        migrations.AddField(
            model_name="schedule",
            name="round",
            field=models.PositiveIntegerField(default=1),
        ),
    ]
