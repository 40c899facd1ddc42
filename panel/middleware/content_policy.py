"""The content security policy, with the host of players' heads."""

from csp.middleware import CSPMiddleware, PolicyParts
from django.http import HttpRequest, HttpResponseBase

from stats.web import heads


class AllowHeads(CSPMiddleware):
    """It uses the settings that the page was rendered with, so it never reads the database."""

    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        site = getattr(request, "site_settings", None)
        if site and not report_only and (origin := heads.origin_of(site.avatar_address)):
            parts.update = {**(parts.update or {}), "img-src": [origin]}
        return parts
