from django.urls import path

from puzzles.rules.words.play import PACK_PATH
from puzzles.words import api, views

urlpatterns = [
    path("words/", views.calculate, name="word_calculator"),
    path(PACK_PATH, views.pack, name="word_pack"),
    path("api/v1/words/score/", api.WordScore.as_view(), name="word_score"),
]
