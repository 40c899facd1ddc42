from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0016_voided_runs"),
    ]

    operations = [
        migrations.AddField(
            model_name="strike",
            name="covers_chain_runs",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
