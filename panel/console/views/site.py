"""The site's name and colours."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from panel.accounts.access import Power, acting_user, needs
from panel.console.refusals import refusal_on
from stats.web.site import change_site, site_settings

# A colour picker cannot be blank, so it starts from the accent in tokens.css.
_LIGHT, _DARK = "#1f5fd1", "#6ea8ff"


class SiteForm(forms.Form):
    name = forms.CharField(
        max_length=60, help_text="At the top of every page, and in shared links."
    )
    accent_light = forms.CharField(
        label="Colour on light pages",
        widget=forms.ColorInput,
        help_text="For links and buttons. A dark one reads best.",
    )
    accent_dark = forms.CharField(
        label="Colour on dark pages", widget=forms.ColorInput, help_text="A light one reads best."
    )


@require_http_methods(["GET", "HEAD", "POST"])
@needs(Power.ADMINISTER)
def site(request: HttpRequest) -> HttpResponse:
    current = site_settings()
    initial = {
        "name": current.name,
        "accent_light": current.accent_light or _LIGHT,
        "accent_dark": current.accent_dark or _DARK,
    }
    form = SiteForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        values = form.cleaned_data
        untouched = (values["accent_light"], values["accent_dark"]) == (_LIGHT, _DARK)
        if untouched or "default_colours" in request.POST:
            values = {"name": values["name"]}
        with refusal_on(form):
            change_site(**values, actor=acting_user(request))
            messages.success(request, "The site is changed.")
            return redirect("console:site")
    return render(request, "console/site.html", {"form": form, "coloured": current.accent_light})
