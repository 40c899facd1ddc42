SPECTACULAR_SETTINGS = {
    "TITLE": "Puzzlehub",
    "DESCRIPTION": "The draft, its releases and the leaderboards.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_PATCH": False,
    # Enums stay inline, since fields of one name have different choices.
    "POSTPROCESSING_HOOKS": [],
}
