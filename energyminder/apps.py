from django.apps import AppConfig
from django.core.checks import Tags, register
from django.db.models.signals import post_migrate


class SiteConfig(AppConfig):
    name = "energyminder"

    def ready(self) -> None:
        from audits.tips.shipped import translate_tips
        from audits.tips.starters import add_tips
        from energyminder import checks
        from energyminder.privacy import receivers  # noqa: F401 (it connects its receivers)
        from energyminder.progress import receivers as progress_receivers  # noqa: F401 (likewise)
        from energyminder.setup.new_study import prepare_new_study
        from households.languages.operations import languages_chosen
        from questions.starters.operations import starter_added

        starter_added.connect(add_tips)
        languages_chosen.connect(translate_tips)
        post_migrate.connect(prepare_new_study, sender=self)
        register(checks.check_environment, Tags.database, Tags.compatibility)
        register(checks.check_for_the_internet, Tags.security, deploy=True)
