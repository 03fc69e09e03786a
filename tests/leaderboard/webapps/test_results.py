"""Figures, coverage and evidence, as the pages and the API give them."""

import pytest
from lxml import html

from leaderboard.webapps import records, roster
from submissions import moderation
from submissions.models import Entry
from tests.support.apps import add_artifact, add_result, record_result, restart, write_task
from tests.support.pages import words

pytestmark = pytest.mark.usefixtures("folders")


def results(client, **query):
    answer = client.get("/api/v1/apps/results", query).json()
    return answer, {row["model"]: row for row in answer["results"]}


def table(client, section, **query):
    rows = html.fromstring(client.get("/apps/", query).text).xpath(f"//*[@id='{section}']//tbody/tr")
    return [[" ".join(cell.text_content().split()) for cell in row if cell.text_content().strip()] for row in rows]


def edit(folder, name):
    (folder / name).write_text((folder / name).read_text() + "\n# More.")
    restart()


def test_q_and_r_match_a_worked_example(client):
    add_result("acme/large", checks=9, probes=8)  # Q = 0.9 * 0.95 = 0.855
    add_result("acme/large", checks=7)  # Q = 0.7; with the first, a mean of 0.7775 and a deviation of 0.1096
    add_result("acme/large", "tally")
    add_result("acme/small", probes=0)  # Q = 0.75
    add_result("acme/small", "tally", source="<html>", ending="token_limit")

    answer, rows = results(client)
    large = {"rank": 1, "S": 0.9, "I": 0.95, "D": None, "Q": 0.88875, "R": 0.83395, "strict": 1, "attempts": 3}
    large |= {"low": 0, "high": 1, "perfect": 1}
    assert rows["acme/large"]["full"] == pytest.approx(large, abs=1e-5)
    assert answer["full"]["parts"] == ["S", "I"]
    assert table(client, "roster") == [
        ["1", "acme/large", "0.89 0.00 to 1.00", "33% 1 of 3", "0.83", "0.90", "0.95", "–", "1 of 3", "2 of 2"],
        ["2", "acme/small", "0.38 0.00 to 1.00", "50% 1 of 2", "0.38", "0.50", "0.00", "–", "1 of 2", "2 of 2"],
    ]
    assert table(client, "evidence")[1] == ["acme/small", "2", "2", "1", "1", "1", "0"]
    assert table(client, "shared") == []


def test_repeats_cost_no_rank(client):
    for checks in 10, 10, 0:
        add_result("acme/repeated", checks=checks)
    for checks in 10, 0:
        add_result("acme/repeated", "tally", checks=checks)
    add_result("acme/once", checks=9), add_result("acme/once", "tally", checks=0)

    repeated, once = (row["full"] for row in results(client)[1].values())
    assert (repeated["rank"], repeated["perfect"], repeated["attempts"], repeated["R"]) == (1, 3, 5, 0)
    assert (once["rank"], once["R"]) == (2, 0.45)


@pytest.mark.parametrize(
    ("large", "small", "sentence"),
    [
        ([10] * 8, [], "acme/large has a quality of 1.00, and no rival yet."),
        ([10] * 8, [10] * 8, "acme/large and acme/small share the lead with a quality of 1.00."),
        ([10] * 8, [1] * 8, "acme/large leads with a quality of 1.00, clearly ahead of the rest."),
        ([10] * 8, [8] * 8, "acme/large leads with a quality of 1.00, probably ahead of the rest."),
        ([10, 10], [10, 2], "The lead is not certain: acme/small could also be first."),
        ([10], [2], "One task is too few to say who is better."),
    ],
)
def test_a_sentence_says_who_leads_and_how_surely(client, folders, tmp_path, large, small, sentence):
    folders |= {f"task-{n}": write_task(tmp_path / "apps" / f"task-{n}") for n in range(6)}
    restart()
    for model, results in ("acme/large", large), ("acme/small", small):
        for task, checks in zip(folders, results, strict=False):
            add_result(model, task, checks=checks)
    assert sentence in client.get("/apps/").text


def test_a_newcomer_is_listed_apart_and_nothing_unattempted_is_pending(client, folders, tmp_path):
    folders["other"] = write_task(tmp_path / "apps" / "other")
    restart()
    for model in "acme/large", "acme/small":
        add_result(model), add_result(model, "tally")
    before = table(client, "shared")
    newcomer = add_result("acme/new", "other").entry.contestant

    assert table(client, "shared") == before and len(before) == 2
    assert table(client, "roster")[2][1:3] == ["acme/new", "Not yet comparable"]
    assert results(client)[1]["acme/new"]["shared"] is None
    page = client.get(f"/apps/models/{newcomer.slug}/").text
    assert page.count("Not attempted") == 2 and "Pending" not in page + client.get("/apps/").text


def test_judged_apps_never_join_the_arena(client):
    add_result("acme/large"), add_result("acme/small", checks=8)
    assert client.post("/api/v1/arena/ballots").status_code == 404


def test_what_is_missing_is_pending_and_the_subset_is_labelled(client):
    add_result("acme/large", checks=5), add_result("acme/large", "tally"), add_result("acme/small", checks=8)
    add_result("acme/small", "tally")
    waiting = add_artifact("acme/small", "tally")

    answer, rows = results(client)
    assert (rows["acme/small"]["full"], rows["acme/small"]["coverage"]) == (None, 1)
    assert answer["shared"]["tasks"] == ["counter"]
    assert [rows[model]["shared"]["Q"] for model in ("acme/large", "acme/small")] == [0.5, 0.8]
    assert table(client, "roster")[1] == ["–", "acme/small", "Pending", "1 of 2", "1 of 2"]
    assert [line[:3] for line in table(client, "shared")] == [["1", "acme/small", "0.80"], ["2", "acme/large", "0.50"]]
    assert "1 of 2 tasks · not the full-roster figure" in client.get("/apps/").text
    assert results(client, model=rows["acme/large"]["contestant_slug"])[0]["shared"]["tasks"] == ["counter", "tally"]

    record_result(waiting)
    assert results(client)[1]["acme/small"]["full"]["R"] == pytest.approx(0.9)


def test_a_changed_task_keeps_older_results_viewable_but_uncounted(client, folders):
    judged, zero = add_result("acme/large", checks=6), add_result("acme/small", source=None)
    edit(folders["counter"], "checks.py")
    assert [row["coverage"] for row in results(client)[1].values()] == [1, 0]
    page = client.get(judged.get_absolute_url()).text
    assert "Older checks" in page and "0.60" in page

    record_result(judged, checks=7)
    assert results(client)[1]["acme/large"]["shared"]["S"] == 0.7
    assert "0.60" in client.get(judged.get_absolute_url()).text

    edit(folders["counter"], "brief.md")
    assert [row["coverage"] for row in results(client)[1].values()] == [0, 0]
    artifact = client.get(f"/api/v1/apps/artifacts/{zero.entry.public_id}").json()
    assert (artifact["state"], artifact["S"], "# More." in artifact["prompt"]) == ("older_prompt", 0, False)


def test_staff_audit_withhold_and_send_back(client, admin_client):
    artifact = add_result("acme/large", checks=9)
    url, api = (
        f"/admin/leaderboard/artifact/{artifact.pk}/change/",
        f"/api/v1/apps/artifacts/{artifact.entry.public_id}",
    )
    assert url in admin_client.get("/admin/leaderboard/artifact/?needs=audit").text
    page = html.fromstring(admin_client.get(url).text)
    assert [cell.text for cell in page.xpath("//dd")] == ["the count", "1", "<b>2</b>"]
    assert 'data-testid="add"' in page.xpath("//pre")[-1].text
    picture = page.xpath("//div[@class='audit']//img/@src")[0]
    assert (admin_client.get(picture).status_code, client.get(picture).status_code) == (200, 302)

    admin_client.post(url, {"audited": "1"})
    assert results(client)[1]["acme/large"]["evidence"]["audited"] == 1
    assert url not in admin_client.get("/admin/leaderboard/artifact/?needs=audit").text

    screenshot = client.get(api).json()["screenshots"]["check_9"]
    admin_client.post(url, {"cause": "A private note"})
    row, withheld = results(client)[1]["acme/large"], client.get(api).json()
    assert (row["coverage"], row["judge_failures"], row["evidence"]["audited"]) == (0, 1, 0)
    assert (withheld["state"], withheld["S"], withheld["checks"]) == ("judge_failure", None, [])
    assert client.get(screenshot).status_code == 404
    page = client.get(artifact.get_absolute_url()).text
    assert "Judge failure" in page and "0.90" not in page and "private note" not in page
    assert not records.record_audit(type(artifact).objects.get(), "someone")


@pytest.mark.parametrize("remove", [moderation.hide, moderation.delete])
def test_a_removed_entry_leaves_every_page_at_once(client, remove):
    add_result("acme/small")
    for add in add_result, add_artifact:
        artifact = add("acme/large")
        name = artifact.entry.public_id
        own = [artifact.preview_url, artifact.get_absolute_url(), f"/api/v1/apps/artifacts/{name}"]
        lists = ["/apps/", "/apps/tasks/", "/api/v1/apps/results", "/api/v1/apps/tasks/counter"]
        assert {client.get(url).status_code for url in own + lists} == {200}
        remove(artifact.entry)
        assert {client.get(url).status_code for url in [*own, f"/apps/screenshots/{name}/presentation.jpg"]} == {404}
        assert not any("acme/large" in client.get(url).text for url in lists)


def test_any_text_that_a_page_showed_can_be_stored(client):
    artifact = add_artifact("acme/large")
    record_result(artifact, checks=9, seen="\0 \ud800 \\n")
    assert (
        client.get(f"/api/v1/apps/artifacts/{artifact.entry.public_id}").json()["checks"][9]["seen"]
        == "\ufffd \ufffd \\n"
    )


def test_only_an_operators_pages_are_previewed(client, folders, tmp_path):
    folders["server"] = write_task(tmp_path / "apps" / "server", "fullstack")
    page, server = add_result("acme/large"), add_result("acme/large", "server", source="import os  # <script>")
    policy = client.get(page.preview_url)["Content-Security-Policy"]
    assert "sandbox allow-scripts allow-forms;" in policy and "default-src 'none'" in policy
    tasks = client.get("/apps/tasks/?task=server")
    assert "frame-src testserver/apps/previews/" in tasks["Content-Security-Policy"]
    assert "not a live preview" in tasks.text and "import os  # &lt;script&gt;" in tasks.text
    assert client.get(f"/apps/previews/{server.entry.public_id}").status_code == 404
    Entry.objects.update(origin="upload")
    assert client.get(page.preview_url).status_code == 404


def test_the_selection_is_in_the_url(client):
    first, second = add_result("acme/large", checks=4), add_result("acme/large", checks=6)
    absent = add_result("acme/small", "tally").entry.contestant.slug
    query = {"task": "counter", "model": [absent, first.entry.contestant.slug, "nobody"], "size": "phone"}

    def panels(**more):
        page = html.fromstring(client.get("/apps/tasks/", query | more).text)
        return page, [" ".join(panel.text_content().split()) for panel in page.xpath("//*[@id='panels']/article")]

    page, (pending, shown) = panels()
    assert "Not attempted" in pending and "Checks0.40" in shown
    assert page.xpath("//*[@id='panels']/@class") == ["panels phone"]
    assert page.xpath("//*[@id='prompt']")[0].text.strip() == roster.find_task("counter").prompt.strip()
    assert not page.xpath("//iframe[not(ancestor::template)]")
    page, (_, shown) = panels(attempt=second.entry.public_id, play=second.entry.public_id, focus=query["model"][1])
    assert "Checks0.60" in shown and page.xpath("//iframe[not(ancestor::template)]/@src") == [second.preview_url]
    assert len(page.xpath("//article[@hidden]")) == 1
    assert client.get("/apps/tasks/?size=x&focus=%00&attempt=y&model=%00").status_code == 200
    assert client.get("/apps/tasks/?task=nothing").status_code == 404


def test_other_pages_lead_to_the_track(client):
    for path in "/apps/", "/apps/tasks/", "/method/apps/", "/api/v1/apps/results", "/api/v1/apps/tasks/counter":
        assert client.get(path).status_code == 200
    entry = add_result("acme/large", checks=9).entry
    assert "&lt;b&gt;2&lt;/b&gt;" in client.get(entry.get_absolute_url()).text
    assert entry.public_id in client.get(entry.contestant.get_absolute_url(), follow=True).text
    assert [task["task"] for task in client.get("/api/v1/apps/tasks").json()["results"]] == ["counter", "tally"]
    add_result("acme/large", source=None)
    for path in "/", "/gallery/", "/gallery/shame/", "/boards/":
        assert "acme/large" not in words(client.get(path))[0]


def test_samples_give_way_to_real_results_and_never_reach_production(client, settings):
    sample = add_result("demo/reference", sample=True)
    assert results(client)[0]["demo"] and "Samples." in client.get("/apps/").text
    add_result("acme/large")
    assert list(results(client)[1]) == ["acme/large"]
    assert client.get(f"/api/v1/apps/artifacts/{sample.entry.public_id}").json()["demo"]
    settings.PRODUCTION = True
    assert client.get(sample.preview_url).status_code == 404


def test_many_models_are_paged_in_a_fixed_number_of_queries(client, django_assert_max_num_queries):
    for number in range(27):
        add_result(f"acme/{number}", checks=number % 10)
    for path in "/apps/", "/apps/tasks/", "/api/v1/apps/results", "/api/v1/apps/tasks/counter":
        with django_assert_max_num_queries(7):
            assert client.get(path).status_code == 200
    assert [len(table(client, "roster", page=page)) for page in (1, 2, "x")] == [25, 2, 25]
    for path in "/api/v1/apps/results", "/api/v1/apps/tasks/counter":
        first = client.get(path, {"page_size": 20}).json()
        last = client.get(first["next"]).json()
        assert (len({row["model"] for row in first["results"] + last["results"]}), last["next"]) == (27, None)
