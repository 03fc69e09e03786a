from django.urls import path

from leaderboard.boards.views import attempts, boards, cats_method, contestants, gallery, home, judges

urlpatterns = [
    path("", home.home, name="home"),
    path("gallery/", gallery.gallery, name="gallery"),
    path("gallery/shame/", gallery.shame, name="shame"),
    path("arena/judges/", judges.judges, name="judges"),
    path("boards/", boards.boards, name="boards"),
    path("boards/<slug:slug>/", boards.board, name="board"),
    path("boards/<slug:slug>/compare/", boards.compare, name="compare"),
    path("method/cats/", cats_method.cats_method, name="method-cats"),
    path("models/<slug:slug>/", contestants.contestant, name="contestant"),
    path("attempts/<slug:public_id>/", attempts.attempt, name="attempt"),
]
