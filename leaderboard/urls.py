from django.urls import path

from leaderboard.views import (
    app_tasks,
    apps,
    artifacts,
    attempts,
    boards,
    cats_method,
    contestants,
    gallery,
    home,
    judges,
    snapshots,
)

urlpatterns = [
    path("", home.home, name="home"),
    path("gallery/", gallery.gallery, name="gallery"),
    path("gallery/shame/", gallery.shame, name="shame"),
    path("arena/judges/", judges.judges, name="judges"),
    path("boards/", boards.boards, name="boards"),
    path("boards/<slug:slug>/", boards.board, name="board"),
    path("boards/<slug:slug>/compare/", boards.compare, name="compare"),
    path("boards/<slug:slug>/evidence/", snapshots.evidence, name="board-evidence"),
    path("snapshots/<slug:public_id>/", snapshots.snapshot, name="snapshot"),
    path("method/cats/", cats_method.cats_method, name="method-cats"),
    path("models/<slug:slug>/", contestants.contestant, name="contestant"),
    path("attempts/<slug:public_id>/", attempts.attempt, name="attempt"),
    path("apps/", apps.results_page, name="apps"),
    path("apps/tasks/", app_tasks.tasks_page, name="app-tasks"),
    path("apps/models/<slug:slug>/", apps.model_page, name="app-model"),
    path("apps/previews/<slug:public_id>", artifacts.preview, name="app-preview"),
    path("apps/screenshots/<slug:public_id>/<str:name>.jpg", artifacts.screenshot, name="app-screenshot"),
    path("method/apps/", apps.method_page, name="method-apps"),
]
