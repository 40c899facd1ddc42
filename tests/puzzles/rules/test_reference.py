import pytest
from django.core.management import call_command

from puzzles.rules import catalog, reference
from tests.support.hub import ROOT


def test_the_page_is_up_to_date(tmp_path):
    call_command("write_reference", tmp_path / "reference.md")
    written, kept = (
        (each / "reference.md").read_bytes() for each in (tmp_path, ROOT / "docs/owners")
    )
    if written != kept:
        pytest.fail("docs/owners/reference.md is stale. Run: python manage.py write_reference")


def test_it_has_every_type_and_each_fields_default_and_help():
    page = reference.markdown()
    assert all(f"Type `{blueprint}`" in page for blueprint in catalog.ENTRY_TYPES)
    assert "| `levers[].orderIndex` | integer | `0` | Its turn, lowest first. |" in page


def test_a_file_that_cannot_be_written_is_named(tmp_path, capsys):
    with pytest.raises(SystemExit):
        call_command("write_reference", tmp_path / "missing" / "reference.md")
    assert "missing/reference.md: No such file" in capsys.readouterr().err
