from django.urls import path

from panel.linking import views

app_name = "linking"
urlpatterns = [
    path("", views.status, name="status"),
    path("settle/", views.settle, name="settle"),
    path("write/", views.write, name="write"),
    path("reload/", views.reload, name="reload"),
    path("reloaded/", views.reloaded, name="reloaded"),
    path("reloads/", views.reloads, name="reloads"),
]
