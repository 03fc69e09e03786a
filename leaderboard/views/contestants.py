from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def contestant(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "message.html", {"title": "Not built yet"}, status=501)
