from django.urls import path

from audits import consumers, usage_views, views

urlpatterns = [
    path("usage/", usage_views.usage, name="usage"),
    path("operate/study/groups/", usage_views.grouping, name="grouping"),
    path("audit/", views.audit, name="audit"),
    path("audit/glance/", views.glance, name="glance"),
    path("learned/", views.what_we_learned, name="learned"),
    path("audit/what-if/<int:question_id>/", views.what_if, name="what_if"),
]
websocket_urlpatterns = [path("ws/audit/", consumers.AuditConsumer.as_asgi(), name="ws_audit")]
