from django.urls import path

from panel.api.world import blocks, drawn, servers

urlpatterns = [
    path("blocks/", blocks.BlocksView.as_view()),
    path("volume/", blocks.VolumeView.as_view()),
    path("servers/", servers.WorldsView.as_view()),
    path("refresh/", servers.RefreshView.as_view()),
    path("schematics/", drawn.SchematicsView.as_view()),
    path("schematics/<int:pk>/", drawn.SchematicView.as_view()),
    path("paint/", drawn.PaintView.as_view()),
]
