from django.urls import path

from households import mail_views, views
from households.study import views as study

urlpatterns = [
    path("consent/", views.consent, name="consent"),
    path("account/tokens/", views.api_tokens, name="api_tokens"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke_token"),
    path("account/mail/<str:topic>/", mail_views.subscribe, name="subscribe"),
    path("unsubscribe/<str:token>/", mail_views.unsubscribe, name="unsubscribe"),
    path("logo/<str:digest>.png", study.logo, name="logo"),
    path("operate/study/", study.study_settings, name="study_settings"),
    path("operate/study/consent/", study.consent_text, name="consent_text"),
    path("operate/study/test-mail/", study.send_test_mail, name="send_test_mail"),
    path("operate/people/", views.people, name="people"),
    path("operate/people/<int:user_id>/", views.person, name="person"),
    path("operate/people/<int:user_id>/reset-link/", views.reset_link, name="reset_link"),
    path(
        "operate/people/<int:user_id>/second-factor/",
        views.drop_second_factor,
        name="drop_second_factor",
    ),
]
