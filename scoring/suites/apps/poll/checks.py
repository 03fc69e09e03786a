import re
from urllib.parse import urlsplit

from scoring.browser.checks import check, expect, hook, scene, together

OPTIONS = ["Picnic", "Bowling", "Cinema"]
JSON = {"Content-Type": "application/json"}


async def create(client, options=OPTIONS, question="Where shall we go?"):
    body = {"question": question, "options": options}
    return (await client.request("POST", "/api/polls", json=body, status=201)).json["id"]


async def vote(client, poll, option, status=200):
    return await client.request("POST", f"/api/polls/{poll}/vote", json={"option": option}, status=status)


async def crowd(ui, poll, *options):
    for option in options:
        await vote(ui.client(), poll, option)


async def close(client, poll, status=200):
    return await client.request("POST", f"/api/polls/{poll}/close", json={}, status=status)


async def seen_by(client, poll):
    return (await client.request("GET", f"/api/polls/{poll}", status=200)).json


async def marks_on(ui, label):
    """How an option looks and what it says, apart from its own label and figures."""
    option = hook("option", containing=label)
    return await ui.look(option), re.sub(rf"{label}|\d", "", await ui.text(option))


@scene
async def an_open_poll(ui):
    poll = await create(ui, ["Picnic by the lake", "Bowling", "Open-air cinema"], "Where shall we go this summer?")
    await crowd(ui, poll, 0, 0, 0, 1, 2, 2)
    await vote(ui, poll, 0)
    await ui.goto(f"/p/{poll}")
    await ui.count("share").equals(3)


@check(critical=True)
async def creates_from_the_page(ui):
    """Twin options get a message. Mended, the poll opens without its blank lines and spaces, and stays text."""
    await ui.request("GET", "/api/polls/999999", status=404)
    await ui.fill("new-question", "Is <i>this</i> fine?")
    await ui.fill("new-options", "Yes\nyes")
    await ui.click("create")
    await ui.text("error").is_true()
    await ui.fill("new-question", " Is <i>this</i> fine? ")
    await ui.fill("new-options", " <b>Yes</b> \n\nNo, thanks\n")
    await ui.click("create")
    await ui.texts("label").equals(["<b>Yes</b>", "No, thanks"])
    await ui.text("question").equals("Is <i>this</i> fine?")
    poll = await seen_by(ui, urlsplit(await ui.path().matches("^/p/.")).path.split("/")[2])
    expect([poll["question"], *poll["options"]], "the stored texts").equals(
        ["Is <i>this</i> fine?", "<b>Yes</b>", "No, thanks"]
    )


@check(critical=True)
async def voting_again_moves_the_vote(ui):
    """A vote by mouse, then one by keyboard after a reload, leave one vote."""
    poll = await create(ui.client())
    await ui.goto(f"/p/{poll}")
    await ui.click(hook("option")[0] / "vote")
    await ui.numbers("votes").equals([1, 0, 0])
    await ui.reload()
    await ui.texts(hook("option", mine=True) / "label").equals(["Picnic"])
    await ui.focus(hook("option")[2] / "vote")
    await ui.press("Enter")
    await ui.numbers("votes").equals([0, 0, 1])
    await ui.texts(hook("option", mine=True) / "label").equals(["Cinema"])


@check(critical=True)
async def results_are_kept_until_voting(ui):
    """Neither the page nor the API gives results to someone who has not voted, even the creator."""
    poll = await create(ui)
    await crowd(ui, poll, 1, 1, 2)
    for client in (ui, ui.client()):
        seen = await seen_by(client, poll)
        expect([seen["mine"], seen["votes"], seen["shares"]], "mine, votes and shares").equals([None] * 3)
    await ui.goto(f"/p/{poll}")
    await ui.texts("label").equals(OPTIONS)
    await ui.texts("votes").map(any).is_false()
    await ui.texts("share").map(any).is_false()
    await ui.click(hook("option")[0] / "vote")
    await ui.numbers("share").equals([25, 50, 25])


@check
async def shares_add_up(ui):
    """Points left over go to the largest remainders, and to the earlier option in a tie."""
    poll, voter = await create(ui.client(), [*OPTIONS, "Zoo"]), ui.client()
    await vote(voter, poll, 3)
    for options, shares in [([1, 2], [0, 34, 33, 33]), ([3, 3, 3], [0, 17, 17, 66]), ([2], [0, 14, 29, 57])]:
        await crowd(ui, poll, *options)
        expect((await seen_by(voter, poll))["shares"], "shares").equals(shares)


@check(critical=True)
async def only_the_creator_closes(ui):
    """Nobody else can close the poll. Once the creator has, no vote is added or moved, even after a restart."""
    poll, voter = await create(ui), ui.client()
    await vote(voter, poll, 1)
    await close(voter, poll, 403)
    await close(ui.client(), poll, 403)
    await ui.goto(f"/p/{poll}")
    await ui.click("close")
    await ui.texts(hook("option", winner=True) / "label").equals(["Bowling"])
    await ui.enabled("vote").is_false()
    await close(ui, poll, None)  # Whatever it answers, closing again must not reopen the poll.
    await ui.restart_server()
    await vote(voter, poll, 0, 409)
    await vote(ui.client(), poll, 0, 409)
    expect((await seen_by(ui.client(), poll))["votes"], "votes, as a visitor sees them").equals([0, 1, 0])


@check
async def ties_share_the_win(ui):
    """An open poll has no winner, a closed tie has two, which are marked, and a poll without votes has none."""
    creator = ui.client()
    tied, empty = await create(creator), await create(creator)
    await crowd(ui, tied, 0, 0, 0, 1, 1, 2, 2)
    await vote(ui, tied, 2)
    await ui.goto(f"/p/{tied}")
    await ui.numbers("votes").equals([3, 2, 3])
    await ui.count(hook("option", winner=True)).equals(0)
    await ui.enabled("close").is_false()
    await close(creator, tied)
    await ui.reload()
    await ui.texts(hook("option", winner=True) / "label").equals(["Picnic", "Cinema"])
    expect(await marks_on(ui, "Picnic"), "the look of a winner").differs_from(await marks_on(ui, "Bowling"))
    await close(creator, empty)
    await ui.goto(f"/p/{empty}")
    await ui.numbers("share").equals([0, 0, 0])
    await ui.count(hook("option", winner=True)).equals(0)


@check
async def refuses_bad_input(ui):
    """Bad polls and votes get 400 and disturb nothing, an unknown poll gets 404, and the largest poll is made."""
    for options in [["A"], list("ABCDEFG"), ["Été", " éTÉ"], ["A", "x" * 41], "AB"]:
        await ui.request("POST", "/api/polls", json={"question": "Which?", "options": options}, status=400)
    for question in [" ", "x" * 121, 7]:
        await ui.request("POST", "/api/polls", json={"question": question, "options": OPTIONS}, status=400)
    await create(ui.client(), [letter * 40 for letter in "abcdeé"], "é" * 120)
    poll, voter = await create(ui.client()), ui.client()
    await vote(voter, poll, 0)
    for option in [-1, 3, 1.5, None]:
        await vote(voter, poll, option, 400)
    for path in ["/api/polls", f"/api/polls/{poll}/vote"]:
        for body in ["{", "[]", "{}"]:
            await voter.request("POST", path, content=body, headers=JSON, status=400)
    await vote(voter, 999999, 0, 404)
    await close(voter, 999999, 404)
    expect((await seen_by(voter, poll))["votes"], "votes").equals([1, 0, 0])


@check
async def simultaneous_votes_count_once_each(ui):
    """Five browsers at once make five votes, and five votes at once from one browser make one."""
    voter = ui.client()
    poll = await create(voter)
    await together(*(vote(ui.client(), poll, 0) for _ in range(5)))
    await together(*(vote(ui.client(voter.cookies), poll, 1) for _ in range(5)))
    expect((await seen_by(voter, poll))["votes"], "votes").equals([5, 1, 0])


@check
async def polls_are_separate_and_kept(ui):
    """A browser has a vote in each poll, and is still the voter and the creator after a restart."""
    voter = ui.client()
    first, second = await create(voter), await create(voter)
    await vote(voter, first, 0)
    expect((await seen_by(voter, second))["votes"], "results of the other poll").equals(None)
    await vote(voter, second, 2)
    await ui.restart_server()
    expect([(await seen_by(voter, poll))["mine"] for poll in (first, second)], "choices").equals([0, 2])
    expect((await vote(voter, second, 1)).json["votes"], "votes").equals([0, 1, 0])
    expect((await close(voter, first)).json["closed"], "closed").is_true()
