from django.urls import path

from audits import consumers
from audits.alerts import views as alerts
from audits.audit import views as audit
from audits.comparison import views as comparison
from audits.costs import views as costs
from audits.day import views as day
from audits.experiments import analyst_views as experiments
from audits.experiments import views as taking_part
from audits.findings import views as findings
from audits.quiz import views as quiz
from audits.reports import views as reports
from audits.savings import list_views as savings_lists
from audits.savings import views as savings
from audits.tips import views as tips
from audits.usage import views as usage

urlpatterns = [
    path("usage/", usage.usage, name="usage"),
    path("usage/costs/", costs.my_costs, name="my_costs"),
    path("usage/alerts/<int:alert_id>/dismiss/", alerts.dismiss, name="dismiss_alert"),
    path("usage/savings/", savings.my_savings, name="my_savings"),
    path("usage/savings/<int:change_id>/", savings.edit_change, name="edit_change"),
    path("usage/savings/<int:change_id>/remove/", savings.remove_change, name="remove_change"),
    path("usage/savings/tips/<int:tip_id>/", savings.date_tip, name="date_tip"),
    path("savings/", savings_lists.lists, name="savings_lists"),
    path("savings/<int:list_id>/", savings_lists.one_list, name="savings_list"),
    path("usage/report/", reports.home_report, name="home_report"),
    path("operate/study/groups/", comparison.grouping, name="grouping"),
    path("audit/", audit.audit, name="audit"),
    path("audit/quiz/", quiz.quiz, name="quiz"),
    path("audit/glance/", audit.glance, name="glance"),
    path("learned/", findings.what_we_learned, name="learned"),
    path("audit/what-if/<int:question_id>/", audit.what_if, name="what_if"),
    path("day/", day.day, name="day"),
    path("day/guesses/<int:question_id>/", day.react, name="react"),
    path("day/tips/", tips.my_tips, name="my_tips"),
    path("day/tips/<int:tip_id>/", tips.mark, name="mark_tip"),
    path("day/examples/", taking_part.take_part, name="take_part"),
    path("day/examples/decline/", taking_part.decline, name="decline_experiment"),
    path("experiments/", experiments.experiments, name="experiments"),
    path("experiments/<int:experiment_id>/", experiments.experiment, name="experiment"),
    path("experiments/<int:experiment_id>/act/", experiments.act, name="act_on_experiment"),
    path("patterns/views/", day.variants, name="day_variants"),
    path("tips/", tips.library, name="tips"),
    path("tips/add/", tips.edit, name="add_tip"),
    path("tips/<int:tip_id>/", tips.edit, name="edit_tip"),
]
websocket_urlpatterns = [
    path("ws/audit/", consumers.AuditConsumer.as_asgi(), name="ws_audit"),
    path("ws/day/", consumers.DayConsumer.as_asgi(), name="ws_day"),
]
