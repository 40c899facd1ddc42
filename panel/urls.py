from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from panel import views
from panel.operations.metrics import Metrics

handler500 = "panel.operations.outages.server_error"

urlpatterns = [
    path("healthz", views.health, name="health"),
    path("metrics", Metrics.as_view()),
    path("accounts/", include("panel.accounts.urls")),
    path("editor/", views.editor, name="editor"),
    path("editor/<path:route>", views.editor),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/", include("panel.api.urls")),
    path("console/servers/", include("panel.console.linking.urls")),
    path("console/", include("panel.console.urls")),
    path("", include("puzzles.words.urls")),
    path("", include("stats.web.competitions.urls")),
    path("", include("stats.web.urls")),
]
