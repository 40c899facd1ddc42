import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0012_site_text_and_logo"),
    ]

    operations = [
        migrations.AddField(
            model_name="rankedperiod",
            name="time_zone",
            field=models.CharField(
                db_default="",
                default=django.utils.timezone.get_default_timezone_name,
                max_length=64,
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="time_zone",
            field=models.CharField(blank=True, db_default="", default="", max_length=64),
        ),
    ]
