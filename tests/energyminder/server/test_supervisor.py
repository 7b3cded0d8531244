import pytest

from energyminder.server import memory, supervisor
from jobs.models import Lane
from jobs.queries import Backlog

LANES = ["files", "fits", "exports", "long", "analyses"]


class Worker:
    def __init__(self, role, state):
        self.role, self.state = role, state

    def is_running(self):
        return self.state in ("running", "leaving", "started")

    def start(self):
        self.state = self.state if self.is_running() else "started"

    def ask_to_leave(self):
        self.state = "leaving"


@pytest.fixture
def dispatched(settings, monkeypatch):
    """Gives the workers' states after one round. The lanes that wait are named oldest first."""

    def stop(workers):
        for each in workers:
            each.state = "stopped"

    def dispatched(waiting, running=(), *, lanes=LANES, megabytes="1024", jobs=1):
        settings.MEMORY_MB = megabytes
        workers = [Worker(lane, "running" if lane in running else None) for lane in lanes]
        backlogs = {Lane(lane): Backlog(place, jobs) for place, lane in enumerate(waiting)}
        supervisor.dispatch(workers, backlogs, memory.rivals())
        return [f"{each.role} {each.state}" for each in workers if each.state]

    monkeypatch.setattr(supervisor, "stop", stop)
    return dispatched


def test_with_memory_to_spare_every_lane_with_work_starts(dispatched):
    assert dispatched([]) == []
    assert dispatched(LANES, megabytes="2048") == [f"{lane} started" for lane in LANES]


def test_a_lane_starts_no_more_workers_than_it_has_jobs(dispatched):
    assert dispatched(["analyses"], lanes=["analyses"] * 3, jobs=2) == ["analyses started"] * 2


@pytest.mark.parametrize(
    ("waiting", "running", "states"),
    [
        (LANES, [], ["files started", "fits started", "analyses started"]),
        (["exports", "fits"], [], ["exports started"]),
        (["exports"], ["long"], ["exports started", "long running"]),
        (["exports", "fits"], ["fits"], ["fits leaving"]),
        (["fits", "exports"], ["fits"], ["fits running"]),
        (["analyses"], ["long"], ["long stopped", "analyses started"]),
        (["long"], ["analyses"], ["analyses leaving"]),
        (["long", "analyses"], ["analyses"], ["analyses running"]),
    ],
)
def test_on_a_small_server_lanes_take_turns(dispatched, waiting, running, states):
    assert dispatched(waiting, running) == states


def test_a_lane_that_is_worked_elsewhere_holds_up_nothing(dispatched):
    assert dispatched(["analyses", "long"], lanes=["long"]) == ["long started"]


@pytest.mark.parametrize(
    ("membership", "limits"),
    [
        ("0::/slice/unit", {"slice/unit/memory.max": "max", "slice/memory.max": 2**29}),
        ("4:memory:/docker/1f\n3:cpu:/", {"memory/memory.limit_in_bytes": 2**29}),
    ],
)
def test_a_services_or_containers_limit_counts(tmp_path, membership, limits):
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, text in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory.megabytes(tmp_path) == 512
