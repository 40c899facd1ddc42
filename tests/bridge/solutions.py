"""Playing a solver's answer with bots."""

from tests.support.hub import eventually


def perform(bots, steps):
    """A "wait" step needs nothing done: whatever follows it awaits its own cue."""
    bot = bots[0]
    for step in steps:
        match step["type"]:
            case "walk":
                bots[step["player"]].walk(step["position"])
            case "give":
                eventually(lambda step=step: bot.count(step["item"]["material"]))
                bot.hold(step["item"]["material"])
            case "click":
                bot.look(step["facing"])
                bot.click(step["block"], step["face"])
            case "place":
                bot.click(step["block"] | {"y": step["block"]["y"] - 1}, "UP")
            case "repeat":
                bot.await_text("Your turn!", "action_bar")
                drawn = bot.packets("block_change")
                lit = [each for each in drawn if each["material"].upper() == step["material"]]
                for block in lit[-step["count"] :]:
                    bot.click({axis: block[axis] for axis in "xyz"})
        if step["type"] in ("walk", "click", "place"):
            bot.settle()
