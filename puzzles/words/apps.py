from django.apps import AppConfig


class WordsConfig(AppConfig):
    name = "puzzles.words"

    def ready(self) -> None:
        from puzzles.words import receivers  # noqa: F401, PLC0415 - they need the models loaded
