"""Real PostgreSQL, Redis and mail servers on loopback, each in a folder of its own.

`python -m tests.support.services COMMAND...` runs a command with TEST_DATABASE_URL set.
"""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from contextlib import contextmanager, suppress
from email import message_from_bytes, policy
from pathlib import Path

import psycopg
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import MISSING

from tests.support.processes import eventually

CADDYFILE = Path(__file__).resolve().parents[2] / "deploy/Caddyfile"


class Missing(Exception):
    pass


def program(name):
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, debians)])
    if found := shutil.which(name, path=path):
        return found
    raise Missing(f"needs {name}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


class Postgres:
    def __init__(self, folder, settings):
        self.folder, self.port = folder, free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}"
        options = ["listen_addresses=127.0.0.1", f"port={self.port}", *settings]
        self.options = " ".join(f"-c {each}" for each in [*options, "unix_socket_directories="])
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(folder, self.user)

    def run(self, name, *arguments):
        command = [program(name), "-D", self.folder / "cluster", *arguments]
        subprocess.run(
            command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL
        )

    def start(self):
        self.run("pg_ctl", "start", "--wait", "-l", self.folder / "log", "-o", self.options)

    def stop(self, mode="immediate"):
        self.run("pg_ctl", "stop", "--wait", "--mode", mode)

    def new_database(self, name, like="template1"):
        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {like}")
        return f"{self.url}/{name}"


@contextmanager
def stalling(url, writes):
    """Whoever makes one of these writes for the nth time hangs in it, as does anyone after them.

    `writes` maps, say, "INSERT ON meters_meterday" to n. Yields a count of those that hang.
    """
    with psycopg.connect(url, autocommit=True) as holder:
        holder.execute("SELECT pg_advisory_lock(1)")
        holder.execute("""
            CREATE OR REPLACE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                IF nextval(TG_ARGV[0]) >= TG_ARGV[1]::int THEN
                    PERFORM pg_advisory_xact_lock_shared(1);
                END IF;
                RETURN NULL;
            END $$""")
        for write, nth in writes.items():
            name = f"stall_{uuid.uuid4().hex}"
            holder.execute(f"CREATE SEQUENCE {name}")
            holder.execute(
                f"CREATE TRIGGER {name} AFTER {write} EXECUTE FUNCTION stall('{name}', '{nth}')"
            )
        waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
        yield lambda: holder.execute(waiting).fetchone()[0]


@contextmanager
def postgres(*settings):
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        program("initdb")
        server = Postgres(Path(folder), settings)
        server.run("initdb", "--auth=trust", "-U", "postgres", "-E", "UTF8", "--no-sync")
        server.start()
        try:
            yield server
        finally:
            server.stop()


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(
            [program("redis-server"), *options], stdout=subprocess.DEVNULL
        )
        eventually(lambda: is_listening(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def redis():
    (server := Redis()).start()
    try:
        yield server
    finally:
        server.stop()


SMTP_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
HANG_UP = "hang up"


class Mailbox:
    def __init__(self):
        self.letters, self.port = [], free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.after_taking = lambda connection: None
        self.is_silent = False  # it takes letters, and does not say so
        self.reply = lambda stage, address: None  # or a refusal, or HANG_UP

    def refusal(self, server, stage, address=None):
        if (reply := self.reply(stage, address)) == HANG_UP:
            server.transport.abort()
        return reply

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        return self.refusal(server, "MAIL", address) or MISSING

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        return self.refusal(server, "RCPT", address) or MISSING

    async def handle_QUIT(self, server, session, envelope):  # noqa: N802
        return self.refusal(server, "QUIT") or MISSING

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if refusal := self.refusal(server, "DATA", *envelope.rcpt_tos):
            return refusal
        self.letters.append(message_from_bytes(envelope.content, policy=policy.default))
        self.after_taking(server.transport)
        while self.is_silent:
            await asyncio.sleep(0.1)
        return "250 OK"


@contextmanager
def mail_server():
    mailbox = Mailbox()
    controller = Controller(mailbox, "127.0.0.1", mailbox.port, server_hostname="localhost")
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()


@contextmanager
def proxy(folder, port, upstream):
    """Caddy with the shipped file, kept to loopback. Yields its root certificate."""
    local = f"admin off\ndefault_bind 127.0.0.1\nhttp_port {free_port()}"
    (folder / "Caddyfile").write_text(CADDYFILE.read_text().replace("admin off", local))
    variables = {"ENERGYMINDER_URL": f"https://localhost:{port}", "HOME": str(folder)}
    variables["ENERGYMINDER_UPSTREAM"] = f"127.0.0.1:{upstream}"
    with (
        (folder / "proxy.log").open("w") as log,
        subprocess.Popen([program("caddy"), "run"], cwd=folder, env=variables, stderr=log) as caddy,
    ):
        try:
            eventually(lambda: list(folder.rglob("localhost.crt")))
            yield str(next(folder.rglob("root.crt")))
        finally:
            caddy.kill()


if __name__ == "__main__":
    try:
        with postgres("fsync=off") as server:
            variables = os.environ | {"TEST_DATABASE_URL": f"{server.url}/postgres"}
            sys.exit(subprocess.run(sys.argv[1:], env=variables).returncode)
    except Missing as missing:
        print(f"Skipped on PostgreSQL: it {missing}.")
        sys.exit(1 if os.environ.get("CI") else 0)
