from django.urls import path, re_path

from arena.ballots import TOKEN
from arena.views import images, standings, voting

BALLOT = rf"^arena/ballots/(?P<token>{TOKEN})/"

urlpatterns = [
    path("arena/", voting.pair, name="arena"),
    path("arena/votes/", voting.vote, name="arena-vote"),
    re_path(BALLOT + r"$", voting.revealed, name="arena-reveal"),
    re_path(BALLOT + r"(?P<side>left|right)-(?P<image>picture|animation)\.png$", images.image),
    path("arena/standings/", standings.standings, name="arena-standings"),
    path("method/arena/", standings.method, name="method-arena"),
]
