from django.urls import path

from questions.answering import views as answering
from questions.asking import views as asking
from questions.moderation import translation_views
from questions.moderation import views as moderation
from questions.routing import views as routing
from questions.starters import views as starters

urlpatterns = [
    path("answer/", answering.next_question, name="answer"),
    path("answer/<int:question_id>/", answering.one_question, name="answer_question"),
    path("answer/<int:question_id>/report/", asking.report, name="report_question"),
    path("answer/undo/<int:event_id>/", answering.undo, name="undo"),
    path("answers/", answering.review, name="review"),
    path("answers/<int:question_id>/take-back/", answering.take_back, name="take_back"),
    path("ask/", asking.ask, name="ask"),
    path("ask/preview/", asking.preview, name="preview"),
    path("ask/similar/", asking.similar, name="similar"),
    path("ask/mine/", asking.my_questions, name="my_questions"),
    path("moderate/", moderation.queue, name="queue"),
    path("moderate/many/", moderation.decide_many, name="decide_many"),
    path("moderate/merge/", moderation.merge, name="merge"),
    path("moderate/<int:question_id>/", moderation.moderate, name="moderate"),
    path("moderate/<int:question_id>/starter/", starters.same_as_starter, name="same_as_starter"),
    path("moderate/<int:question_id>/wording/", translation_views.translate, name="translate"),
    path("moderate/<int:question_id>/into/<int:into_id>/", moderation.compare, name="compare"),
    path("moderate/add/", moderation.add, name="add_question"),
    path("moderate/log/", moderation.log, name="moderation_log"),
    path("operate/study/starters/", starters.starters, name="starters"),
    path("routing/", routing.routing, name="routing"),
    path("routing/<int:question_id>/pin/", routing.pin, name="pin"),
    path("careless/", answering.careless, name="careless"),
]
websocket_urlpatterns = [path("ws/queue/", moderation.QueueConsumer.as_asgi(), name="ws_queue")]
