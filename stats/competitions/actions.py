"""Staff's changes to competitions. Call each outside ``writing()``."""

from collections.abc import Collection
from dataclasses import asdict, replace
from functools import partial
from typing import Any
from uuid import UUID

from django.utils import timezone

from stats.actions.moderation import player_subject
from stats.competitions import closing, entrants, fairness, life_cycle, servers, signals, windows
from stats.competitions.counting import Rules
from stats.competitions.models import Competition, Entry
from stats.competitions.terms import Terms, TermsError, check, fixed_fields
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.slices import write_in_slices
from stats.core.transactions import writing
from stats.ingest.projector import writing_counted
from stats.models import Player, TotalsSource

_State = Competition.State
#: A recount of more players than this is left to Celery, so that staff do not wait for it.
_BRIEF = 1000
_PLAIN = "slug", "title", "description", "starts_at", "ends_at", "ranking", "repeat", "payment"
_DATES = frozenset({"starts_at", "ends_at", "repeat"})
_BEARING_ON_FAIRNESS = {"entries", "ranking", "repeat", "excluded_players", "excluded_servers"}


def create_competition(terms: Terms, *, actor: Actor) -> Competition:
    """One whose start has passed opens at once, with what has been played since."""
    check(terms)
    entries = _fair_entries(terms)
    with writing_counted():
        competition = Competition(stored_entries=entries)
        _store(competition, terms, set(Terms.__dataclass_fields__), actor)
        audit(actor, "create competition", str(competition), after=_for_audit(terms))
        life_cycle.open_if_due(competition)
    return _recounted(competition)


def change_competition(slug: str, terms: Terms, *, actor: Actor) -> Competition:
    """Refuses a change to any of its ``fixed_fields``. Later rounds take the new terms."""
    competition, entries = _competition(slug), None
    changed = _changes(competition, terms)
    if competition.has_begun and "repeat" in changed:
        _check_repeat(terms)
    elif not competition.has_begun and changed & _BEARING_ON_FAIRNESS:
        entries = _fair_entries(terms)
    with writing_counted():
        competition = _competition(slug)
        before, changed = Terms.of(competition), _changes(competition, terms)
        if not changed:
            return competition
        competition.stored_entries = entries or competition.stored_entries
        _store(competition, terms, changed, actor)
        states = {"before": _for_audit(before), "after": _for_audit(terms)}
        audit(actor, "change competition", str(competition), **states)
        life_cycle.open_if_due(competition)
    return _recounted(competition)


def disqualify_player(slug: str, player: UUID, *, actor: Actor) -> None:
    """Leave a player out of this competition and its later rounds. Their play is untouched."""
    with writing_counted():
        competition = _competition(slug)
        _check_live(competition)
        # By the time of a review, the next round has been made.
        rounds = Competition.objects.live().filter(series=competition.series)
        for each in rounds.filter(round__gte=competition.round):
            left_out = each.excluded_players.values_list("pk", flat=True)
            _exclude_players(each, {*left_out, player}, actor)


def cancel_competition(slug: str, *, actor: Actor) -> None:
    """It gets no result, pays no prizes and, unless it has ended already, has no further round."""
    with writing():
        competition = _competition(slug)
        _check_live(competition)
        life_cycle.set_state(competition, _State.CANCELLED)
        audit(actor, "cancel competition", str(competition))
        signals.competition_cancelled.send(Competition, competition=competition)


def delete_competition(slug: str, *, actor: Actor) -> None:
    """Delete one that has not begun, or that is over, with its result and trophies."""
    with writing():
        competition = _competition(slug)
        if competition.state == _State.SCHEDULED and competition.has_begun:
            raise RefusedError(f"{competition} has begun. Cancel it first.")
        if competition.state not in (_State.SCHEDULED, _State.FINAL, _State.CANCELLED):
            raise RefusedError(f"{competition} is under way. Cancel it first.")
        signals.competition_deleting.send(Competition, competition=competition)
        # Cut short, it is a cancelled competition, and can be deleted again.
        life_cycle.set_state(competition, _State.CANCELLED)
    life_cycle.drop_entrants(competition)
    placings = competition.placings.all()
    ranks = list(placings.values_list("rank", flat=True))
    write_in_slices(ranks, lambda some: placings.filter(rank__in=some).delete(), least=100)
    with writing():
        audit(actor, "delete competition", str(competition), before={"slug": slug})
        competition.delete()


def stop_waiting(slug: str, server: str, *, actor: Actor) -> None:
    """Close a competition without the figures that a server has not yet given."""
    with writing():
        competition = _competition(slug)
        if server not in {each.server for each in closing.waiting_for(competition)}:
            raise RefusedError(f"{competition} is not waiting for {server}.")
        closed = {"closed_at": timezone.now(), "given_up": True}
        competition.windows.update_or_create(server=server, defaults=closed)
        audit(actor, "stop waiting", f"{server} in {competition}")
    life_cycle.advance(competition)


def confirm_result(slug: str, *, actor: Actor) -> Competition:
    """Freeze the standings as they are, with any flagged runs that staff have left in them."""
    with writing_counted():
        competition = _competition(slug)
        _check_live(competition)
        if awaited := closing.waiting_for(competition):
            names = ", ".join(each.server for each in awaited)
            raise RefusedError(f"{competition} is still waiting for the last figures of {names}.")
        if competition.state != _State.REVIEW:
            raise RefusedError(f"{competition} has not closed yet.")
        if not life_cycle.is_counted(competition):
            raise RefusedError("The standings are being counted again. Try again in a minute.")
        life_cycle.begin_freezing(competition, actor)
    life_cycle.finish_freezing(competition)
    return competition


def _competition(slug: str) -> Competition:
    if competition := Competition.objects.filter(slug=slug).first():
        return competition
    raise RefusedError(f"There is no competition {slug}.")


def _check_live(competition: Competition) -> None:
    if competition.frozen_at:
        raise RefusedError(f"The result of {competition} is frozen already.")
    if competition.state == _State.CANCELLED:
        raise RefusedError(f"{competition} has been cancelled.")


def _changes(competition: Competition, terms: Terms) -> set[str]:
    """The fields that differ, once they have passed the checks."""
    new = replace(
        terms,
        entries=list(terms.entries),
        prizes=list(terms.prizes),
        excluded_players=sorted(set(terms.excluded_players)),
        excluded_servers=sorted(set(terms.excluded_servers)),
    )
    old, fixed = Terms.of(competition), fixed_fields(competition)
    changed = {name for name, value in vars(new).items() if value != getattr(old, name)}
    if refused := sorted(changed & fixed):
        name = {"starts_at": "start", "ends_at": "end", "slug": "address"}.get(refused[0])
        what = name or refused[0].replace("_", " ")
        raise TermsError(
            refused[0], f"{competition} {_stage(competition)}, so its {what} cannot change."
        )
    # A later round's dates follow from the first's, and may not pass as a choice of their own.
    check(terms, passed=fixed if changed & _DATES else fixed | _DATES)
    return changed


def _stage(competition: Competition) -> str:
    if competition.has_ended or competition.state == _State.CANCELLED:
        return "is over"
    return "has begun" if competition.has_begun else "follows an earlier round"


def _check_repeat(terms: Terms) -> None:
    """Once it has begun, its own play has set times, so only what repeating adds is refused."""
    advise = partial(
        fairness.advise, terms.entries, terms.ranking, excluded_servers=terms.excluded_servers
    )
    once = advise().refusals
    if added := [each for each in advise(repeat=terms.repeat).refusals if each not in once]:
        raise TermsError("repeat", " ".join(added))


def _fair_entries(terms: Terms) -> list[Entry]:
    """It reads the draft, so it comes before the write lock."""
    known = servers.choices()
    advice = fairness.advise(
        terms.entries,
        terms.ranking,
        repeat=terms.repeat,
        excluded_players=terms.excluded_players,
        excluded_servers=terms.excluded_servers,
    )
    if advice.refusals:
        raise TermsError("entries", " ".join(advice.refusals))
    return [Entry(*known[entry][:3]) for entry in terms.entries]


def _store(competition: Competition, terms: Terms, changed: set[str], actor: Actor) -> None:
    if "slug" in changed:
        others = Competition.objects.exclude(pk=competition.pk)
        if (others.filter(slug=terms.slug) | others.filter(series=terms.slug)).exists():
            raise TermsError("slug", f"Another competition has the address {terms.slug}.")
        competition.series = terms.slug
    for name in _PLAIN:
        setattr(competition, name, getattr(terms, name))
    competition.stored_prizes = list(terms.prizes)
    if changed & _DATES:
        competition.pattern_starts_at, competition.pattern_ends_at = terms.starts_at, terms.ends_at
    if changed & {"starts_at", "excluded_servers"} and competition.has_begun:
        competition.recounts_due += 1
    competition.save()
    if "starts_at" in changed:
        windows.prepare(competition)
    if changed & {"starts_at", "excluded_servers"}:
        _exclude_servers(competition, terms.excluded_servers)
    if "excluded_players" in changed:
        _exclude_players(competition, terms.excluded_players, actor)
    signals.competition_saved.send(Competition, competition=competition)


def _exclude_servers(competition: Competition, names: Collection[str]) -> None:
    known = {each.name for each in servers.game_servers()}
    known.update(TotalsSource.objects.values_list("source", flat=True))
    known.update(competition.windows.values_list("server", flat=True))
    if unknown := sorted(set(names) - known):
        raise TermsError("excluded_servers", f"No game server is named {unknown[0]!r}.")
    competition.windows.update(excluded=False)
    for name in names:
        competition.windows.update_or_create(server=name, defaults={"excluded": True})


def _exclude_players(competition: Competition, players: Collection[UUID], actor: Actor) -> None:
    """Each has an audit record of their own, which is how an erasure finds it."""
    wanted, before = Player.objects.in_bulk(players), competition.excluded_players.in_bulk()
    if unknown := sorted(set(players) - wanted.keys()):
        raise TermsError("excluded_players", f"No player has the UUID {unknown[0]}.")
    competition.excluded_players.set(wanted)
    changed = wanted.keys() ^ before.keys()
    for uuid in sorted(changed):
        subject = f"{player_subject((wanted | before)[uuid])} in {competition}"
        audit(actor, "exclude player" if uuid in wanted else "admit player", subject)
    entrants.restate(Rules(competition), changed)


def _recounted(competition: Competition) -> Competition:
    entrants.recount(competition, most=_BRIEF)
    competition.refresh_from_db()
    return competition


def _for_audit(terms: Terms) -> dict[str, Any]:
    dates = {"starts_at": terms.starts_at.isoformat(), "ends_at": terms.ends_at.isoformat()}
    fields = asdict(terms) | dates | {"prizes": [prize._asdict() for prize in terms.prizes]}
    del fields["excluded_players"]
    return fields
