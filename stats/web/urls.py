from django.urls import path

from stats.web import api, views

urlpatterns = [
    path("", views.home, name="home"),
    path("standings/", views.standings, name="standings"),
    path("standings/embed/", views.embed, name="embed"),
    path("standings/csv/", views.spreadsheet, name="leaderboard_csv"),
    path("standings/areas/", views.overall_in_areas, name="area_standings"),
    path("players/", views.search, name="search"),
    path("players/<uuid:player>/", views.profile, name="profile"),
    path("players/<str:name>/", views.profile_by_name),
    path("puzzles/", views.puzzles, name="puzzles"),
    path("puzzles/<path:entry>/", views.leaderboard, name="leaderboard"),
    path("embed/<path:entry>/", views.embed, name="embed"),
    path("csv/<path:entry>/", views.spreadsheet, name="leaderboard_csv"),
    path("logo.png", views.logo, name="logo"),
    path("theme.css", views.theme, name="theme"),
    path("api/v1/standings/", api.OverallRows.as_view(), name="leaderboard_rows"),
    path("api/v1/standings/players/<uuid:player>/", api.OverallPlayerRow.as_view()),
    path("api/v1/leaderboards/<path:entry>/players/<uuid:player>/", api.PlayerRow.as_view()),
    path("api/v1/leaderboards/<path:entry>/", api.Rows.as_view(), name="leaderboard_rows"),
]
