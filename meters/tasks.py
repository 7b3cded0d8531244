from celery import shared_task
from django.utils import timezone

from meters import importing


@shared_task
def discard_abandoned_imports() -> None:
    importing.discard_abandoned(now=timezone.now())
