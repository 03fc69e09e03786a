from django.urls import path

from leaderboard.webapps.views import artifacts, results, tasks

urlpatterns = [
    path("apps/", results.results_page, name="apps"),
    path("apps/tasks/", tasks.tasks_page, name="app-tasks"),
    path("apps/models/<slug:slug>/", results.model_page, name="app-model"),
    path("apps/previews/<slug:public_id>", artifacts.preview, name="app-preview"),
    path("apps/screenshots/<slug:public_id>/<str:name>.jpg", artifacts.screenshot, name="app-screenshot"),
    path("method/apps/", results.method_page, name="method-apps"),
]
