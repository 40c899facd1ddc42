from tests.support.draft import draft
from tests.support.entries import levers, lock


def test_an_error_names_its_entry_and_field_and_blocks_the_publish(idle_hub):
    draft(levers(amount=2), lock(code=[2, 9, 3], name="inner_lock"))
    error = "error: inner_lock (lock), code[1]: There is no digit 9: they run from 0 to 3."
    validated = idle_hub.run("validate", status=1)
    assert error in validated.stderr
    assert "warning: door (door), amount: " in validated.stdout
    assert error in idle_hub.run("publish", status=1).stderr
    draft(lock())
    assert idle_hub.run("publish").stdout.endswith("Published release 1.\n")
    assert idle_hub.run("publish").stdout.endswith("Nothing changed: release 1 is live.\n")
