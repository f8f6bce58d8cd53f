from tracker import __version__


def test_version(tracker):
    assert tracker("--version") == (0, f"downtime-tracker {__version__}\n", "")


def test_a_negative_number_is_a_value_and_not_an_option(tracker, stored):
    opened = stored()
    assert tracker("rule set d20.tasks.assess.circumstances.simple -8 --json").status == 0
    assert opened.view().campaign.rules.d20.tasks["assess"].circumstances["simple"] == -8
    assert "is not a duration" in tracker("advance -1d").err


def test_a_misspelt_command_gets_the_nearest(tracker):
    assert "'status'" in tracker("stauts").err
