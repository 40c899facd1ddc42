from django.apps import AppConfig


class LinkConfig(AppConfig):
    name = "puzzles.link"

    def ready(self) -> None:
        from puzzles.link import receivers  # noqa: F401, PLC0415 - they need the models loaded
