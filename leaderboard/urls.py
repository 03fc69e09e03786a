from django.urls import include, path

from leaderboard.folders import import_from_folders

urlpatterns = [path("", include(urls)) for urls in import_from_folders("urls")]
