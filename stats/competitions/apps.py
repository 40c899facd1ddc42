from django.apps import AppConfig


class CompetitionsConfig(AppConfig):
    name = "stats.competitions"

    def ready(self) -> None:
        from stats.competitions import receivers  # noqa: F401, PLC0415 - they need the models
