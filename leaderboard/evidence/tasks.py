from jobs.models import Job
from jobs.queue import handler
from leaderboard.evidence.gathering import header_of, records_of
from leaderboard.evidence.models import Snapshot
from leaderboard.evidence.records import Fingerprint


@handler("seal")
def seal(job: Job) -> None:
    """This reads every verdict, so it is not done under a run's lock. What it hashes never changes."""
    snapshot = Snapshot.objects.select_related("board").get(pk=job.subject)
    fingerprint = Fingerprint(header_of(snapshot.board, snapshot))
    for record in records_of(snapshot.board, snapshot):
        fingerprint.add(record)
    Snapshot.objects.filter(pk=snapshot.pk, fingerprint="").update(fingerprint=str(fingerprint))
