"""The one content policy under which artifacts run, in the judge and in previews."""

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
