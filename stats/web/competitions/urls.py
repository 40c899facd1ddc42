from django.urls import path

from stats.web.competitions import api, views

_STANDINGS = "api/v1/competitions/<slug:slug>/standings/"

urlpatterns = [
    path("competitions/", views.listing, name="competitions"),
    path("competitions/<slug:slug>/", views.competition, name="competition"),
    path("competitions/<slug:slug>/embed/", views.embed, name="competition_embed"),
    path("competitions/<slug:slug>/csv/", views.spreadsheet, name="competition_csv"),
    path(_STANDINGS, api.Standings.as_view(), name="competition_standings"),
    path(f"{_STANDINGS}players/<uuid:player>/", api.PlayerStanding.as_view()),
]
