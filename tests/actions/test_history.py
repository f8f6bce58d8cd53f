from tracker.actions import edits, history
from tracker.text.events import line


def test_an_override_of_a_stored_job_finds_its_item_under_a_new_name(stored):
    opened = stored("""
        items = [{ name = "Pump", hp = 40 }]
        jobs = [{ name = "Fix", who = "Cy", task = "repair", item = "Pump", time = "1h", rolls = [40] }]
    """)
    edits.advance(opened, lambda _: None)
    edits.edit_item(opened, "Pump", {"name": "Old pump"})
    edits.add_item(opened, {"name": "Pump"})
    edits.override_result(opened, "Fix", "failed", "misread")
    campaign = opened.view().campaign
    assert (campaign.item("Old pump").hp, campaign.item("Pump").hp) == (40, 100)


def test_the_log_finds_a_former_or_a_removed_name_in_any_letter_case(stored):
    opened = stored()
    edits.raise_skill(opened, "Ada", "mechanics", 1)
    edits.edit_character(opened, "Ada", {"name": "Adah"})
    campaign = edits.remove_character(opened, "Bo").view.campaign

    def lines(name):
        ids = history.ids_named(opened, campaign, "who", name)
        return [line(event) for event in history.log(opened, history.LogFilter(who=ids))]

    assert "82 → 83" in lines("ADA")[0]
    assert lines("bo") == ["Removed Bo"]


def test_a_former_name_finds_everyone_who_had_it(stored):
    opened = stored()
    first = opened.view().campaign.character("Ada").id
    edits.raise_skill(opened, "Ada", "mechanics", 1)
    edits.edit_character(opened, "Ada", {"name": "Adah"})
    second = edits.add_character(opened, {"name": "ada"}, {}).view.campaign.character("ada").id
    campaign = edits.edit_character(opened, "ada", {"name": "Ida"}).view.campaign
    assert history.ids_named(opened, campaign, "who", "Ada") == (first, second)
