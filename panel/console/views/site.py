"""The site's name, text, logo, colours and time zone."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from panel.accounts.access import Power, acting_user, needs
from panel.console.refusals import cleaned, refusal_on, reported
from stats.core import time_zone
from stats.models import SiteSettings
from stats.web import colours, heads, logos
from stats.web.site import (
    LONGEST_NAME,
    LONGEST_TEXT,
    change_logo,
    change_site,
    changes_to,
    faults_in,
    site_settings,
)

_REGIONS = (
    "Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe",
    "Indian", "Pacific",
)  # fmt: skip


def _zones() -> list[tuple[str, str]]:
    """Only places. Other names, such as EST and Etc/GMT+5, do not mean what they seem to."""
    places = sorted(name for name in time_zone.names() if name.partition("/")[0] in _REGIONS)
    usual = "", f"As the hub was set up ({settings.ENVIRONMENT_TIME_ZONE})"
    return [usual, *((name, name.replace("_", " ")) for name in ("UTC", *places))]


class SiteForm(forms.Form):
    name = forms.CharField(
        max_length=LONGEST_NAME, help_text="At the top of every page, and in shared links."
    )
    text = forms.CharField(
        label="Text on the home page",
        required=False,
        widget=forms.Textarea({"rows": 4, "maxlength": LONGEST_TEXT}),
        help_text="A few lines of plain text. A web address in it becomes a link.",
    )
    server_address = forms.CharField(
        label="Server address",
        required=False,
        max_length=100,
        widget=forms.TextInput({"placeholder": "play.example.com", "autocapitalize": "off"}),
        help_text="What players type into Minecraft. The home page offers it for copying.",
    )
    avatar_address = forms.CharField(
        label="Avatar address, for players' heads",
        required=False,
        max_length=300,
        widget=forms.TextInput({"placeholder": heads.EXAMPLE, "inputmode": "url"}),
        help_text=(
            "The address of a head's picture at an avatar service, with {uuid} or {name} in place"
            " of the player. Visitors' browsers then contact that service. Without it, players"
            " are shown by their initials, and pages load nothing from other hosts."
        ),
    )
    time_zone = forms.ChoiceField(
        choices=_zones,
        required=False,
        help_text=(
            "Choose your game servers' zone. Days, weeks and months on the leaderboards begin in"
            " it, cron facts reset in it, and times are shown and typed in it. After a change,"
            " those boards are ranked again by themselves, so today's may show other solves."
            " Competitions and scheduled publishes keep their moments."
        ),
    )
    accent_light = forms.CharField(
        label="Colour on light pages",
        widget=forms.ColorInput,
        help_text="For links and buttons. It must be dark enough to read.",
    )
    accent_dark = forms.CharField(
        label="Colour on dark pages",
        widget=forms.ColorInput,
        help_text="It must be light enough to read.",
    )

    def __init__(self, data: QueryDict | None, site: SiteSettings) -> None:
        stored = {field: getattr(site, field) for field in self.base_fields}
        # A colour picker cannot be blank, so it starts from the default.
        shown = {field: stored[field] or theme.accent for field, theme in colours.THEMES.items()}
        super().__init__(data, initial=stored | shown)
        self.site = site

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        for field, theme in colours.THEMES.items():
            if values.get(field) == theme.accent or "default_colours" in self.data:
                values[field] = ""
            elif "readable_colours" in self.data and colours.is_colour(values.get(field, "")):
                values[field] = colours.nearest_readable(values[field], theme)
        for field, fault in faults_in(changes_to(self.site, values)).items():
            self.add_error(field, fault)
        return values


class LogoForm(forms.Form):
    logo = forms.FileField(
        widget=forms.FileInput({"accept": ",".join(f"image/{f.lower()}" for f in logos.FORMATS)}),
        help_text=(
            f"A PNG, JPEG, WebP or GIF of up to {logos.MOST_MEGABYTES} MB, which is scaled to fit."
            " It is shown on the home page and in shared links."
        ),
    )


@require_http_methods(["GET", "HEAD", "POST"])
@needs(Power.ADMINISTER)
def site(request: HttpRequest) -> HttpResponse:
    current = site_settings()
    form = SiteForm(request.POST if request.method == "POST" else None, current)
    if form.is_valid():
        with refusal_on(form):
            change_site(**form.cleaned_data, actor=acting_user(request))
            messages.success(request, "The site is changed.")
            if form.cleaned_data["time_zone"] != current.time_zone:
                now = timezone.localtime()
                messages.success(request, f"In {now.tzinfo} it is now {now:%H:%M}.")
            return redirect("console:site")
    unreadable = faults_in({field: getattr(current, field) for field in colours.THEMES})
    context = {
        "form": form,
        "logo_form": LogoForm(),
        "unreadable": unreadable.values(),
        "offers_shades": unreadable or form.errors.keys() & colours.THEMES,
    }
    return render(request, "console/site.html", context)


@require_POST
@needs(Power.ADMINISTER)
def upload_logo(request: HttpRequest) -> HttpResponse:
    with reported(request, "The logo is changed."):
        file = cleaned(LogoForm(request.POST, request.FILES))["logo"]
        change_logo(file, actor=acting_user(request))
    return redirect("console:site")


@require_POST
@needs(Power.ADMINISTER)
def remove_logo(request: HttpRequest) -> HttpResponse:
    with reported(request, "The logo is removed."):
        change_logo(None, actor=acting_user(request))
    return redirect("console:site")
