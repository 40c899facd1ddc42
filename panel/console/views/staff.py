from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from panel.accounts import invitations
from panel.accounts.access import Power, acting_user, needs, powers_of
from panel.accounts.limits import Limits, parts_of
from panel.accounts.links import absolute
from panel.accounts.models import ApiToken, Invitation, Role, User
from panel.accounts.passwords import issue_recovery_link
from panel.accounts.staff import change_role, deactivate_account, limit_editor, reactivate_account
from panel.console.refusals import cleaned, reported
from panel.console.secret_pages import makes_secret, show_secret
from puzzles.content.models import Page


class LimitsForm(forms.Form):
    chapters = forms.CharField(
        label="Only these chapters",
        max_length=4000,
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One on each line. Leave it empty for all chapters.",
    )
    texts_only = forms.BooleanField(label="Only texts", required=False, label_suffix="")

    def clean_chapters(self) -> list[str]:
        lines = [line for line in self.cleaned_data["chapters"].splitlines() if line.strip()]
        chapters = [".".join(parts_of(line)) for line in lines]
        if not all(chapters):
            raise forms.ValidationError("A chapter needs a name, such as castle.vault.")
        return list(dict.fromkeys(chapters))


class InvitationForm(LimitsForm):
    note = forms.CharField(
        label="For whom", max_length=100, required=False, help_text="A reminder for this page."
    )
    role = forms.ChoiceField(choices=Role.choices, initial=Role.EDITOR)

    field_order = ("note", "role")

    def clean(self) -> None:
        values = self.cleaned_data
        if values.get("role") != Role.EDITOR and (values.get("chapters") or values["texts_only"]):
            self.add_error("role", "Only an editor can be held to chapters or to texts.")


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
def set_limits(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    with reported(request):
        limit_editor(user, **cleaned(LimitsForm(request.POST)), actor=acting_user(request))
        done = f"{user} may now edit {user.limits or 'the whole draft'}."
        if empty := [name for name in user.chapters if not _has_pages(name)]:
            done += f" No page is in {' or '.join(empty)} yet."
        messages.success(request, done)
    return redirect("console:staff")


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


def _chapters() -> list[str]:
    return sorted(set(Page.objects.live().exclude(chapter="").values_list("chapter", flat=True)))


def _has_pages(chapter: str) -> bool:
    return any(map(Limits((chapter,)).covers, _chapters()))


def _limits_form(user: User) -> LimitsForm:
    initial = {"chapters": "\n".join(user.chapters), "texts_only": user.texts_only}
    return LimitsForm(initial=initial, auto_id=f"%s_{user.pk}")


def _page(request: HttpRequest, form: InvitationForm) -> HttpResponse:
    invited = Invitation.objects.filter(expires_at__gt=timezone.now()).exclude(invited_by="")
    accounts = User.objects.order_by("-is_active", "username")
    context = {
        "accounts": [(account, _limits_form(account)) for account in accounts],
        "chapters": _chapters(),
        "invitations": invited.order_by("pk"),
        "tokens": ApiToken.objects.exclude(user=acting_user(request)).select_related("user"),
        "roles": Role.choices,
        "form": form,
    }
    return render(request, "console/staff.html", context)
