import json
from datetime import timedelta

import pytest
from django.utils import timezone

from jobs.models import Job
from scoring.models import Measurement, Score
from submissions import moderation
from submissions.models import Board, Entry
from tests.support.drawings import PELICAN, drawing
from tests.support.provider import HANG_UP, Raw, error, pelican_verdict
from tests.support.work import scored_upload, work

pytestmark = pytest.mark.django_db


def totalling(total, **fields):
    return pelican_verdict((10, 10, total - 30, 5, 5), **fields)


def test_the_judge_sees_the_picture_and_no_name(provider, client):
    entry = scored_upload(PELICAN, model="acme-secret", author="author-secret")
    (request,) = provider.requests
    assert "secret" not in json.dumps(request)
    schema = request["response_format"]["json_schema"]["schema"]
    assert schema["$defs"]["Riding"]["properties"]["points"] == {"type": "integer", "enum": list(range(26))}
    assert entry.score.measurements.get(kind="verdict").call["cost"] == 0.001


def test_two_close_runs_go_out_together_and_are_averaged(provider, settings):
    settings.JUDGE_RUNS, provider.delay = 2, 1
    provider.script.extend([totalling(45, comment="High."), totalling(40, comment="Low.")])
    score = scored_upload(PELICAN).score
    assert (score.value, score.detail["vision"], score.detail["verdict"]["comment"]) == (63, 42.5, "Low.")
    assert provider.peak_in_flight == len(provider.requests) == 2


def test_two_distant_runs_are_settled_by_a_third(provider, settings):
    settings.JUDGE_RUNS = 2
    provider.script.extend([totalling(46, comment="Middle."), totalling(40), totalling(55)])
    score = scored_upload(PELICAN).score
    assert (score.value, score.detail["verdict"]["comment"]) == (66, "Middle.")


def test_the_same_picture_cannot_roll_again_and_has_one_row(provider):
    provider.script.extend([totalling(40), totalling(55)])
    first, again = scored_upload(PELICAN), scored_upload(f"Here you are:\n```svg\n{PELICAN}```")
    assert first.score.value == again.score.value == 60 and len(provider.requests) == 1
    assert list(Entry.objects.listed()) == [first]
    moderation.set_listing(first, False)
    assert list(Entry.objects.listed()) == [again]
    assert Board.objects.get().histogram() == {60: 1}


def test_a_new_judge_makes_a_new_score_and_board(provider, settings):
    old = scored_upload(PELICAN).score
    settings.JUDGE = "x-ai/grok-4.3"
    assert scored_upload(PELICAN).score.engine != old.engine
    assert Score.objects.count() == Board.objects.count() == 2
    with pytest.raises(TypeError):
        old.save()


def test_a_verdict_is_found_among_thinking_and_fences(provider):
    provider.script.append(f"<think>{json.dumps(totalling(55))}</think>```json\n{json.dumps(totalling(40))}\n```")
    assert scored_upload(PELICAN).score.value == 60


def test_bad_verdicts_get_three_tries_then_wait_for_staff(provider):
    provider.script.extend([totalling(56), "Lovely!", pelican_verdict((True, 1, 1, 1, 1))])
    entry = scored_upload(PELICAN)
    assert (entry.status, entry.score) == ("failed", None) and "3 tries" in entry.reason
    assert Measurement.objects.filter(kind="unused", reply="Lovely!").exists()
    assert moderation.retry(entry)
    work()
    assert Entry.objects.get().score.value == 70


def test_an_outage_loses_nothing(provider):
    provider.script.extend([HANG_UP, Raw(502, b"<html>"), error(503, headers={"Retry-After": 30})])
    assert scored_upload(PELICAN).status == "judging"
    assert Job.objects.get().due_at > timezone.now() + timedelta(seconds=15)
    work(hurry=True)
    assert Entry.objects.get().score.value == 70


def test_a_day_of_faults_ends_in_a_missing_score(provider):
    provider.default = lambda request: error(429, headers={"Retry-After": 30})
    scored_upload(PELICAN)
    Job.objects.update(failing_since=timezone.now() - timedelta(hours=25))
    work(hurry=True)
    entry = Entry.objects.get()
    assert (entry.status, entry.score, Job.objects.count()) == ("failed", None, 0)


def test_a_providers_own_words_are_for_staff_only(provider, settings, client, admin_client):
    settings.PROVIDER_KEY = "sk-hush"
    provider.script.append(error(413, "Account 77 has no key sk-hush"))
    entry = scored_upload(drawing())
    staff = admin_client.get(f"/admin/submissions/entry/{entry.pk}/change/").text
    assert "Account 77" in staff and "sk-hush" not in staff
    for path in entry.get_absolute_url(), f"/api/v1/submissions/{entry.public_id}":
        assert "answered 413" in client.get(path).text and "Account 77" not in client.get(path).text
