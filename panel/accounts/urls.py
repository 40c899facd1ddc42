from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from panel.accounts import views

sign_in = LoginView.as_view(template_name="accounts/login.html", form_class=views.SignInForm)

urlpatterns = [
    path("login/", sign_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("invitations/<token>/", views.invitation, name="invitation"),
    path("recovery/<token>/", views.recovery, name="recovery"),
]
