from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0011_marked_records"),
    ]

    operations = [
        migrations.AddField(
            model_name="sitesettings",
            name="avatar_address",
            field=models.CharField(blank=True, db_default="", default="", max_length=300),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="logo",
            field=models.BinaryField(null=True),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="logo_digest",
            field=models.CharField(blank=True, db_default="", default="", max_length=16),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="logo_height",
            field=models.PositiveSmallIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="logo_width",
            field=models.PositiveSmallIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="server_address",
            field=models.CharField(blank=True, db_default="", default="", max_length=100),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="text",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
    ]
