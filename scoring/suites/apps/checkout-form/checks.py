from scoring.browser.checks import check, expect, scene


async def enter(ui, **fields):
    for name, value in fields.items():
        await ui.fill(name, value)


async def push(ui, button="next"):
    await ui.focus(button)  # Lets errors shown on blur move the button before it is aimed at.
    await ui.click(button)


async def expect_errors(ui, *fields):
    shown = zip(await ui.attrs("error", "data-field"), await ui.texts("error"), strict=True)
    expect([field for field, text in shown if text], "fields with an error").same_items(fields)


async def to_delivery(ui):
    await enter(ui, name="Sam Sample", email="sam@example.com")
    await ui.press("Enter")


async def to_payment(ui, postcode="94107", country="United States"):
    await to_delivery(ui)
    await enter(ui, country=country, postcode=postcode)
    await ui.press("Enter")


@scene
async def wrong_postcode(ui):
    await to_payment(ui, "K1A", "Canada")


@check(critical=True)
async def places_an_order(ui):
    """Valid steps lead to a review with a tidy postcode and a masked card, and then to a confirmation."""
    await to_payment(ui, "k1a0b1", "Canada")
    await enter(ui, card="5555 5555 5555 4444", expiry="01/27", code="123")
    await push(ui)
    await ui.text("step").equals("Review")
    await ui.text("review-postcode").equals("K1A 0B1")
    await ui.text("review-card").matches(r"^\D*4444\D*$")
    await ui.number("total").equals(57)
    await ui.text("confirmation").equals("")
    await push(ui)
    await ui.text("confirmation").is_true()
    await ui.visible("next").is_false()


@check(critical=True)
async def invalid_step_shows_every_error(ui):
    """Next on an invalid step shows all of its errors and focuses the first invalid field."""
    await expect_errors(ui)
    await ui.fill("name", "   ")
    await push(ui)
    await expect_errors(ui, "name", "email")
    await ui.focused("name").is_true()
    await ui.fill("name", "Sam")
    await ui.press("Enter")
    await ui.focused("email").is_true()
    await ui.text("step").equals("Contact")


@check
async def email_rules(ui):
    """Near misses are refused, and an unusual but valid address is accepted."""
    await ui.fill("name", "Sam")
    for email in ["sam@example", "sam@example..com", "a@b@example.com"]:
        await ui.fill("email", email)
        await ui.press("Enter")
        await expect_errors(ui, "email")
    await ui.fill("email", " sam+tea@mail.example.org ")
    await ui.press("Enter")
    await ui.text("step").equals("Delivery")
    await expect_errors(ui)


@check
async def errors_clear_while_editing(ui):
    """An error goes once its field is valid, and the others stay."""
    await push(ui)
    await expect_errors(ui, "name", "email")
    await ui.fill("email", "sam@example.com")
    await expect_errors(ui, "name")


@check
async def postcode_follows_the_country(ui):
    """A postcode that was accepted is judged again after a change of country."""
    await to_payment(ui, "94107-1234")
    await push(ui, "back")
    await ui.select("country", "Netherlands")
    await ui.value("postcode").equals("94107-1234")
    await push(ui)
    await expect_errors(ui, "postcode")
    await ui.fill("postcode", "0123 AB")
    await ui.press("Enter")
    await expect_errors(ui, "postcode")
    await ui.fill("postcode", "1012ab")
    await ui.press("Enter")
    await ui.text("step").equals("Payment")


@check
async def shipping_follows_the_country(ui):
    """The total follows country and shipping, and Express falls back where it is not offered."""
    await to_delivery(ui)
    await ui.select("shipping", "express")
    await ui.number("total").equals(63)
    await ui.select("country", "Canada")
    await ui.number("total").equals(72)
    await ui.select("country", "Netherlands")
    await ui.value("shipping").equals("standard")
    await ui.number("total").equals(60.5)


@check
async def card_must_pass_luhn(ui):
    """A mistyped digit is refused, and so is a number of the wrong length that passes Luhn."""
    await to_payment(ui)
    await enter(ui, expiry="12/29", code="123")
    for card in ["4242 4242 4242 4241", "4222222222222"]:
        await ui.fill("card", card)
        await ui.press("Enter")
        await expect_errors(ui, "card")


@check
async def code_length_follows_the_card(ui):
    """A 15-digit card that starts with 37 needs a code of four digits."""
    await to_payment(ui)
    await enter(ui, card="3782 822463 10005", expiry="12/29", code="123")
    await ui.press("Enter")
    await expect_errors(ui, "code")
    await ui.fill("code", "1234")
    await ui.press("Enter")
    await ui.text("review-card").matches(r"^\D*0005\D*$")


@check(now="2026-10-31T18:00:00")
async def expiry_runs_to_the_month_end(ui):
    """On 31 October, September and month 13 are refused and October is accepted."""
    await to_payment(ui)
    await enter(ui, card="4242424242424242", code="123")
    for expiry in ["09/26", "13/27"]:
        await ui.fill("expiry", expiry)
        await ui.press("Enter")
        await expect_errors(ui, "expiry")
    await ui.fill("expiry", "10/26")
    await ui.press("Enter")
    await ui.text("step").equals("Review")


@check(critical=True)
async def back_keeps_everything(ui):
    """Back leaves an invalid step, and valid and unfinished values alike are kept."""
    await to_payment(ui)
    await ui.fill("card", "424")
    await push(ui, "back")
    await ui.value("postcode").equals("94107")
    await push(ui, "back")
    await ui.value("email").equals("sam@example.com")
    await push(ui)
    await push(ui)
    await ui.value("card").equals("424")
    await expect_errors(ui)
