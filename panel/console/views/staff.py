from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from panel.accounts import invitations
from panel.accounts.access import Power, acting_user, needs, powers_of
from panel.accounts.links import absolute
from panel.accounts.models import ApiToken, Invitation, Role, User
from panel.accounts.passwords import issue_recovery_link
from panel.accounts.staff import change_role, deactivate_account, reactivate_account
from panel.console.refusals import reported
from panel.console.secret_pages import makes_secret, show_secret


class InvitationForm(forms.Form):
    note = forms.CharField(
        label="For whom", max_length=100, required=False, help_text="A reminder for this page."
    )
    role = forms.ChoiceField(choices=Role.choices, initial=Role.EDITOR)


@require_safe
@needs(Power.ADMINISTER)
def staff(request: HttpRequest) -> HttpResponse:
    return _page(request, InvitationForm())


@require_POST
@needs(Power.ADMINISTER)
@makes_secret(back_to="console:staff")
def invite(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST)
    if not form.is_valid():
        return _page(request, form)
    token = invitations.invite(**form.cleaned_data, actor=acting_user(request))
    link = absolute(reverse("invitation", args=[token]), request)
    return show_secret(request, "invitation", link, **form.cleaned_data)


@require_POST
@needs(Power.ADMINISTER)
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "The invitation is withdrawn."):
        invitation = Invitation.objects.filter(pk=pk).first() or Invitation(pk=pk)
        invitations.withdraw_invitation(invitation, actor=acting_user(request))
    return redirect("console:staff")


@require_POST
@needs(Power.ADMINISTER)
def set_role(request: HttpRequest, pk: int) -> HttpResponse:
    user, role = get_object_or_404(User, pk=pk), request.POST.get("role", "")
    with reported(request, f"{user} now has the {role} role."):
        change_role(user, role, actor=acting_user(request))
    stepped_down = user == request.user and Power.ADMINISTER not in powers_of(user)
    return redirect("console:overview" if stepped_down else "console:staff")


@require_POST
@needs(Power.ADMINISTER)
def deactivate(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    with reported(request, f"{user} is signed out, and cannot sign in again."):
        deactivate_account(user, actor=acting_user(request))
    return redirect("console:staff")


@require_POST
@needs(Power.ADMINISTER)
def reactivate(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    with reported(request, f"{user} can sign in again."):
        reactivate_account(user, actor=acting_user(request))
    return redirect("console:staff")


@require_POST
@needs(Power.ADMINISTER)
@makes_secret(back_to="console:staff")
def recover(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    with reported(request):
        token = issue_recovery_link(user, actor=acting_user(request))
        link = absolute(reverse("recovery", args=[token]), request)
        return show_secret(request, "recovery", link, account=user)
    return redirect("console:staff")


def _page(request: HttpRequest, form: InvitationForm) -> HttpResponse:
    invited = Invitation.objects.filter(expires_at__gt=timezone.now()).exclude(invited_by="")
    context = {
        "accounts": User.objects.order_by("-is_active", "username"),
        "invitations": invited.order_by("pk"),
        "tokens": ApiToken.objects.exclude(user=acting_user(request)).select_related("user"),
        "roles": Role.choices,
        "form": form,
    }
    return render(request, "console/staff.html", context)
