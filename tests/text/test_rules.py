import pytest

from tracker.text.rules import plain_rules


def by_key(house=None, search=""):
    return {row.rule.key: row for row in plain_rules(house or {}, search)}


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("d100.near_miss", "Near miss: up to 5 over"),
        ("d100.critical_share", "Critical: up to 2% of the Rating"),
        ("items.faults_start_hidden", "Faults start hidden: yes"),
        ("d100.outcomes.quick.done", "Quick: done, takes 50% of the time"),
        ("d20.tasks.lock.grades.good", "Lock, good: DC 30, 1 round"),
        ("d20.tasks.lock.take_20", "Lock, may take 20: yes"),
        ("d20.tasks.repair.grades.complex", "Repair, complex: DC 15 + 1.5 x level, 1h"),
        ("d20.tasks.assess.circumstances.complex", "Assess, if complex: +5 DC"),
    ],
)
def test_a_rule_has_a_plain_name_and_value(key, expected):
    row = by_key()[key]
    assert f"{row.name}: {row.value}" == expected


def test_every_rule_has_a_topic_and_a_name_of_its_own_and_reads_without_code():
    rows = plain_rules({})
    assert len({(row.topic, row.name) for row in rows}) == len(rows)
    for row in rows:
        assert row.topic and row.name and row.value
        assert not set(row.name + row.value) & set("_{}=#")


def test_a_house_rule_keeps_its_default_and_an_added_row_joins_its_topic():
    task = {"about": "Start it {fast}", "grades": {"car": {"dc": 18, "time": "1m"}}}
    rows = by_key({"d100": {"near_miss": 10}, "d20": {"tasks": {"hotwire": task}}})
    near_miss, added = rows["d100.near_miss"], rows["d20.tasks.hotwire"]
    assert (near_miss.value, near_miss.default) == ("up to 10 over", "up to 5 over")
    assert (added.name, added.value, added.default) == ("Hotwire", "Start it {fast}", "")
    assert added.topic == rows["d20.tasks.lock.about"].topic


@pytest.mark.parametrize("search", ["d100.expert_from", "safe from catastrophes"])
def test_search_finds_keys_and_names(search):
    assert list(by_key(search=search)) == ["d100.expert_from"]
