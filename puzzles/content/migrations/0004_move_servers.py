"""Game servers move to an app of their own. No table changes."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("content", "0003_confine_the_example"), ("servers", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="page",
                    name="servers",
                    field=models.ManyToManyField(
                        blank=True, related_name="pages", to="servers.gameserver"
                    ),
                ),
            ]
        )
    ]
