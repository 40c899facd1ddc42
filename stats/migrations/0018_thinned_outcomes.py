from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0017_struck_chain_runs"),
    ]

    operations = [
        migrations.AddField(
            model_name="outcome",
            name="completes",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name="outcome",
            index=models.Index(
                condition=models.Q(("completes__isnull", False)),
                fields=["completes"],
                name="completing_outcomes",
            ),
        ),
    ]
