from django.apps import AppConfig


class ContentConfig(AppConfig):
    name = "puzzles.content"

    def ready(self) -> None:
        from puzzles.content import receivers  # noqa: F401, PLC0415 - they need the models loaded
