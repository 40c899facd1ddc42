from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.AddField("invitation", "chapters", models.JSONField(blank=True, default=list)),
        migrations.AddField("invitation", "texts_only", models.BooleanField(default=False)),
        migrations.AddField("user", "chapters", models.JSONField(blank=True, default=list)),
        migrations.AddField("user", "texts_only", models.BooleanField(default=False)),
    ]
