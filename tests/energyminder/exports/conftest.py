import io
from zipfile import ZipFile

import pytest


@pytest.fixture
def export(command, tmp_path):
    def export(*options):
        command("export", "--out", tmp_path / "study.zip", *options)
        return ZipFile(io.BytesIO((tmp_path / "study.zip").read_bytes()))

    return export
