from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("play", "0011_confirmed_bonuses"),
    ]

    operations = [
        migrations.CreateModel(
            name="CommitTurn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
    ]
