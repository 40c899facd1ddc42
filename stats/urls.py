from django.urls import path

from stats import api, views

urlpatterns = [
    path("", views.home, name="home"),
    path("puzzles/<path:entry>/", views.leaderboard, name="leaderboard"),
    path("api/v1/leaderboards/<path:entry>/players/<uuid:player>/", api.PlayerRow.as_view()),
    path("api/v1/leaderboards/<path:entry>/", api.Rows.as_view()),
]
