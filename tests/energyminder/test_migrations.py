def test_the_migrations_match_the_models(command):
    assert command("makemigrations", "--check", "--dry-run") == "No changes detected\n"
