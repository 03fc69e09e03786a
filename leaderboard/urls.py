from django.urls import include, path

urlpatterns = [
    path("", include("leaderboard.boards.urls")),
    path("", include("leaderboard.evidence.urls")),
    path("", include("leaderboard.webapps.urls")),
]
