import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import stats.core.database


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("stats", "0012_site_text_and_logo"),
    ]

    operations = [
        migrations.CreateModel(
            name="TrialPeriod",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("server", models.CharField(max_length=64)),
                ("entry", models.CharField(db_index=True, max_length=200)),
                ("since", models.DateTimeField()),
                ("until", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Competition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=80, unique=True)),
                ("title", models.CharField(max_length=100)),
                ("description", models.TextField(blank=True)),
                ("stored_entries", stats.core.database.JSONTextField(default=list)),
                ("stored_prizes", stats.core.database.JSONTextField(default=list)),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                (
                    "ranking",
                    models.CharField(
                        choices=[
                            ("most_puzzles", "Most puzzles"),
                            ("fastest_total", "Fastest total"),
                            ("most_solves", "Most solves"),
                        ],
                        default="most_puzzles",
                        max_length=16,
                    ),
                ),
                (
                    "payment",
                    models.CharField(
                        choices=[
                            ("automatic", "By themselves"),
                            ("confirmed", "When staff confirm the result"),
                        ],
                        default="automatic",
                        max_length=16,
                    ),
                ),
                (
                    "repeat",
                    models.CharField(
                        choices=[
                            ("none", "Once"),
                            ("week", "Every week"),
                            ("month", "Every month"),
                        ],
                        default="none",
                        max_length=8,
                    ),
                ),
                ("series", models.CharField(db_index=True, max_length=60)),
                ("round", models.PositiveIntegerField(default=1)),
                ("pattern_starts_at", models.DateTimeField()),
                ("pattern_ends_at", models.DateTimeField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("scheduled", "Scheduled"),
                            ("running", "Running"),
                            ("closing", "Waiting for the last figures"),
                            ("review", "In review"),
                            ("final", "Final"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="scheduled",
                        max_length=16,
                    ),
                ),
                ("frozen_at", models.DateTimeField(null=True)),
                ("recounts_due", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "excluded_players",
                    models.ManyToManyField(blank=True, related_name="+", to="stats.player"),
                ),
            ],
            options={
                "ordering": ("-starts_at", "-pk"),
            },
        ),
        migrations.CreateModel(
            name="DatedSolve",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("server", models.CharField(max_length=200)),
                ("entry", models.CharField(max_length=200)),
                ("read_at", models.DateTimeField()),
                ("solved_at", models.DateTimeField()),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="competitions.competition",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="stats.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                ("puzzles", models.IntegerField()),
                ("solves", models.BigIntegerField()),
                ("total_time_ms", models.BigIntegerField(null=True)),
                ("reached_date", models.BigIntegerField()),
                ("progress", stats.core.database.JSONTextField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "competition",
                        "player",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("position", models.BinaryField()),
                ("tally", stats.core.database.JSONTextField()),
                (
                    "competition",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="competitions.competition",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="stats.player",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Placing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("puzzles", models.IntegerField()),
                ("solves", models.BigIntegerField()),
                ("total_time_ms", models.BigIntegerField(null=True)),
                ("reached_date", models.BigIntegerField()),
                ("progress", stats.core.database.JSONTextField()),
                ("rank", models.PositiveIntegerField()),
                ("name", models.CharField(blank=True, max_length=64)),
                (
                    "competition",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="placings",
                        to="competitions.competition",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="placings",
                        to="stats.player",
                    ),
                ),
            ],
            options={
                "ordering": ("rank",),
            },
        ),
        migrations.CreateModel(
            name="ServerWindow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("server", models.CharField(max_length=200)),
                ("excluded", models.BooleanField(default=False)),
                ("opened_at", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
                ("given_up", models.BooleanField(default=False)),
                (
                    "competition",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="windows",
                        to="competitions.competition",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="competition",
            index=models.Index(fields=["state"], name="competitions_by_state"),
        ),
        migrations.AddConstraint(
            model_name="placing",
            constraint=models.UniqueConstraint(fields=("competition", "rank"), name="one_placing"),
        ),
        migrations.AddConstraint(
            model_name="serverwindow",
            constraint=models.UniqueConstraint(fields=("competition", "server"), name="one_window"),
        ),
    ]
