from django.urls import path

from leaderboard.boards.views import attempts, boards, cats_method, compare, contestants, gallery, home, judges

urlpatterns = [
    path("", home.home, name="home"),
    path("gallery/", gallery.gallery, name="gallery"),
    path("gallery/shame/", gallery.shame, name="shame"),
    path("arena/judges/", judges.judges, name="judges"),
    path("boards/", boards.boards, name="boards"),
    path("boards/<slug:slug>/", boards.board, name="board"),
    path("boards/<slug:slug>/share.png", boards.share_image, name="board-image"),
    path("boards/<slug:slug>/compare/", compare.compare, name="compare"),
    path("boards/<slug:slug>/compare/share.png", compare.share_image, name="compare-image"),
    path("method/cats/", cats_method.cats_method, name="method-cats"),
    path("models/", contestants.models, name="models"),
    path("models/<slug:slug>/share.png", contestants.share_image, name="contestant-image"),
    path("models/<slug:slug>/", contestants.contestant, name="contestant"),
    path("attempts/<slug:public_id>/", attempts.attempt, name="attempt"),
]
