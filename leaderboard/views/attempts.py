from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def attempt(request: HttpRequest, public_id: str) -> HttpResponse:
    return render(request, "message.html", {"title": "Not built yet"}, status=501)
