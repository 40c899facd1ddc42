from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from panel.accounts.invitations import accept_invitation, open_invitation
from panel.accounts.models import User
from stats.audit import RefusedError


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username",)


@never_cache
@sensitive_post_parameters()
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    invited = open_invitation(token)
    if invited is None:
        return render(request, "accounts/invitation_gone.html", status=404)
    form = AccountForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            user = accept_invitation(token, form)
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            login(request, user, settings.AUTHENTICATION_BACKENDS[-1])
            return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "accounts/invitation.html", {"form": form, "invitation": invited})
