from typing import Any

from django.template.defaultfilters import pluralize

from panel.management.hub_command import HubCommand
from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.validation.findings import errors_in, validate
from stats.core.errors import RefusedError


class Command(HubCommand):
    help = "Lists the draft's problems, and exits with 1 if any would block a publish."

    def handle(self, **options: Any) -> None:
        findings = validate(Snapshot.of_draft())
        errors = errors_in(findings)
        for finding in findings[len(errors) :]:
            self.stdout.write(str(finding))
        if errors:
            verdict = f"The draft has {len(errors)} error{pluralize(len(errors))}."
            raise RefusedError("\n".join([*map(str, errors), verdict]))
        self.stdout.write("The draft can be published.")
