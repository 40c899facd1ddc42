from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("servers", "0004_events_done"),
    ]

    operations = [
        migrations.AddField(
            model_name="stream",
            name="calls_roll",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="stream",
            name="restored",
            field=models.BooleanField(default=False),
        ),
    ]
