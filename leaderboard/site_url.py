"""The site's address, for commands that print links."""

from django.conf import settings

USUAL = "http://127.0.0.1:8000"
FILE_NAME = "site-url"


def remember_site_url(url: str) -> None:
    (settings.DATA_DIR / FILE_NAME).write_text(url)


def site_url() -> str:
    """PELICAT_URL, or else where `serve` last ran on this data folder."""
    remembered = settings.DATA_DIR / FILE_NAME
    return settings.SITE_URL or (remembered.read_text() if remembered.exists() else USUAL)
