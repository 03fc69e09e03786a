from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from submissions.views.upload import form_context


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "submissions/upload.html", form_context())
