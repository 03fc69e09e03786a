"""Finding the vision model's weights, and downloading them once."""

import hashlib
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

MODEL = "facebook/dinov2-small"
FILE = "model.safetensors"
SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
ADVICE = f"Without a network, put {FILE} from huggingface.co/{MODEL} in a folder, and name it in PELICAT_MODEL_DIR."


class NoWeights(RuntimeError):
    """The built-in judge cannot run. The message says why, and may name a path, so it is not for visitors."""


def own_folder() -> str:
    return os.environ.get("PELICAT_MODEL_DIR", "").strip()


def location() -> Path | None:
    if folder := own_folder():
        path = Path(folder, FILE).expanduser().absolute()
        return path if path.is_file() else None
    # Imported late: it takes a tenth of a second, and most commands never need it.
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(MODEL, FILE)
    return Path(cached) if isinstance(cached, str) else None


@cache
def hash_of(path: Path, modified: float) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def find() -> Path:
    """The weights that the heads were fitted with. It uses no network. Raises NoWeights."""
    path = location()
    if not path and own_folder():
        raise NoWeights(f"PELICAT_MODEL_DIR holds no {FILE}. Get it from huggingface.co/{MODEL}.")
    if not path:
        raise NoWeights(f"The built-in judge's weights have not been downloaded. {ADVICE}")
    try:
        intact = hash_of(path, path.stat().st_mtime) == SHA256
    except OSError as error:
        raise NoWeights(f"The built-in judge's weights cannot be read: {error}") from error
    if not intact:
        raise NoWeights(f"{path.resolve()} is damaged, or is not the weights of {MODEL}. Delete it, and get it again.")
    return path


def fetch() -> Path:
    """As `find`, but it downloads them if they are missing."""
    if not own_folder() and not location():
        print(f"Downloading the built-in judge's weights, {MODEL} (88 MB, once).", file=sys.stderr, flush=True)
        # In a process of its own, since a download leaves threads behind and the caller may go on to fork.
        command = [sys.executable, "-P", str(Path(__file__).with_name("download.py")), MODEL, FILE]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
        if done.returncode:
            raise NoWeights(f"The built-in judge's weights could not be downloaded ({done.stdout.strip()}). {ADVICE}")
    return find()
