from tests.support.processes import Installation


def test_a_command_that_fits_nothing_loads_no_large_library(tmp_path):
    result = Installation(tmp_path).run(
        "issue_token", "a@example.org", check=False, PYTHONPROFILEIMPORTTIME="1"
    )
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "Run `migrate` first" in result.stderr
    assert loaded & {"django", "celery", "pandas", "redis", "rest_framework.views"} == {"django"}
