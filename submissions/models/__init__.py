from submissions.models.boards import Board, Result
from submissions.models.entries import Contestant, Entry, EntryFile, Origin
from submissions.models.keys import ApiKey
from submissions.models.places import Charge, Place
from submissions.models.review import BlockedPicture, Complaint, FlaggedPicture, ReviewEntry
from submissions.models.suites import StoredSuite
from submissions.models.visitors import Counter, Salt

__all__ = [
    "ApiKey",
    "BlockedPicture",
    "Board",
    "Charge",
    "Complaint",
    "Contestant",
    "Counter",
    "Entry",
    "EntryFile",
    "FlaggedPicture",
    "Origin",
    "Place",
    "Result",
    "ReviewEntry",
    "Salt",
    "StoredSuite",
]
