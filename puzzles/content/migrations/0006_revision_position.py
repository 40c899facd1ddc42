from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("content", "0005_histories_and_selections")]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="position",
            field=models.PositiveIntegerField(null=True),
        ),
    ]
