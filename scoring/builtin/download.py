"""A script that puts one file in the Hugging Face cache. It shows progress on stderr, and any cause on stdout."""

import sys

from huggingface_hub import hf_hub_download

if __name__ == "__main__":
    try:
        # The model is public, so the user's token has no business in the request.
        hf_hub_download(sys.argv[1], sys.argv[2], token=False)
    except Exception as error:
        cause = error.__cause__ or error
        print(str(cause).partition("\n")[0].rstrip(".") or type(cause).__name__)
        sys.exit(1)
