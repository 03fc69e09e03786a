from typing import Any

import pydantic
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import Query, Router
from ninja.errors import ValidationError

from arena import schemas
from arena.ballots import LIFETIME_SECONDS, SIDES, read_ballot
from arena.dealing import deal, find_task
from arena.models import Pool, Standing, Vote
from arena.reveals import Side, reveal
from arena.seen import seen_by
from arena.standings import by_elo, choose_pool, stocked_pools
from arena.voting import cast_vote
from submissions.addresses import address_hash
from submissions.models import Entry
from submissions.models.suites import private_suites, public_suites
from submissions.schemas import LARGEST_PAGE, PAGE, Error

router = Router(tags=["Arena"])

OPTIONAL_BODY = {"requestBody": {"content": {"application/json": {"schema": schemas.PoolChoice.json_schema()}}}}
FIGURES = ["id", "elo", "games", "both_bad", "rating", "low", "high", "rank_low", "rank_high", "provisional"]


def next_page(request: HttpRequest, cursor: str) -> str:
    query = request.GET.copy()
    query["cursor"] = cursor
    return request.build_absolute_uri(f"?{query.urlencode()}")


def chosen_in_body(request: HttpRequest) -> schemas.PoolChoice:
    try:
        if request.content_type == "application/json":
            return schemas.PoolChoice.model_validate_json(request.body or "{}")
        return schemas.PoolChoice.model_validate(request.POST.dict())
    except pydantic.ValidationError as error:
        raise ValidationError([{**problem, "loc": ("body", *problem["loc"])} for problem in error.errors()]) from error


@router.post(
    "/arena/ballots",
    response={200: schemas.DealtBallot, frozenset({400, 403, 404, 422}): Error},
    openapi_extra=OPTIONAL_BODY,
)
def create_ballot(request: HttpRequest, where: Query[schemas.PoolChoice]) -> HttpResponse:
    """Deal two anonymous drawings of one task. Name a suite in the query or the body, or leave it to chance."""
    body = chosen_in_body(request)
    ballot, pool, task_id = deal(body.suite or where.suite, seen=seen_by(request))
    task = find_task(pool.suite, task_id)
    site = request.build_absolute_uri("/")[:-1]
    pictures = {
        side: {
            "image_url": site + ballot.image_url(side),
            "animation_url": site + ballot.image_url(side, "animation") if task.animated else None,
        }
        for side in SIDES
    }
    about = {"suite": pool.suite, "task": task.id, "prompt": task.prompt}
    return JsonResponse({"ballot": ballot.token, "expires_in": LIFETIME_SECONDS, **about, **pictures})


@router.post("/arena/votes", response={200: schemas.Reveal, frozenset({400, 403, 409, 410, 422, 429}): Error})
def create_vote(request: HttpRequest, vote: schemas.MarkedBallot) -> HttpResponse:
    """Vote, and learn who drew what. 409: spent. 410: expired, or a drawing was withdrawn. 429: wait and resend."""
    ballot = read_ballot(vote.ballot)
    cast = cast_vote(ballot, choice=Vote.Choice[vote.choice.upper()], address=address_hash(request))
    sides = {name: side and describe_side(request, side) for name, side in zip(SIDES, reveal(cast), strict=True)}
    return JsonResponse({"counted": cast.change is not None, **sides})


def describe_side(request: HttpRequest, side: Side) -> dict[str, Any]:
    entry, contestant = side.entry, side.entry.contestant
    return {
        "entry": entry.public_id,
        "url": request.build_absolute_uri(entry.get_absolute_url()),
        "contestant": contestant.name if contestant else entry.name,
        "model": contestant.model if contestant else None,
        "self_reported": not contestant,
        "score": side.score,
        "board": side.board.slug if side.board else None,
        "maximum": side.board.maximum if side.board else None,
        "mock": side.mock,
        "elo": side.elo,
        "change": side.change,
        "games": side.games,
    }


@router.get("/arena/standings", response={200: schemas.CrowdStandings, frozenset({404, 422}): Error})
def list_standings(
    request: HttpRequest,
    where: Query[schemas.PoolChoice],
    cursor: str = Query("", pattern=r"^(-?[0-9]{1,6}\.[0-9]{1,20}_[0-9]{1,18})?$"),
    page_size: int = Query(PAGE, ge=1, le=LARGEST_PAGE),
) -> HttpResponse:
    """The crowd's ratings in one suite, by default the most voted on. Each upload has a row of its own."""
    pool = choose_pool(stocked_pools(), where.suite)
    if not pool and where.suite and where.suite not in public_suites():
        raise Http404
    elo, _, pk = cursor.partition("_")
    rows = standing_rows(pool, (float(elo), int(pk)) if cursor else None, page_size + 1) if pool else []
    last = rows[page_size - 1] if len(rows) > page_size else None
    pool = pool or Pool(suite=where.suite)
    about = {"suite": pool.suite, "votes": pool.votes, "excluded_votes": pool.excluded}
    more = last and next_page(request, f"{last['elo']:.20f}_{last['id']}")
    return JsonResponse({**about, "fitted_at": pool.fitted_at, "results": rows[:page_size], "next": more})


def standing_rows(pool: Pool, below: tuple[float, int] | None, count: int) -> list[dict[str, Any]]:
    names = ["contestant__name", "contestant__model", "entry__public_id", "entry__claimed_model"]
    # As one query, SQLite walks through every equal Elo, and unvoted uploads make it miss the 1.5 times target.
    runs = [Q(elo=below[0], pk__lt=below[1]), Q(elo__lt=below[0])] if below else [Q()]
    queries = [by_elo(pool, kind).filter(run) for kind in Standing.Kind for run in runs]
    rows = [
        {
            "contestant": name or typed or Entry.UNNAMED,
            "model": model,
            "entry": entry,
            "self_reported": not name,
            **dict(zip(FIGURES, figures, strict=True)),
        }
        for query in queries
        for name, model, entry, typed, *figures in query.values_list(*names, *FIGURES)[:count]
    ]
    return sorted(rows, key=lambda row: (row["elo"], row["id"]), reverse=True)


@router.get("/arena/votes", response={200: schemas.LoggedVotes, 422: Error})
def list_votes(
    request: HttpRequest,
    where: Query[schemas.PoolChoice],
    cursor: int = Query(0, ge=0, lt=2**63, description="The id of the last vote that you have."),
    page_size: int = Query(PAGE, ge=1, le=LARGEST_PAGE),
) -> HttpResponse:
    """The vote log, without voters: enough to replay Elo."""
    pools = Pool.objects.filter(suite=where.suite) if where.suite else Pool.objects.all()
    pools = pools.exclude(suite__in=private_suites())
    # A pool at a time. Given several, SQLite sorts the whole log, and misses the 50 ms target.
    votes = [vote for pool in pools for vote in logged_votes(pool, cursor, page_size + 1)]
    votes.sort(key=lambda vote: vote["id"])
    more = next_page(request, str(votes[page_size - 1]["id"])) if len(votes) > page_size else None
    return JsonResponse({"results": votes[:page_size], "next": more})


def logged_votes(pool: Pool, after: int, count: int) -> list[dict[str, Any]]:
    def side(standing: int, listed: bool, entry: str, contestant: str | None) -> dict[str, Any]:
        return {"standing": standing, "entry": entry if listed else None, "contestant": contestant if listed else None}

    sides = [name + part for name in SIDES for part in ("_standing", "__shown", "__public_id", "__contestant__name")]
    votes = Vote.objects.filter(pool=pool, pk__gt=after).order_by("pk")
    choices = [name.lower() for name in Vote.Choice.names]
    return [
        {
            "id": pk,
            "suite": pool.suite,
            "task": task,
            "choice": choices[choice],
            "excluded": excluded,
            "created_at": created_at,
            "left": side(*rest[:4]),
            "right": side(*rest[4:]),
        }
        for pk, task, choice, excluded, created_at, *rest in votes.values_list(
            "pk", "left__task", "choice", "voter__excluded", "created_at", *sides
        )[:count]
    ]
