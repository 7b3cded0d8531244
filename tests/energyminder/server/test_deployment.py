"""As docs/deploying.md has it: Caddy with TLS, two web processes, PostgreSQL, Redis and workers."""

import json
import ssl
from datetime import date, timedelta

import psutil
import requests
from websockets.sync.client import connect

from tests.support import services
from tests.support.processes import Installation, eventually

METERS, DAYS = 300, 20  # more rows than one batch
SIGN_IN = """
from django.test import Client
from django.utils import timezone
from households.accounts import tokens
user = User.objects.create_superuser("operator@example.org")
(client := Client()).force_login(user)
print(client.cookies["sessionid"].value, tokens.issue(user, "Feed", now=timezone.now()))
"""
ROWS = """
SELECT count(*) FILTER (WHERE published_at IS NOT NULL), count(*) FROM meters_meterday
JOIN meters_import ON meters_import.id = source_id
"""


def usage(month):
    days = [date(2025, month, 1) + timedelta(n) for n in range(DAYS)]
    rows = (f"m{m},{day},{day + timedelta(1)},5" for m in range(METERS) for day in days)
    return {"file": ("usage.csv", "\n".join(["meter,start,end,kwh", *rows]))}


def test_a_feed_reaches_a_socket_and_outlasts_a_killed_worker_and_restarts(tmp_path, service):
    database, redis = service(services.postgres("fsync=off")), service(services.redis())
    port, upstream = services.free_port(), services.free_port()
    url, storage = f"https://localhost:{port}", database.new_database("study")
    site = Installation(
        tmp_path,
        ENERGYMINDER_URL=url,
        DATABASE_URL=storage,
        REDIS_URL=redis.url,
        ENERGYMINDER_VERBOSE="1",
    )
    root = service(services.proxy(tmp_path, port, upstream))
    service(site.serving("serve", "--web-processes", "2", "--no-workers", port=upstream))
    workers = service(site.running("work", "files", "quick"))
    session, token = site.python(SIGN_IN).split()
    web, trust = service(requests.Session()), ssl.create_default_context(cafile=root)
    # The client reads and writes in two threads, which TLS 1.3's late session tickets can wedge.
    trust.maximum_version = ssl.TLSVersion.TLSv1_2
    web.verify, web.trust_env = root, False
    web.headers["Authorization"] = f"Bearer {token}"

    def is_stored(delivery):
        return web.get(f"{url}/api/v1/feed/{delivery.json()['id']}/").json()["status"] == "stored"

    page = web.get(f"{url}/account/login/")
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert "Secure" in page.headers["Set-Cookie"]
    plain = web.get(f"http://127.0.0.1:{upstream}/join/SECRET/", allow_redirects=False)
    assert plain.headers["Location"] == f"{url}/join/SECRET/"

    cookie = {"Cookie": f"sessionid={session}"}
    address = f"wss://localhost:{port}/ws/jobs/"
    with connect(address, ssl=trust, origin=url, additional_headers=cookie, proxy=None) as socket:
        first = json.loads(socket.recv(30))
        with services.stalling(storage, {"INSERT ON meters_meterday": 2}) as hanging:
            delivery = web.post(f"{url}/api/v1/feed/", files=usage(1))
            eventually(hanging)
            assert json.loads(socket.recv(30)) != first
            for worker in psutil.Process(workers.pid).children():
                worker.kill()
            assert site.sql(ROWS) == [(0, 5000)]
    site.sql("UPDATE jobs_job SET heartbeat_at = '2020-01-01'")
    eventually(lambda: is_stored(delivery))
    assert site.sql(ROWS)[0][0] == METERS * DAYS

    redis.stop()
    database.stop()
    assert web.get(f"{url}/health/").status_code == 503
    database.start()
    eventually(lambda: all(web.get(f"{url}/health/").ok for _ in range(10)))
    delivery = web.post(f"{url}/api/v1/feed/", files=usage(2))
    assert (delivery.status_code, web.get(f"{url}/health/all/").json()["redis"]) == (202, False)
    eventually(lambda: is_stored(delivery))  # by the poll
    site.sql("DELETE FROM jobs_job WHERE kind = 'check_meters'")
    eventually(
        lambda: site.sql("SELECT id FROM jobs_job WHERE kind = 'check_meters'")
    )  # by the schedule
    redis.start()
    assert site.sql(ROWS)[0][0] == 2 * METERS * DAYS

    logs = site.log + (tmp_path / "proxy.log").read_text()
    assert "POST v1:feed-list 202" in logs
    assert [secret for secret in ["SECRET", "operator@", session, token] if secret in logs] == []
