import re
from typing import Any

from django import forms

from scoring.svg.limits import MAX_BYTES
from submissions.errors import Declined

# Control characters, and the marks that would let a name reverse the text around it.
INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class LineField(forms.CharField):
    def __init__(self, *, noun: str, max_length: int) -> None:
        too_long = f"The {noun} can have %(limit_value)d characters, and has %(show_value)d."
        super().__init__(required=False, max_length=max_length, error_messages={"max_length": too_long})

    def to_python(self, value: Any) -> str:
        return " ".join(INVISIBLE.sub(" ", super().to_python(value) or "").split())


class VisitorForm(forms.Form):
    def valid_data(self) -> dict[str, Any]:
        """Raises Declined."""
        if not self.is_valid():
            raise Declined(422, " ".join(str(error) for errors in self.errors.values() for error in errors))
        return self.cleaned_data


class UploadForm(VisitorForm):
    file = forms.FileField(required=False, allow_empty_file=True)
    svg = forms.CharField(required=False, strip=False)
    form_key = forms.CharField(required=False, max_length=64)
    model = LineField(noun="model name", max_length=80)
    author = LineField(noun="author name", max_length=80)
    mode = forms.ChoiceField(choices=[(mode, mode) for mode in ("listed", "unlisted", "check")], required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["mode"] = data.get("mode") or "listed"
        if data.get("file") is not None:
            data["raw"] = data["file"].read(MAX_BYTES + 1)
        elif data.get("svg", "").strip():
            # The mark outranks any encoding that pasted text still declares. Forms turn each line end into CRLF.
            data["raw"] = data["svg"].lstrip("\ufeff").replace("\r\n", "\n").encode("utf-8-sig")
        elif not self.errors:
            raise forms.ValidationError("There is no drawing: choose a file or paste an SVG.")
        return data


class ComplaintForm(VisitorForm):
    reason = LineField(noun="reason", max_length=300)
