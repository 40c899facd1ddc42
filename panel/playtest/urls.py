from django.urls import path

from panel.api import captures
from panel.playtest import board

urlpatterns = [
    path("board/walls/", board.WallsView.as_view()),
    path("board/beams/", board.BeamsView.as_view()),
    path("captures/", captures.CapturesView.as_view()),
    path("captures/players/", captures.CapturersView.as_view()),
    path("captures/<int:pk>/", captures.CaptureView.as_view()),
]
