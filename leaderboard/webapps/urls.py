from django.urls import path, register_converter
from django.urls.converters import StringConverter

from leaderboard.webapps.views import artifacts, results, tasks
from scoring.browser.tasks import SUITES


class SuiteConverter(StringConverter):
    regex = "|".join(SUITES)


register_converter(SuiteConverter, "apps")

urlpatterns = [
    path("<apps:suite>/", results.results_page, name="apps"),
    path("<apps:suite>/tasks/", tasks.tasks_page, name="app-tasks"),
    path("<apps:suite>/models/<slug:slug>/", results.model_page, name="app-model"),
    path("apps/previews/<slug:public_id>", artifacts.preview, name="app-preview"),
    path("apps/screenshots/<slug:public_id>/<str:name>.jpg", artifacts.screenshot, name="app-screenshot"),
    path("method/apps/", results.method_page, name="method-apps"),
]
