from django.apps import AppConfig


class QuestionsConfig(AppConfig):
    name = "questions"

    def ready(self) -> None:
        from households.languages.operations import languages_chosen
        from questions.starters.wordings import translate_shipped

        languages_chosen.connect(translate_shipped)
