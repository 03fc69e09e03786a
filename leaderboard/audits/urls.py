from django.urls import path

from leaderboard.audits import views

urlpatterns = [path("arena/judges/audit/<slug:name>.png", views.picture, name="audit-picture")]
