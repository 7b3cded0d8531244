import pytest

from audits.experiments import operations
from tests.support.factories import NOW


@pytest.fixture
def experiment(db):
    return operations.start(by=None, now=NOW)
