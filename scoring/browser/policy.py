"""The one content policy under which artifacts run, in the judge and in previews."""

import re
from pathlib import Path

CONTENT_TYPES = {"html": "text/html; charset=utf-8", "svg": "image/svg+xml; charset=utf-8"}
POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'unsafe-inline' 'unsafe-eval'",
        "style-src 'unsafe-inline'",
        "img-src data: blob:",
        "font-src data:",
        "media-src data: blob:",
        "worker-src 'none'",
        "form-action 'none'",
        "base-uri 'none'",
    ]
)
# The preview frame's `sandbox` attribute. Forms are allowed so that submit events fire; the policy stops the request.
# With allow-same-origin a preview would be the site itself.
PREVIEW_SANDBOX = "allow-scripts allow-forms"
PREVIEW_SCRIPT = (Path(__file__).parent / "js" / "preview.js").read_text()
# Where that script goes: after the doctype, or just inside the root element.
PROLOGUES = {
    "html": re.compile(r"(?>\s+|<!--.*?-->)*+<!doctype[^>]*>", re.IGNORECASE | re.DOTALL),
    "svg": re.compile(
        r"""(?>\s+|<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+<svg(?>[^>"']|"[^"]*"|'[^']*')*+(?<!/)>""",
        re.DOTALL,
    ),
}


def preview_headers(kind: str) -> dict[str, str]:
    """The sandbox is in the header too, so a preview has no origin even when its address is opened directly.

    The page that frames it needs `frame-src 'self'`, or the artifact could navigate its frame to another site.
    """
    return {
        "Content-Type": CONTENT_TYPES[kind],
        "Content-Security-Policy": f"{POLICY}; sandbox {PREVIEW_SANDBOX}; frame-ancestors 'self'",
        # The content policy does not govern WebRTC or prefetching. Chromium obeys this from version 152.
        "Connection-Allowlist": "(); webrtc=block",
        "X-DNS-Prefetch-Control": "off",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }


def preview_document(source: str, kind: str) -> str:
    """The artifact with the preview's own script put before its first script."""
    source = source.removeprefix("\ufeff")
    prologue = PROLOGUES[kind].match(source)
    if prologue is None and kind == "svg":
        return source
    at = prologue.end() if prologue else 0
    script = f"<![CDATA[{PREVIEW_SCRIPT}]]>" if kind == "svg" else PREVIEW_SCRIPT
    return f"{source[:at]}<script>{script}</script>{source[at:]}"
