from submissions.models.boards import Board, Result
from submissions.models.entries import BlockedPicture, Complaint, Contestant, Entry, EntryFile, Origin, ReviewEntry
from submissions.models.keys import ApiKey
from submissions.models.suites import StoredSuite
from submissions.models.visitors import Counter, Salt

__all__ = [
    "ApiKey",
    "BlockedPicture",
    "Board",
    "Complaint",
    "Contestant",
    "Counter",
    "Entry",
    "EntryFile",
    "Origin",
    "Result",
    "ReviewEntry",
    "Salt",
    "StoredSuite",
]
