"""Publishes that the hub makes at a set time, and undoes at another."""

import logging
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from django.db import InterfaceError, OperationalError
from django.db.models import Q
from django.utils import timezone
from django.utils.text import get_text_list

from puzzles.content.actions.drafts import DRAFT, StaleError
from puzzles.content.actions.plans import Plan, plan_change, plan_release
from puzzles.content.actions.publishing import InvalidDraftError, PreparedRelease, check_reviewed
from puzzles.content.models import Schedule
from puzzles.content.queries.following import fields_for, followable, next_round
from puzzles.content.queries.held_back import is_chosen, part_to_hold
from puzzles.content.queries.rebasing import ARTIFACT, needs_of, rebased
from puzzles.content.queries.releases import live_release_id
from puzzles.content.queries.selection import Selection
from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.queries.ties import Tie
from puzzles.content.validation.findings import errors_in
from stats.competitions.models import Competition
from stats.core.audit import SCHEDULE, Actor, actor_name, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.core.wakeups import wake

logger = logging.getLogger(__name__)

State = Schedule.State
_MOST_ERRORS = _MOST_NAMES = 5
_FURTHEST = timedelta(days=36_525)
_NO_STEPS: dict[str, Any] = {"before": None, "after": None}


def schedule_publish(
    *,
    actor: Actor,
    starts_at: datetime | None = None,
    ends_at: datetime | None = None,
    competition: Competition | None = None,
    note: str = "",
    digest: str | None = None,
    pages: Collection[int] | None = None,
    snippets: Collection[str] | None = None,
) -> Schedule:
    """Keep what ``publish_draft`` would publish now, to go live at ``starts_at``.

    With a ``competition`` in place of the times, it is live during that and its later rounds.
    It takes the place of any waiting schedule whose pages and snippets it has all of.
    """
    if bool(competition) == bool(starts_at) or (competition and ends_at):
        raise RefusedError("Give either a start or a competition to follow.")
    if competition:
        starts_at, ends_at = competition.starts_at, competition.ends_at
    assert starts_at  # noqa: S101 - one or the other was given
    if starts_at <= timezone.now() and not ends_at:
        raise RefusedError("That start has passed. Choose a later one, or publish now.")
    if ends_at and ends_at <= max(starts_at, timezone.now()):
        raise RefusedError("The end must be after the start, and still to come.")
    if (ends_at or starts_at) > timezone.now() + _FURTHEST:
        raise RefusedError("That is more than a hundred years away. Check the year.")
    plan = plan_release(Selection.of(pages, snippets))
    check_reviewed(plan, digest)
    if errors := errors_in(plan.findings()):
        raise InvalidDraftError(errors)
    selection = _changed_in(plan)
    schedule = Schedule(
        title=_title(selection, plan),
        note=note,
        author=actor_name(actor),
        selection=selection.to_json(),
        starts_at=max(starts_at, timezone.now()),
        ends_at=ends_at,
        before=plan.before.to_json(),
        after=plan.after.to_json(),
        held=part_to_hold(selection, plan.before, plan.after).to_json(),
    )
    with writing():
        if live_release_id() != plan.live or not plan.has_present_holds():
            raise StaleError(
                "Something else was published or scheduled meanwhile. Review it again."
            )
        if competition:
            if not (current := followable().filter(pk=competition.pk).first()):
                raise RefusedError(f"{competition} is over or cancelled.")
            _set(schedule, fields_for(current))
        _make_way(selection, actor)
        schedule.save()
        times = {"starts_at": starts_at.isoformat(), "ends_at": ends_at and ends_at.isoformat()}
        audit(actor, "schedule_publish", str(schedule), after=times | schedule.selection)
        wake(DRAFT)
    return schedule


def cancel_schedule(schedule: Schedule, *, actor: Actor) -> None:
    """What is live stays live, and what it held back is ordinary draft work again."""
    is_unfinished = schedule.state in (State.WAITING, State.LIVE)
    if not (is_unfinished or schedule.held):
        raise RefusedError(f"The schedule of {schedule} is over, so there is nothing to cancel.")
    state = State.CANCELLED if is_unfinished else schedule.state
    with writing():
        _change(schedule, state=state, held=None, problem="", **_NO_STEPS)
        audit(actor, "cancel_schedule", str(schedule))


def dismiss_missed(schedule: Schedule, *, actor: Actor) -> None:
    """End the console's notice of it. Its pages are still held back."""
    if schedule.state != State.MISSED:
        raise RefusedError(f"The schedule of {schedule} was not missed.")
    with writing():
        _change(schedule, problem="")
        audit(actor, "dismiss_missed_schedule", str(schedule))


def advance_schedule(schedule: Schedule, *, actor: Actor) -> None:
    """Make its next step now: ahead of its time, or after it has failed."""
    now = timezone.now()
    if schedule.state not in (State.WAITING, State.LIVE):
        raise RefusedError(f"The schedule of {schedule} is over.")
    if schedule.state == State.WAITING and schedule.ends_at and schedule.ends_at <= now:
        raise RefusedError(f"The end of {schedule} has passed. Schedule it again in the editor.")
    _step(schedule, actor)


def run_due_schedules(may_publish: Callable[[str], bool]) -> None:
    """``may_publish`` is asked about the author of each that is to go live."""
    now = timezone.now()
    sound = Schedule.objects.filter(problem="").brief()
    # Ends come first, since one event may make room for the next.
    for schedule in sound.filter(state=State.LIVE, ends_at__lte=now).order_by("ends_at"):
        if (later := next_round(schedule)) and later["starts_at"] <= now:
            with suppress(StaleError), writing():
                _change(schedule, **later)
        else:
            _try_step(schedule)
    is_due = Q(problem="", starts_at__lte=now) | Q(ends_at__lte=now)
    for schedule in Schedule.objects.filter(is_due, state=State.WAITING).brief():
        if schedule.ends_at and schedule.ends_at <= now:
            _miss(schedule)
        elif may_publish(schedule.author):
            _try_step(schedule)
        else:
            _fail(schedule, f"{schedule.author} scheduled it, and may no longer publish.")


def follow(competition: Competition) -> None:
    """Take a competition's new dates. Needs a ``writing()`` around it."""
    followers = Schedule.objects.filter(competition__series=competition.series)
    for each in followers.unfinished().brief():
        if each.round == competition.round:
            # A step that has failed is tried again at its new date.
            date = "starts_at" if each.state == State.WAITING else "ends_at"
            problem = each.problem if getattr(each, date) == getattr(competition, date) else ""
            _change(each, problem=problem, **fields_for(competition))
        elif each.competition_id == competition.pk:
            # It has come off early, and waits for a round that has no row yet.
            _change(each, **next_round(each) or _NO_STEPS | {"state": State.CANCELLED})


def stop_following(competition: Competition) -> None:
    """Its pages are still held back, and any that are live come off at the end as planned."""
    for each in Schedule.objects.filter(competition=competition, state=State.WAITING).brief():
        _change(each, state=State.CANCELLED, problem="", **_NO_STEPS)


def _changed_in(plan: Plan) -> Selection:
    changes = plan.differences()
    if not changes:
        raise RefusedError("That is live already, so there is nothing to schedule.")
    pages = frozenset(each.page_id for each in changes if each.page_id)
    snippets = frozenset(each.name for each in changes if each.subject == "snippet")
    return Selection(pages & plan.selection.pages if plan.selection else pages, snippets)


def _title(selection: Selection, plan: Plan) -> str:
    pages = {page.pk: page.name for page in (*plan.before.pages, *plan.after.pages)}
    names = sorted(pages[pk] for pk in selection.pages) + sorted(selection.snippets)
    if len(names) > _MOST_NAMES:
        names[_MOST_NAMES - 1 :] = [f"{len(names) - _MOST_NAMES + 1} more"]
    return get_text_list([*names], "and")


def _make_way(selection: Selection, actor: Actor) -> None:
    """A page follows one schedule at a time."""
    for other in Schedule.objects.unfinished().brief():
        theirs = Selection.from_json(other.selection)
        if not (theirs.pages & selection.pages or theirs.snippets & selection.snippets):
            continue
        if other.state == State.LIVE:
            raise RefusedError(
                f"{other} has a schedule already. {other.status} "
                "Publish your changes now, or end that schedule in the console first."
            )
        if not (theirs.pages <= selection.pages and theirs.snippets <= selection.snippets):
            raise RefusedError(
                f"{other} are scheduled together. Choose all of them to replace that schedule, "
                "or cancel it in the console first."
            )
        cancel_schedule(other, actor=actor)
    for other in Schedule.objects.holding().brief():
        if is_chosen(other, selection):
            pages = sorted({*other.held["pages"]} - selection.pages)
            keys = sorted({*other.held["snippets"]} - selection.snippets)
            left = other.held | {"pages": pages, "snippets": keys} if pages or keys else None
            _change(other, held=left, problem="")


def _try_step(schedule: Schedule) -> None:
    try:
        _step(schedule, SCHEDULE)
    except StaleError:
        # Another worker has made it, or else the next round will.
        return
    except InvalidDraftError as refusal:
        errors = [str(each).removeprefix("error: ") for each in refusal.errors[:_MOST_ERRORS]]
        _fail(schedule, "\n".join(["The release would have had errors:", *errors]))
    except RefusedError as refusal:
        _fail(schedule, str(refusal))
    except (InterfaceError, OperationalError):
        # An outage of the database passes, and the step is still due then.
        raise
    except Exception:
        logger.exception("The schedule of %s has failed.", schedule)
        _fail(schedule, "The hub could not make the release. The hub's log has the cause.")


def _step(schedule: Schedule, actor: Actor) -> None:
    """Publish its changes, and keep their reverse for the step after."""
    stored = Schedule.objects.filter(pk=schedule.pk, version=schedule.version)
    if not (sides := stored.values_list("before", "after").first()):
        raise _stale(schedule)
    before, after = map(Snapshot.from_json, sides)
    selection, opens = Selection.from_json(schedule.selection), schedule.state == State.WAITING
    wanted = _wanted_later(schedule)
    plan = plan_change(
        lambda live: rebased(before, after, live, selection.pages, wanted), selection
    )
    verb = "Scheduled" if opens else "End of the schedule"
    prepared = PreparedRelease(plan, f"{verb}: {schedule.note or schedule}")
    # If staff have made this change already, the next step must still undo it.
    was, now = (before, after) if plan.before == plan.after else (plan.before, plan.after)
    if opens:
        # A new page comes off whole, even if a restore has brought part of it in early.
        new = selection.pages - {page.pk for page in before.pages}
        was = replace(was, pages=[page for page in was.pages if page.pk not in new])
    moment = timezone.now()
    fields: dict[str, Any] = {"problem": "", "held": None} | _NO_STEPS
    reverse = {"before": now.to_json(), "after": was.to_json()}
    if opens:
        fields |= {"state": State.PUBLISHED, "starts_at": moment}
        if schedule.ends_at:
            fields |= {"state": State.LIVE} | reverse
    else:
        held = part_to_hold(selection, now, was).to_json()
        fields |= {"state": State.ENDED, "ends_at": moment, "held": held}
    with writing():
        if live_release_id() != plan.live:
            raise StaleError("Another release was published meanwhile. Try again.")
        if not opens and (later := next_round(schedule)):
            fields |= {"state": State.WAITING} | later | reverse
        _change(schedule, **fields)
        made = {"release": prepared.store(schedule.author if actor == SCHEDULE else actor).number}
        audit(actor, "start_schedule" if opens else "end_schedule", str(schedule), after=made)


def _wanted_later(schedule: Schedule) -> set[Tie]:
    """What waiting schedules rely on, and the artifact with a linked server's last figures."""
    wanted = {ARTIFACT} if schedule.state == State.LIVE else set()
    others = Schedule.objects.filter(state=State.WAITING).exclude(pk=schedule.pk)
    for selection, after in others.values_list("selection", "after"):
        wanted |= needs_of(p for p in Snapshot.from_json(after).pages if p.pk in selection["pages"])
    return wanted


def _miss(schedule: Schedule) -> None:
    """To publish it now, only to take it off again, would reload every server for nothing."""
    problem = schedule.problem or "The hub was not running between its start and its end."
    if later := next_round(schedule):
        _fail(schedule, problem, later | {"problem": ""})
    else:
        _fail(schedule, problem, {"state": State.MISSED} | _NO_STEPS)


def _fail(schedule: Schedule, problem: str, fields: dict[str, Any] | None = None) -> None:
    with suppress(StaleError), writing():
        _change(schedule, **{"problem": problem} | (fields or {}))
        audit(SCHEDULE, "fail_schedule", str(schedule), after={"problem": problem})


def _change(schedule: Schedule, **fields: Any) -> None:
    """Needs a ``writing()`` around it."""
    fields["version"] = schedule.version + 1
    if not Schedule.objects.filter(pk=schedule.pk, version=schedule.version).update(**fields):
        raise _stale(schedule)
    _set(schedule, fields)
    wake(DRAFT)


def _set(schedule: Schedule, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        setattr(schedule, name, value)


def _stale(schedule: Schedule) -> StaleError:
    return StaleError(f"The schedule of {schedule} has just changed, so nothing was done.")
