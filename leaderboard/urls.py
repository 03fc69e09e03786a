from django.urls import path

from leaderboard.views import attempts, boards, contestants, gallery, home

urlpatterns = [
    path("", home.home, name="home"),
    path("gallery/", gallery.gallery, name="gallery"),
    path("boards/", boards.boards, name="boards"),
    path("boards/<slug:slug>/", boards.board, name="board"),
    path("models/<slug:slug>/", contestants.contestant, name="contestant"),
    path("attempts/<slug:public_id>/", attempts.attempt, name="attempt"),
]
