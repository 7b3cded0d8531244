from django.apps import AppConfig


class HouseholdsConfig(AppConfig):
    name = "households"

    def ready(self) -> None:
        import households.accounts.receivers
        import households.consent.receivers  # noqa: F401
