"""Sending a bridge single effects, and reading the events that come of them."""


class Scripted:
    def __init__(self, hub, minecraft):
        self.hub, self.minecraft = hub, minecraft
        self.call, self.last_id = hub.answer(), 0
        self._unread = []

    def number(self, effect):
        self.last_id += 1
        return effect | {"id": self.last_id}

    def send(self, kind, bot=None, **fields):
        """Have an effect applied, and return every event that was not yet read."""
        effect = {"type": kind, **fields} | ({"player": bot.uuid} if bot else {})
        self.call.send(self.number(effect))
        self._read(lambda batch: batch["applied"] >= self.last_id)
        events, self._unread = self._unread, []
        return events

    def events(self, *kinds):
        """The events of these kinds that the bridge has made so far."""
        return [event for event in self.send("nothing") if event["type"] in kinds]

    def await_event(self, kind, **matching):
        """The next such event. Those before it are skipped."""
        while True:
            while self._unread:
                event = self._unread.pop(0)
                if (matching | {"type": kind}).items() <= event.items():
                    return event
            self._read(lambda batch: True)

    def _read(self, is_last):
        self._unread += (
            event for each in self.call.read_until(is_last) for event in each["events"]
        )
