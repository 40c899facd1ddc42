"""Schemathesis, from the API's own schema: no request is answered with a 500."""

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from drf_spectacular.generators import SchemaGenerator
from hypothesis import Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error

from tests.support.draft import publish
from tests.support.entries import levers
from tests.support.staff import session_key, signed_in

SCHEMA = schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True))
OPERATIONS = [result.ok() for result in SCHEMA.get_all_operations()]
CSRF = "a" * 32


@pytest.mark.once
def test_no_request_fails_the_server(transactional_db):
    publish(levers())
    cookies = {"puzzlehub_session": session_key(signed_in()), "csrftoken": CSRF}
    app, statuses = get_wsgi_application(), set()
    for operation in OPERATIONS:
        valid, invalid = (operation.as_strategy(mode) for mode in GenerationMode)

        @settings(max_examples=12, phases=[Phase.generate])
        @given(valid | invalid)
        def call(case):
            response = case.call(app=app, cookies=cookies, headers={"X-CSRFToken": CSRF})
            statuses.add(response.status_code)
            case.validate_response(response, checks=[not_a_server_error])

        call()
    assert {200, 400, 404} <= statuses
