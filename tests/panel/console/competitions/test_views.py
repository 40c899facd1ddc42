from datetime import UTC, datetime

import pytest

from panel.console.competitions.status import Status
from panel.tasks import publish_on_schedule
from puzzles.content.actions.publishing import publish_draft
from puzzles.content.actions.schedules import schedule_publish
from puzzles.link import claims
from stats.competitions import actions
from stats.competitions.models import Competition, Prize
from stats.competitions.terms import Terms
from tests.stats.competitions.steps import DAY, END, HOUR, MINUTE, SECOND, START, change, cup, hold
from tests.stats.plays import ALEX, NAMES, STAFF, STEVE, name, play
from tests.support import pages, paper
from tests.support.draft import publish
from tests.support.entries import levers, lock
from tests.support.linking import publish as publish_linked
from tests.support.staff import audited, signed_in, words

NEW, PAGE = "/console/competitions/new/", "/console/competitions/cup/"
CHANGE = f"{PAGE}change/"
WINGS = Prize(1, 1, "give %player_name% elytra", "Wings")


@pytest.fixture
def puzzles():
    publish(levers("vault"), lock("maze"))
    name(NAMES)


@pytest.fixture
def survival(folder):
    """A linked server, on whose door Steve and Alex have times."""
    linked = folder("survival")
    linked.connect().sync()
    publish_linked()
    linked.sync()
    return linked


def typed(*prizes, **fields):
    rows = {
        f"prizes-{number}-{field}": value
        for number, prize in enumerate(prizes)
        for field, value in zip(Prize._fields, prize, strict=True)
    }
    usual = {
        "title": "Cup",
        "entries": ["vault", "maze"],
        "starts_at": "2027-03-01T18:00",
        "ends_at": "2027-03-03T18:00",
        "repeat": "none",
        "ranking": "most_puzzles",
        "payment": "automatic",
        "prizes-TOTAL_FORMS": len(prizes),
        "prizes-INITIAL_FORMS": 0,
    }
    return usual | rows | fields


def as_shown(response):
    """What a browser would send if nothing on the form were touched."""
    form = response.context["form"]
    fields = [*form, *form.prizes.management_form, *(each for row in form.prizes for each in row)]
    sent = {
        f.html_name: f.value() for f in fields if not f.field.disabled and f.value() is not None
    }
    return sent | {"initial-excluded_players": sent.get("excluded_players", "")}


def test_times_are_read_in_the_time_zone_that_the_form_names(owner, puzzles, settings):
    settings.TIME_ZONE = "Europe/Paris"
    assert "time zone, Europe/Paris," in words(owner.get(NEW))
    assert "has changed to Europe/Paris" in words(owner.post(NEW, typed(zone="UTC")))
    skipped = owner.post(NEW, typed(ends_at="2027-03-28T02:30"))
    assert "The clocks change then" in skipped.context["form"].errors["ends_at"][0]
    owner.post(NEW, typed(zone="Europe/Paris"))
    assert cup().starts_at == START - HOUR


def test_the_form_makes_a_competition(owner, puzzles):
    prizes = (1, "", WINGS.command, "Wings"), (2, "", "", ""), (2, 3, "say %player_name%", "")
    answer = owner.post(NEW, typed(*prizes, title="Noël's Cup!", excluded_players="alex"))
    made = cup("noels-cup")
    assert answer.url == "/console/competitions/noels-cup/"
    assert (made.starts_at, made.ends_at) == (START, END)
    assert made.prizes == [WINGS, Prize(2, 3, "say %player_name%")]
    assert Terms.of(made).excluded_players == [ALEX]
    assert ("owner", "create competition", "Noël's Cup!") in audited()


@pytest.mark.parametrize(
    ("title", "slugs"),
    [
        ("Cup", ["cup", "cup-2"]),
        ("New", ["new-2", "new-3"]),
        ("謎", ["competition", "competition-2"]),
    ],
)
def test_an_address_that_is_made_from_the_title_is_free(owner, puzzles, title, slugs):
    for start in ("2027-03-01T18:00", "2027-03-02T18:00"):
        owner.post(NEW, typed(title=title, starts_at=start))
    assert sorted(Competition.objects.values_list("slug", flat=True)) == slugs


@pytest.mark.parametrize(
    ("fields", "field", "said"),
    [
        ({"ends_at": "2027-03-01T17:00"}, "ends_at", "must come after the start"),
        ({"starts_at": "soon"}, "starts_at", "Give a date and a time"),
        ({"starts_at": "0001-01-01T00:00"}, "starts_at", "Check the year"),
        ({"ends_at": "2027-03-20T18:00", "repeat": "week"}, "repeat", "one week at most"),
        ({"slug": "My Cup"}, "slug", "small letters"),
        ({"entries": []}, "entries", "Tick at least one"),
        ({"entries": ["gone"]}, "entries", "no longer in the draft"),
        ({"excluded_players": "Steve, Dave"}, "excluded_players", "No player found for “Dave”"),
    ],
)
def test_a_refusal_is_at_its_field_and_loses_nothing(owner, puzzles, fields, field, said):
    answer = owner.post(NEW, typed(WINGS, description="Two <days>", **fields))
    assert said in answer.context["form"].errors[field][0]
    assert said in words(answer)
    for kept in ("Two &lt;days&gt;", f'value="{WINGS.command}"', 'value="Wings"', 'value="Cup"'):
        assert kept in answer.text
    assert not Competition.objects.exists()


@pytest.mark.parametrize(
    ("prize", "said"),
    [
        ((1, "", "", "Wings"), "Give the command"),
        (("", "", "say hi", ""), "Give the rank"),
        ((3, 2, "say hi", ""), "better rank first"),
        ((0, 2, "say hi", ""), "greater than or equal to 1"),
        ((1, 1, "say hi\nop Steve", ""), "its command is one line"),
    ],
)
def test_a_bad_prize_is_explained(owner, puzzles, prize, said):
    assert said in words(owner.post(NEW, typed(prize)))
    assert not Competition.objects.exists()


def test_prizes_need_the_power_to_publish(puzzles, clock):
    editor = signed_in("editor")
    assert "prizes-0-command" not in editor.get(NEW).text
    assert "need the power to publish" in words(editor.post(NEW, typed(WINGS)))
    assert not Competition.objects.exists()
    assert editor.post(NEW, typed()).url == PAGE
    change(prizes=[WINGS])
    for button in ("change", "cancel", "delete", "confirm", "stop-waiting"):
        assert editor.post(f"{PAGE}{button}/", typed()).status_code == 403
    assert 'action="/console/' not in editor.get(PAGE).text


def test_the_form_says_what_totals_cannot_give_and_refuses_unfair_times(owner, survival):
    assert "survival is a linked server" in words(owner.get(NEW))
    chosen = {"entries": ["DoorLevers"], "ranking": "fastest_total"}
    advice = words(owner.post(f"{NEW}advice/", chosen))
    assert "This cannot be ranked fairly" in advice
    assert "reads totals from survival" in advice
    answer = owner.post(NEW, typed(**chosen))
    assert words(answer).count("already have a time on") == 1
    assert answer.context["form"].errors.keys() == {"entries"}


@pytest.mark.parametrize("moment", [START - HOUR, START + HOUR, END + HOUR])
def test_saving_an_untouched_form_changes_nothing(owner, puzzles, clock, moment):
    hold(
        entries=["vault", "maze"],
        ends_at=datetime(2027, 3, 3, 18, 0, 7, 500, tzinfo=UTC),
        description="Two\nlines",
        prizes=[WINGS],
        excluded_players=[ALEX],
    )
    clock.go(moment)
    before = Terms.of(cup()), audited()
    assert owner.post(CHANGE, as_shown(owner.get(CHANGE))).url == PAGE
    assert (Terms.of(cup()), audited()) == before


def test_a_form_that_was_open_meanwhile_undoes_nothing_and_drops_nothing(owner, puzzles, clock):
    hold(entries=["vault"])
    sent = as_shown(owner.get(CHANGE))
    clock.go(START + HOUR)
    actions.disqualify_player("cup", STEVE, actor=STAFF)
    for field, value in {"ranking": "most_solves", "entries": ["vault", "maze"]}.items():
        assert f"its {field} cannot change" in words(owner.post(CHANGE, sent | {field: value}))
    owner.post(CHANGE, sent | {"title": "Vase"})
    assert (cup().title, Terms.of(cup()).excluded_players) == ("Vase", [STEVE])


def test_a_form_that_is_sent_after_the_result_shows_why_its_prizes_are_refused(
    owner, puzzles, clock
):
    hold(prizes=[WINGS])
    sent = as_shown(owner.get(CHANGE))
    clock.go(END + HOUR)
    answer = owner.post(CHANGE, sent | {"prizes-0-command": "say late"})
    assert "its prizes cannot change" in words(answer)
    assert 'value="say late"' in answer.text


def test_staff_see_whom_the_close_waits_for_and_can_stop_waiting(owner, survival, clock):
    hold(entries=["DoorLevers"])
    clock.go(START)
    clock.go(END + MINUTE)
    text = words(owner.get(PAGE))
    assert "usually takes about a minute, and the hub then carries on by itself. survival" in text
    assert "This is the last thing that The Cup waits for" in text
    assert "Nobody scored" not in text
    assert "has ended" not in words(owner.get("/console/"))
    clock.go(END + HOUR)
    assert "still waiting for the last figures of survival" in words(owner.get("/console/"))
    assert "taking longer than usual" in words(owner.get(PAGE))
    owner.post(f"{PAGE}stop-waiting/", {"server": "survival"})
    assert cup().is_final


def test_a_flagged_run_is_voided_and_the_result_confirmed(owner, puzzles, clock):
    hold(payment="confirmed", ranking="fastest_total")
    clock.go(START + HOUR)
    cheat = play(STEVE, 100)
    play(ALEX, 4000)
    marks = {Status(cup()).mark()}
    clock.go(END + MINUTE)
    marks.add(Status(cup()).mark())
    assert "The Cup has ended, and has 1 flagged score to review" in words(owner.get("/console/"))
    assert f'action="/console/runs/{cheat}/void/"' in owner.get(PAGE).text
    assert owner.post(f"/console/runs/{cheat}/void/", {"next": PAGE}).url == PAGE
    marks.add(Status(cup()).mark())
    assert "has a result to confirm" in words(owner.get("/console/competitions/"))
    answer = owner.post(f"{PAGE}confirm/", follow=True)
    assert "Final result" in words(answer)
    assert "1. Alex 4.000 s for 1 of 2" in words(answer)
    assert "has ended" not in words(owner.get("/console/"))
    assert len(marks | {Status(cup()).mark(), Status(cup()).mark()}) == 4
    assert "frozen already" in words(owner.post(f"{PAGE}confirm/", follow=True))


def test_each_page_warns_before_the_decision_that_makes_a_result_final(owner, puzzles, clock):
    hold(ranking="fastest_total")
    clock.go(START + HOUR)
    play(STEVE, 100), play(ALEX, 4000)
    clock.go(END + MINUTE)
    warning = "This is the last thing that The Cup waits for"
    for path in "moderation", f"players/{STEVE}", "puzzles/vault", "competitions/cup":
        assert warning in owner.get(f"/console/{path}/").text.partition("Void this run?")[2]
    assert warning not in owner.get(f"/console/players/{ALEX}/").text


def test_a_moderator_can_disqualify_a_player(moderator, puzzles, clock):
    hold(prizes=[WINGS])
    clock.go(START + HOUR)
    play(STEVE), play(ALEX)
    answer = moderator.post(f"{PAGE}disqualify/", {"player": STEVE}, follow=True)
    assert "1. Alex" in words(answer)
    assert "Players who are not rankedSteve" in words(answer)


def test_one_that_has_begun_is_called_off_before_it_is_deleted(owner, puzzles, clock):
    hold()
    clock.go(START + HOUR)
    assert "Cancel it first" in words(owner.post(f"{PAGE}delete/", follow=True))
    assert "pays no prizes" in words(owner.post(f"{PAGE}cancel/", follow=True))
    assert "No competition is running" in words(owner.post(f"{PAGE}delete/", follow=True))
    assert not Competition.objects.exists()


def test_the_page_offers_to_schedule_an_unpublished_dungeon_until_that_is_done(owner):
    dungeon = pages.page("Dungeon", levers("cellar"), type="manifest")
    pages.page("Unfinished", lock("attic"), type="manifest")
    hold(entries=["cellar"])
    answer = owner.get(PAGE)
    assert "They are on Dungeon." in words(answer)
    assert f'href="/editor/#review=cup&amp;page={dungeon}"' in answer.text
    schedule_publish(actor=STAFF, competition=cup(), pages=[dungeon])
    change(starts_at=START + DAY)
    answer = owner.get(PAGE)
    assert "goes live on 2 Mar 2027 at 18:00, and comes off on 3 Mar" in words(answer)
    assert "#review" not in answer.text


def test_a_schedule_with_other_dates_is_pointed_out(owner):
    dungeon = pages.page("Dungeon", levers("cellar"), type="manifest")
    hold(entries=["cellar"])
    schedule_publish(actor=STAFF, starts_at=START + HOUR, pages=[dungeon])
    assert "other dates than the competition" in words(owner.get(PAGE))


def test_taking_over_another_competitions_schedule_says_what_that_one_loses(owner):
    dungeon = pages.page("Dungeon", levers("cellar"), type="manifest")
    other = hold(slug="eve", title="The Eve", entries=["cellar"], starts_at=START + HOUR)
    schedule_publish(actor=STAFF, competition=other, pages=[dungeon])
    hold(entries=["cellar"])
    answer = owner.get(PAGE)
    assert "but then they no longer open for The Eve" in words(answer)
    assert f'#review=cup&amp;page={dungeon}"' in answer.text


@pytest.mark.parametrize("moment", [START - HOUR, START + HOUR])
def test_a_deleted_puzzle_is_named_before_and_after_players_lose_it(owner, clock, moment):
    publish(levers("vault"), lock("maze", name="Maze"))
    hold()
    clock.go(moment)
    assert "has been deleted" not in words(owner.get(PAGE))
    pages.change("maze", {"deleted": True})
    assert "Maze has been deleted from the draft" in words(owner.get(PAGE))
    publish_draft(actor="test")
    text = words(owner.get(PAGE))
    assert "Maze has been deleted or switched off, so nobody can play it" in text
    assert "'maze'" not in text


def test_a_server_with_no_console_is_not_said_to_open_the_dungeon_by_itself(owner, survival, clock):
    dungeon = pages.page("Dungeon", levers("cellar"), type="manifest")
    hold(entries=["cellar"])
    assert "On survival its puzzles do not open or close" in words(owner.get(PAGE))
    clock.go(START)
    publish_draft(actor="test", pages=[dungeon])
    survival.sync()
    assert survival.status.label == "Reload due"
    assert "Players on survival may not have these puzzles" in words(owner.get(PAGE))
    survival.connect("rcon").sync()
    assert survival.plays("cellar")
    assert "may not have these puzzles" not in words(owner.get(PAGE))


def test_a_link_that_is_down_at_the_end_is_named_as_the_cause_at_once(owner, survival, host, clock):
    hold(entries=["DoorLevers"])
    clock.go(START)
    clock.go(END + SECOND)
    claims.beat([survival.hub.claim])
    assert "saves its totals every 30 seconds" in words(owner.get(PAGE))
    host.stop()
    survival.round()
    text = words(owner.get(PAGE))
    assert "The hub cannot read its totals" in text
    assert "saves its totals every 30 seconds" not in text


@pytest.mark.parametrize(("payment", "warned"), [("automatic", True), ("confirmed", False)])
def test_the_last_flagged_run_warns_that_deciding_it_pays(owner, puzzles, clock, payment, warned):
    hold(payment=payment, prizes=[WINGS])
    clock.go(START + HOUR)
    first, _ = play(STEVE, 100), play(ALEX, 100)
    clock.go(END + MINUTE)
    warning = "becomes final at once, and its prizes are paid"
    assert warning not in words(owner.get(PAGE))
    owner.post(f"/console/runs/{first}/void/")
    for page in (PAGE, "/console/moderation/", f"/console/players/{ALEX}/"):
        text = words(owner.get(page))
        assert (warning in text, "Mark this run as fair?" in text) == (warned, warned)
    assert warning not in words(owner.get(f"/console/players/{STEVE}/"))


def test_calling_it_off_says_that_its_dungeon_stays_open_and_offers_to_close_it(owner, clock):
    dungeon = pages.page("Dungeon", levers("cellar"), type="manifest")
    schedule_publish(actor="owner", competition=hold(entries=["cellar"]), pages=[dungeon])
    clock.go(START)
    publish_on_schedule()
    assert "Players can still play Dungeon until the planned end" in words(owner.get(PAGE))
    text = words(owner.post(f"{PAGE}cancel/", follow=True))
    assert "Its puzzles are still open" in text
    assert "Take off now" in text


def test_a_form_that_is_sent_again_makes_no_second_competition(owner, puzzles):
    owner.post(NEW, typed(WINGS))
    assert "Cup exists already, with this start" in words(owner.post(NEW, typed(WINGS)))
    assert Competition.objects.count() == 1
    assert owner.post(NEW, typed(WINGS, slug="other")).url == "/console/competitions/other/"


def test_the_form_names_a_deleted_puzzle_that_is_still_ticked(owner):
    pages.page("Dungeon", levers("vault"), lock("maze", name="Maze"), type="manifest")
    hold()
    pages.change("maze", {"deleted": True})
    sent = as_shown(owner.get(CHANGE))
    text = words(owner.post(CHANGE, sent))
    assert "Maze has been deleted. Untick it." in text
    assert "'maze'" not in text
    assert owner.post(CHANGE, sent | {"entries": ["vault"]}).url == PAGE


def test_players_whom_one_save_leaves_level_are_pointed_out(owner, survival, clock):
    hold(entries=["DoorLevers"])
    clock.go(START + MINUTE)
    survival.sync()
    clock.go(START + HOUR)
    survival.play(paper.STEVE, 9, 30, 9400)
    survival.play(paper.ALEX, 9, 30, 9400)
    survival.sync()
    survival.play(paper.NEWCOMER, 1, 3, 9400)
    survival.sync()
    assert len(Status(cup()).top.rows) == 3
    assert words(owner.get(PAGE)).count("are exactly level") == 1
