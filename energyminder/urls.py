from allauth.account.urls import urlpatterns as allauth_patterns
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import RedirectView

import audits.urls
import questions.urls
from energyminder import consumers
from energyminder.exports import views as exports
from energyminder.views import jobs, joining, site

# allauth also routes sign-in by emailed code and other flows that we don't offer.
ACCOUNT_PAGES = {
    "account_signup",
    "account_login",
    "account_logout",
    "account_inactive",
    "account_email",
    "account_email_verification_sent",
    "account_confirm_email",
    "account_reauthenticate",
    "account_change_password",
    "account_set_password",
    "account_reset_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
}

urlpatterns = [
    path("", site.home, name="home"),
    path("account/", site.account, name="account"),
    path("account/", include([page for page in allauth_patterns if page.name in ACCOUNT_PAGES])),
    path("join/<str:code>/", joining.join, name="join"),
    path("meter/", joining.link_meter, name="link_meter"),
    path("operate/links/<int:occupancy_id>/cancel/", joining.cancel_link, name="cancel_link"),
    path("operate/jobs/", jobs.job_list, name="jobs"),
    path("operate/jobs/<int:job_id>/cancel/", jobs.cancel_job, name="cancel_job"),
    path("exports/", exports.exports, name="exports"),
    path("exports/<int:export_id>/file/", exports.download, name="download_export"),
    path("api/", login_not_required(RedirectView.as_view(pattern_name="v1:docs")), name="api"),
    path("api/v1/", include("energyminder.api.urls")),
    path("", include(audits.urls)),
    path("", include("trials.urls")),
    path("", include("modeling.urls")),
    path("", include(questions.urls)),
    path("", include("meters.urls")),
    path("", include("households.urls")),
]
if settings.DEMO:
    urlpatterns.append(path("demo/", include("energyminder.demo.urls")))

websocket_urlpatterns = [
    *audits.urls.websocket_urlpatterns,
    *questions.urls.websocket_urlpatterns,
    path("ws/jobs/", consumers.JobsConsumer.as_asgi(), name="ws_jobs"),
]
