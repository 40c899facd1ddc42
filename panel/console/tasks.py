from panel.console.discord import delivery
from stats.core.periodic import periodic


# One message each time keeps a webhook near thirty a minute at most.
@periodic(seconds=2)
def deliver_webhooks() -> None:
    delivery.deliver()
