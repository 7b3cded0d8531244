"""The pages for consent, accounts, mail and the study's settings."""

from django.conf import settings
from django.urls import path, re_path

from households.accounts import views as accounts
from households.consent import views as consent
from households.languages.links import open_in_language
from households.languages.views import choose_language
from households.mail import views as mail
from households.study import views as study

LANGUAGE = "|".join(code for code, _name in settings.LANGUAGES)

urlpatterns = [
    path("consent/", consent.consent, name="consent"),
    path("language/", choose_language, name="language"),
    re_path(rf"^(?P<language>{LANGUAGE})/(?P<path>.*)$", open_in_language, name="in_language"),
    path("account/tokens/", accounts.api_tokens, name="api_tokens"),
    path("account/tokens/<int:token_id>/revoke/", accounts.revoke_token, name="revoke_token"),
    path("account/mail/<str:topic>/", mail.subscribe, name="subscribe"),
    path("unsubscribe/<str:token>/", mail.unsubscribe, name="unsubscribe"),
    path("logo/<str:digest>.png", study.logo, name="logo"),
    re_path(r"^accent/(?P<digits>[0-9a-f]{6})\.css$", study.accent, name="accent"),
    path("operate/study/consent/", study.consent_text, name="consent_text"),
    path("operate/study/test-mail/", study.send_test_mail, name="send_test_mail"),
    path("operate/people/", accounts.people, name="people"),
    path("operate/people/<int:user_id>/", accounts.person, name="person"),
    path("operate/people/<int:user_id>/reset-link/", accounts.reset_link, name="reset_link"),
    path(
        "operate/people/<int:user_id>/second-factor/",
        accounts.drop_second_factor,
        name="drop_second_factor",
    ),
]
