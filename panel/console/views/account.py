"""A user's own password and API tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs, powers_of
from panel.accounts.api_tokens import create_api_token, revoke_api_token
from panel.accounts.models import ApiToken
from panel.accounts.passwords import change_password
from panel.console.refusals import reported
from panel.console.secret_pages import makes_secret, show_secret


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="What will use it, such as nightly export.")


@require_safe
@needs(Power.VIEW)
def account(request: HttpRequest) -> HttpResponse:
    return _page(request)


@require_POST
@sensitive_post_parameters()
@needs(Power.VIEW)
def set_password(request: HttpRequest) -> HttpResponse:
    user = acting_user(request)
    form = PasswordChangeForm(user, request.POST)
    if not form.is_valid():
        return _page(request, password_form=form)
    change_password(form.cleaned_data["new_password1"], actor=user)
    update_session_auth_hash(request, user)
    messages.success(request, "Your password is changed, and your other browsers are signed out.")
    return redirect("console:account")


@require_POST
@needs(Power.VIEW)
@makes_secret(back_to="console:account")
def create_token(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST)
    if not form.is_valid():
        return _page(request, token_form=form)
    name = form.cleaned_data["name"]
    token = create_api_token(name, actor=acting_user(request))
    return show_secret(request, "api_token", token, name=name)


@require_POST
@needs(Power.VIEW)
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    user = acting_user(request)
    tokens = (
        ApiToken.objects.all() if Power.ADMINISTER in powers_of(user) else user.api_tokens.all()
    )
    token = get_object_or_404(tokens, pk=pk)
    with reported(request, f"The token {token.name} no longer works."):
        revoke_api_token(token, actor=user)
    return redirect("console:account" if token.user == user else "console:staff")


def _page(request: HttpRequest, **bound: forms.BaseForm) -> HttpResponse:
    user = acting_user(request)
    password_form = PasswordChangeForm(user)
    # The page has more to it than this form, and must not scroll to it.
    del password_form.fields["old_password"].widget.attrs["autofocus"]
    blank = {"password_form": password_form, "token_form": TokenForm()}
    return render(
        request, "console/account.html", {"tokens": user.api_tokens.all(), **blank | bound}
    )
