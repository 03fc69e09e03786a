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
    await ui.number("total").equals(53)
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
    await ui.visible("back").is_false()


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
    for email in [
        "sam@example",
        "sam@example..com",
        "a@b@example.com",
        "@example.com",
        "s am@example.com",
        "sam@example.com.",
    ]:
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
    """An accepted postcode is judged again after a change of country, and Review shows it in that form."""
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
    await enter(ui, card=" 4242424242424242 ", expiry="12/29", code="123")
    await ui.press("Enter")
    await ui.text("review-postcode").equals("1012 AB")


@check
async def shipping_follows_the_country(ui):
    """The total follows country and shipping, and Express falls back where it is not offered."""
    await to_delivery(ui)
    await ui.text("country").equals("United States")
    await ui.value("shipping").equals("standard")
    await ui.select("shipping", "express")
    await ui.number("total").equals(63)
    await ui.select("country", "Canada")
    await ui.number("total").equals(72)
    await ui.select("country", "Netherlands")
    await ui.value("shipping").equals("standard")
    await ui.number("total").equals(60.5)
    if await ui.enabled("shipping"):
        await ui.focus("shipping")
        await ui.press("ArrowDown")
        await ui.value("shipping").equals("standard")


@check
async def card_must_pass_luhn(ui):
    """Empty fields are refused, as are a mistyped digit and numbers of the wrong length that pass Luhn."""
    await to_payment(ui)
    await push(ui)
    await expect_errors(ui, "card", "expiry", "code")
    await ui.focused("card").is_true()
    await enter(ui, expiry="12/29", code="123")
    for card in ["4242 4242 4242 4241", "4222222222222", "4242 4242 4242 424"]:
        await ui.fill("card", card)
        await ui.press("Enter")
        await expect_errors(ui, "card")


@check
async def code_length_follows_the_card(ui):
    """A 15-digit card that starts with 34 or 37 needs a code of four digits, and others need three."""
    await to_payment(ui)
    await ui.fill("expiry", "12/29")
    for card, code in [("4242 4242 4242 4242", "12"), ("3434 343434 34343", "123"), ("3782 822463 10005", "123")]:
        await enter(ui, card=card, code=code)
        await ui.press("Enter")
        await expect_errors(ui, "code")
    await ui.fill("code", "1234")
    await ui.press("Enter")
    await ui.text("review-card").matches(r"^\D*0005\D*$")
    await push(ui, "back")
    await ui.fill("card", "3530 1113 3330 0000")
    await ui.press("Enter")
    # A field may fairly cut the code to three digits, and the step is then valid.
    if await ui.text("step") == "Review":
        await push(ui, "back")
        await ui.value("code").equals("123")
    else:
        await expect_errors(ui, "code")


@check(now="2026-10-31T18:00:00")
async def expiry_runs_to_the_month_end(ui):
    """On 31 October, past months and months 0 and 13 are refused and October is accepted."""
    await to_payment(ui)
    await enter(ui, card="4242424242424242", code="123")
    for expiry in ["09/26", "13/27", "00/27", "12/25"]:
        await ui.fill("expiry", expiry)
        await ui.press("Enter")
        await expect_errors(ui, "expiry")
    await ui.fill("expiry", "10/26")
    await ui.press("Enter")
    await ui.text("step").equals("Review")


@check(critical=True)
async def back_keeps_everything(ui):
    """Back leaves an invalid step. Valid and unfinished values alike are kept, and its errors are not."""
    await to_delivery(ui)
    await enter(ui, country="Canada", shipping="express", postcode="K1A 0B1")
    await ui.press("Enter")
    await enter(ui, card="424", expiry="12/29", code="12")
    await push(ui)
    await push(ui, "back")
    await ui.text("country").equals("Canada")
    await ui.value("shipping").equals("express")
    await ui.value("postcode").equals("K1A 0B1")
    await push(ui, "back")
    await ui.value("name").equals("Sam Sample")
    await ui.value("email").equals("sam@example.com")
    await push(ui)
    await push(ui)
    for name, value in {"card": "424", "expiry": "12/29", "code": "12"}.items():
        await ui.value(name).equals(value)
    await expect_errors(ui)


@check
async def postcodes_have_their_forms(ui):
    """Each country refuses near misses of its form, and spaces around a postcode do not count."""
    await to_delivery(ui)
    near_misses = {"Netherlands": ["1012 A1"], "Canada": ["K1A 0BB", "94107"], "United States": ["9410", "94107-123"]}
    for country, postcodes in near_misses.items():
        await ui.select("country", country)
        for postcode in postcodes:
            await ui.fill("postcode", postcode)
            await ui.press("Enter")
            await expect_errors(ui, "postcode")
    await ui.fill("postcode", " 94107 ")
    await ui.press("Enter")
    await ui.text("step").equals("Payment")
