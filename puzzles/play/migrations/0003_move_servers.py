"""Game servers move to an app of their own. No table changes."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("play", "0002_example_servers"),
        ("content", "0004_move_servers"),
        ("link", "0005_move_servers"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(
                    name="Bulletin",
                ),
                migrations.AlterField(
                    model_name="presence",
                    name="server",
                    field=models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="servers.gameserver",
                    ),
                ),
                migrations.AlterField(
                    model_name="arearecord",
                    name="server",
                    field=models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="servers.gameserver",
                    ),
                ),
                migrations.AlterField(
                    model_name="senteffect",
                    name="server",
                    field=models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="servers.gameserver",
                    ),
                ),
                migrations.AlterField(
                    model_name="pendingdelay",
                    name="server",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="servers.gameserver"
                    ),
                ),
                migrations.AlterField(
                    model_name="journalpage",
                    name="server",
                    field=models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="servers.gameserver",
                    ),
                ),
                migrations.DeleteModel(
                    name="TerrainColumn",
                ),
                migrations.DeleteModel(
                    name="Stream",
                ),
                migrations.DeleteModel(
                    name="ItemFrame",
                ),
                migrations.DeleteModel(
                    name="GameServer",
                ),
            ]
        )
    ]
