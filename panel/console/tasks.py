from celery import shared_task

from panel.console.discord import delivery


@shared_task
def deliver_webhooks() -> None:
    delivery.deliver()
