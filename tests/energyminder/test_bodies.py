import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator

from energyminder.asgi import application

MB = 1_000_000


@async_to_sync
async def status_of(path, parts, length=None):
    headers = [(b"host", b"localhost"), *([(b"content-length", b"%d" % length)] if length else [])]
    scope = {"type": "http", "method": "POST", "path": path, "headers": headers}
    request = ApplicationCommunicator(application, scope)
    for place, part in enumerate(parts, start=1):
        await request.send_input(
            {"type": "http.request", "body": part, "more_body": place < len(parts)}
        )
    status = (await request.receive_output(10))["status"]
    await request.wait(10)
    return status


@pytest.mark.parametrize(
    ("path", "megabytes"), [("/usage/files/", 102), ("/api/v1/feed/", 1002), ("/ask/", 7)]
)
def test_a_body_that_is_too_large_is_refused_before_it_arrives(path, megabytes):
    assert status_of(path, [], length=megabytes * MB) == 413


def test_a_body_without_a_length_is_counted(transactional_db):
    assert status_of("/api/v1/me/", [b"x" * MB] * 7) == 413
    assert status_of("/api/v1/feed/", [b"x" * MB] * 7) == 401
