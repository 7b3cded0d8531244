"""The Celery app, and sending a job to its lane."""

import logging

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError

from jobs.models import Job

logger = logging.getLogger(__name__)

# A request waits for the send, so a broker that is down must not hold it up.
IMPATIENT = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}

# Celery's Django fixup would put the working directory on the path of every command.
app = Celery("energyminder", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")


def send(job: Job) -> None:
    """Tell the lane's workers of a job. If the broker is down, their next poll finds it."""
    try:
        with app.connection_for_write(
            settings.CELERY_BROKER_URL, transport_options=IMPATIENT
        ) as connection:
            app.send_task("run_job", [job.pk], queue=job.lane, connection=connection, retry=False)
    except OperationalError:
        logger.warning("Job %s could not be sent, and waits for a poll", job.pk)
