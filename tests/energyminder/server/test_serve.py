import signal
import socket
import stat
import urllib.request
from contextlib import suppress

import psutil
import pytest

from tests.support.processes import Installation, eventually


@pytest.fixture
def site(tmp_path):
    return Installation(tmp_path)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def roles_under(server):
    roles = []
    for child in psutil.Process(server.pid).children():
        with suppress(psutil.NoSuchProcess):
            roles += child.cmdline()[-1:]
    return roles


def has_caught_up(site):
    done = {kind for (kind,) in site.sql("SELECT kind FROM jobs_job WHERE status = 'done'")}
    return done == {
        "check_meters",
        "compare_questions",
        "refresh_comparison",
        "refresh_summaries",
        "refit_audit",
        "refit_patterns",
    }


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_it_serves_works_and_leaves_no_process(site, stop):
    with site.serving() as server:
        with urllib.request.urlopen(f"{server.url}/static/css/base.css") as stylesheet:
            assert stylesheet.headers.get_content_type() == "text/css"
        eventually(lambda: has_caught_up(site))
        workers, roles = psutil.Process(server.pid).children(), roles_under(server)

        server.send_signal(stop)

        assert server.wait(20) == (-stop if stop == signal.SIGKILL else 0)
        eventually(lambda: all(map(has_ended, workers)))
    assert "quick" in roles
    assert site.log == ""


def test_an_idle_worker_leaves_and_a_killed_one_is_replaced_and_its_job_rerun(site):
    with site.serving() as server:
        eventually(lambda: has_caught_up(site))
        eventually(lambda: "long" not in roles_under(server))
        assert site.run("status").stdout.count(": 1 worker\n") == 6
        for worker in psutil.Process(server.pid).children():
            with suppress(psutil.NoSuchProcess):
                worker.kill()
        site.sql("UPDATE jobs_job SET status = 'running', heartbeat_at = '2020-01-01' WHERE id = 1")
        eventually(lambda: site.sql("SELECT status, attempts FROM jobs_job")[0] == ("done", 2))
        server.terminate()
        assert server.wait(20) == 0
    assert site.sql("SELECT lane FROM jobs_worker WHERE lane != 'quick'") == []


def test_a_busy_port_gets_one_sentence(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = site.run("serve", "--port", str(taken.getsockname()[1]), check=False)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert "Try --port" in result.stderr


def test_each_installation_makes_its_own_private_secret(site):
    assert "Run `migrate` first" in site.run("invite", check=False).stderr
    site.run("migrate", ENERGYMINDER_DATA="other")
    data, other = site.folder / "data", site.folder / "other"
    assert (data / "secret_key").read_text() != (other / "secret_key").read_text()
    private = [other, other / "secret_key", other / "energyminder.sqlite3"]
    assert [stat.S_IMODE(path.stat().st_mode) for path in private] == [0o700, 0o600, 0o600]


def test_a_wrong_time_zone_is_named(site):
    assert "'Mars'" in site.run("migrate", check=False, ENERGYMINDER_TIME_ZONE="Mars").stderr


def test_the_web_process_does_not_load_the_statistics(site):
    code = (
        "import sys, energyminder.asgi; from jobs.registry import kinds; kinds(); "
        "print({'sklearn', 'statsmodels', 'scipy', 'shap', 'tokenizers', 'torch', 'matplotlib'} "
        "& set(sys.modules))"
    )
    assert site.run("shell", "-v0", "-c", code).stdout == "set()\n"
