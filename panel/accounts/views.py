"""The pages of someone who is not signed in yet."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from panel.accounts.access import Power, limits_of, powers_of
from panel.accounts.invitations import accept_invitation, open_invitation
from panel.accounts.models import Role, User
from panel.accounts.passwords import recover_account, recovering_user
from panel.accounts.staff import account_named
from stats.core.errors import RefusedError


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        # Django leaves the length to the browser, and the throttle could not store a longer name.
        name: str = self.cleaned_data["username"]
        if len(name) > self.fields["username"].widget.attrs["maxlength"]:
            raise ValidationError("No account has so long a name.")
        account = account_named(name)
        return account.username if account else name


class SignIn(LoginView):
    template_name = "accounts/login.html"
    form_class = SignInForm

    def get_default_redirect_url(self) -> str:
        user = self.request.user
        can_edit = Power.EDIT in powers_of(user) or limits_of(user)
        return reverse("editor" if can_edit else "console:overview")


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username",)


@never_cache
@sensitive_post_parameters()
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    invited = open_invitation(token)
    if invited is None:
        return render(request, "accounts/link_gone.html", status=404)
    form = AccountForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return _welcome(request, accept_invitation(token, form))
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
    return render(request, "accounts/invitation.html", {"form": form, "invitation": invited})


@never_cache
@sensitive_post_parameters()
def recovery(request: HttpRequest, token: str) -> HttpResponse:
    user = recovering_user(token)
    if user is None:
        return render(request, "accounts/link_gone.html", status=404)
    form = SetPasswordForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            response = _welcome(request, recover_account(token, form.cleaned_data["new_password1"]))
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, "Your new password is set.")
            return response
    return render(request, "accounts/recovery.html", {"form": form, "account": user})


def _welcome(request: HttpRequest, user: User) -> HttpResponse:
    login(request, user, settings.AUTHENTICATION_BACKENDS[-1])
    builds = user.role in (Role.EDITOR, Role.PUBLISHER)
    return redirect("editor" if builds else "console:overview")
