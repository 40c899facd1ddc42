from django.apps import AppConfig


class PlayConfig(AppConfig):
    name = "puzzles.play"

    def ready(self) -> None:
        from puzzles.play import merges, personal_data, receivers  # noqa: F401, PLC0415 - listeners
