"""Playing a solver's answer with bots."""

import time

from tests.support.hub import eventually


def perform(bots, steps):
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
            case "wait":
                bot.settle()
                # The puzzle's own clock, which runs in real time.
                time.sleep(step["milliseconds"] / 1000)
            case "repeat":
                bot.settle()
                drawn = bot.packets("block_change")
                lit = [each for each in drawn if each["material"].upper() == step["material"]]
                for block in lit[-step["count"] :]:
                    bot.click({axis: block[axis] for axis in "xyz"})
        if step["type"] in ("walk", "click", "place"):
            bot.settle()
