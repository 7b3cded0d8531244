from django.template.loader import render_to_string


def test_enter_in_a_field_does_not_press_a_button_that_asks_first(visitor):
    page = visitor(None, 375).page
    confirm = render_to_string("common/confirm.html", {"label": "Load"})
    page.set_content(f"""
        <title>0</title>
        <form onsubmit="document.title++; return false"><input name="day">{confirm}</form>
    """)
    page.locator("[name=day]").press("Enter")
    assert page.title() == "0"

    page.get_by_text("Load").click()
    page.get_by_role("button").click()
    assert page.title() == "1"
