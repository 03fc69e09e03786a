from django.urls import path, re_path
from django.views.generic import TemplateView

from submissions.uploaders import SECRET
from submissions.views import images, manage, method, mine, result, upload

ENTRY = r"^entries/(?P<public_id>[a-z0-9]+)/"

urlpatterns = [
    path("upload/", upload.upload, name="upload"),
    path("mine/", mine.mine, name="mine"),
    re_path(rf"^mine/(?P<secret>{SECRET})/$", mine.join, name="mine-join"),
    re_path(ENTRY + r"$", result.result, name="entry"),
    re_path(ENTRY + r"(?P<image>picture|thumbnail|animation|share)\.png$", images.image, name="entry-image"),
    re_path(ENTRY + r"manage/(?P<token>[\w-]+)/$", manage.manage, name="entry-manage"),
    re_path(ENTRY + r"report/$", manage.complain, name="entry-report"),
    path("method/", method.pelican_method, name="method"),
    path("privacy/", TemplateView.as_view(template_name="privacy.html"), name="privacy"),
]
