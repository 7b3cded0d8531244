from django.urls import path

from questions.views import answering, asking, moderation

urlpatterns = [
    path("answer/", answering.next_question, name="answer"),
    path("answer/<int:question_id>/", answering.one_question, name="answer_question"),
    path("answer/undo/<int:event_id>/", answering.undo, name="undo"),
    path("answers/", answering.review, name="review"),
    path("answers/<int:question_id>/take-back/", answering.take_back, name="take_back"),
    path("ask/", asking.ask, name="ask"),
    path("ask/preview/", asking.preview, name="preview"),
    path("ask/mine/", asking.my_questions, name="my_questions"),
    path("moderate/", moderation.queue, name="queue"),
    path("moderate/<int:question_id>/", moderation.moderate, name="moderate"),
    path("moderate/add/", moderation.add, name="add_question"),
    path("moderate/log/", moderation.log, name="moderation_log"),
]
