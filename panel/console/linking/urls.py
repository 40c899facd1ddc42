from django.urls import include, path

from panel.console.linking import setup, views

app_name = "linking"
_of_a_link = [
    path("", views.status, name="status"),
    path("settle/", views.settle, name="settle"),
    path("write/", views.write, name="write"),
    path("reload/", views.reload, name="reload"),
    path("reloaded/", views.reloaded, name="reloaded"),
    path("reloads/", views.reloads, name="reloads"),
    path("retry/", views.retry, name="retry"),
    path("dismiss/", views.dismiss, name="dismiss"),
    path("commands/<int:command>/cancel/", views.cancel, name="cancel"),
    path("connection/", setup.connect, name="connection"),
    path("disconnect/", setup.disconnect, name="disconnect"),
]
urlpatterns = [
    path("new/paper/", setup.connect, name="add"),
    path("<int:pk>/link/", include(_of_a_link)),
]
