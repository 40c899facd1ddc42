"""Game servers move to an app of their own. No table changes."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import stats.database


class Migration(migrations.Migration):
    dependencies = [("play", "0002_example_servers")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Bulletin",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("origin", models.BigIntegerField(null=True)),
                        ("notices", models.TextField()),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                    ],
                    options={
                        "db_table": "play_bulletin",
                    },
                ),
                migrations.CreateModel(
                    name="GameServer",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("name", models.CharField(max_length=64, unique=True)),
                        ("token_hash", models.CharField(blank=True, db_index=True, max_length=64)),
                        ("is_example", models.BooleanField(default=False)),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                    ],
                    options={
                        "db_table": "play_gameserver",
                        "ordering": ("name",),
                    },
                ),
                migrations.CreateModel(
                    name="Stream",
                    fields=[
                        (
                            "server",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                primary_key=True,
                                serialize=False,
                                to="servers.gameserver",
                            ),
                        ),
                        ("name", models.CharField(blank=True, max_length=200)),
                        ("epoch", models.BigIntegerField(default=0)),
                        ("ack", models.BigIntegerField(default=0)),
                        ("applied", models.BigIntegerField(default=0)),
                        ("last_effect", models.BigIntegerField(default=0)),
                        ("cursor", models.BigIntegerField(default=0)),
                        ("release", models.PositiveIntegerField(default=0)),
                        ("features", stats.database.JSONTextField(default=list)),
                        ("clock", models.BigIntegerField(default=0)),
                        ("clock_at", models.BigIntegerField(null=True)),
                        ("clock_offset", models.BigIntegerField(default=0)),
                        ("connected", models.BooleanField(default=False)),
                        ("lapsed", models.BooleanField(default=False)),
                        ("players", models.PositiveIntegerField(default=0)),
                        ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                    ],
                    options={
                        "db_table": "play_stream",
                    },
                ),
                migrations.CreateModel(
                    name="ItemFrame",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("world", models.CharField(max_length=200)),
                        ("x", models.IntegerField()),
                        ("y", models.IntegerField()),
                        ("z", models.IntegerField()),
                        ("item", models.CharField(blank=True, max_length=200)),
                        ("rotation", models.PositiveSmallIntegerField()),
                        (
                            "server",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                to="servers.gameserver",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "play_itemframe",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("server", "world", "x", "y", "z"), name="one_frame"
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="TerrainColumn",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("world", models.CharField(max_length=200)),
                        ("x", models.IntegerField()),
                        ("z", models.IntegerField()),
                        ("contents", stats.database.JSONTextField()),
                        (
                            "server",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                to="servers.gameserver",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "play_terraincolumn",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("server", "world", "x", "z"), name="one_column"
                            )
                        ],
                    },
                ),
            ]
        )
    ]
