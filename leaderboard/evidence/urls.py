from django.urls import path

from leaderboard.evidence import views

urlpatterns = [
    path("boards/<slug:slug>/evidence/", views.evidence, name="board-evidence"),
    path("snapshots/<slug:public_id>/", views.snapshot, name="snapshot"),
    path("snapshots/<slug:public_id>/share.png", views.share_image, name="snapshot-image"),
]
