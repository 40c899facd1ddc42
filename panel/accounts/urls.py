from django.contrib.auth.views import LogoutView
from django.urls import path

from panel.accounts import views

urlpatterns = [
    path("login/", views.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("invitations/<token>/", views.invitation, name="invitation"),
    path("recovery/<token>/", views.recovery, name="recovery"),
]
