from panel.celery import app


def test_beat_sends_each_task_and_no_other():
    app.loader.import_default_modules()
    ours = {name for name in app.tasks if not name.startswith("celery.")}
    assert {each["task"] for each in app.conf.beat_schedule.values()} == ours
