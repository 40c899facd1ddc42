"""Actions that show the player a text."""

from typing import Annotated

from pydantic import Field

from puzzles.rules.entries.actions.action import Action, ActionContext
from puzzles.rules.entries.fields import (
    Duration,
    Fields,
    Optional,
    SpeakerRef,
    Text,
)
from puzzles.rules.texts.placeholders import Markup


class SimpleMessage(Action):
    """Sends a chat message to the player."""

    blueprint = "simple_message"
    title = "Simple Message"

    message: Text = ""
    """The text to send."""

    def perform(self, context: ActionContext) -> None:
        context.tell(self.message)


class ActionBarMessage(Action):
    """Shows a message on the player's action bar."""

    blueprint = "action_bar_simple_message"
    title = "Action Bar Message"

    message: Text = ""
    """The text to show."""

    def perform(self, context: ActionContext) -> None:
        context.tell(self.message, "action_bar")


class SendMessage(Action):
    """Sends a chat message in a speaker's name."""

    blueprint = "send_message"
    title = "Send Message"

    speaker: SpeakerRef = SpeakerRef()
    """Who says it."""
    message: Text = ""
    """What they say."""

    def perform(self, context: ActionContext) -> None:
        name = context.speaker_name(self.speaker)
        if name and self.message.strip():
            speaker, message = Markup(context.text(name)), Markup(context.text(self.message))
            context.reply("play.speaker_message", speaker=speaker, message=message)
        else:
            context.tell(self.message)


class TitleDurations(Fields):
    fade_in: Duration = 1000
    """How long it takes to appear."""
    stay: Duration = 1000
    """How long it stays."""
    fade_out: Duration = 1000
    """How long it takes to vanish."""


_MINECRAFT_DURATIONS = TitleDurations.model_validate({"fadeIn": 500, "stay": 3500})


class ShowTitle(Action):
    """Shows a title in the middle of the player's screen."""

    blueprint = "show_title"
    title = "Show Title"

    heading: Annotated[Text, Field(alias="title")] = ""
    """The large text."""
    subtitle: Text = ""
    """The smaller text below it."""
    durations: Optional[TitleDurations] = Optional[TitleDurations]()
    """How long it shows. Switched off, as long as Minecraft's titles do."""

    def perform(self, context: ActionContext) -> None:
        times = self.durations.get() or _MINECRAFT_DURATIONS
        context.emit({
            "type": "title", "player": context.uuid,
            "title": context.text(self.heading), "subtitle": context.text(self.subtitle),
            "fade_in": times.fade_in, "stay": times.stay, "fade_out": times.fade_out,
        })  # fmt: skip
