from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("servers", "0009_extension_files"),
    ]

    operations = [
        migrations.AddField(
            model_name="stream",
            name="delivered_date",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
    ]
