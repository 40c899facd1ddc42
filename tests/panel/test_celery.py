from time import sleep

from panel.celery import BeatScheduler, app


def test_beat_sends_each_task_and_no_other():
    app.loader.import_default_modules()
    ours = {name for name in app.tasks if not name.startswith("celery.")}
    assert {each["task"] for each in app.conf.beat_schedule.values()} == ours


def test_beat_sleeps_until_a_task_is_due_and_does_not_spin(monkeypatch):
    scheduler, sent = BeatScheduler(app, lazy=True), []
    scheduler.add(name="often", task="often", schedule=0.02)
    monkeypatch.setattr(scheduler, "apply_entry", lambda *_, **__: sent.append(True))
    pauses = []
    while len(sent) < 3:
        pauses.append(scheduler.tick())
        sleep(max(0, pauses[-1]))
    # Celery's own takes a hundred steps for each.
    assert len(pauses) < 15
