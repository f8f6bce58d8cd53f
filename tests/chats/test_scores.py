"""The reader keeps its scores on the model-written, model-labelled chats."""

import pytest

from tests.chats.scoring import SETS, TRICKS, chats_in, judge, read_set, readings, score
from tests.chats.snapshot import snapshot_of


@pytest.fixture(scope="module", params=SETS, ids=lambda path: path.stem)
def labelled(request):
    return request.param


@pytest.fixture(scope="module")
def read(labelled):
    return read_set(labelled)


def test_most_wishes_are_read_and_hardly_any_wrongly(read):
    total = score(read)
    assert total["right"] >= 0.85 * total["wishes"]
    assert total["wrong"] <= 0.01 * total["wishes"]


@pytest.mark.parametrize("path", TRICKS, ids=lambda path: path.stem)
def test_a_sentence_that_is_written_to_fool_the_reader_is_ready_only_as_a_cancel(path):
    campaign, sentences = chats_in(path, "sentences")
    read = (wish for each in sentences for wish in readings(campaign, each["text"]))
    ready = [wish for wish in read if wish["status"] == "ready"]
    assert [wish["words"] for wish in ready if wish["kind"] != "cancel"] == []


def test_every_reading_is_as_in_the_snapshot(labelled, read):
    assert snapshot_of(read) == labelled.with_suffix(".readings").read_text(encoding="utf-8")


def test_a_reading_that_fits_no_label_is_wrong_if_ready_and_extra_if_not():
    labels = [{"kind": "buy", "count": 2}, {"kind": "sell", "count": [3, 4]}]
    wishes = [
        {"kind": "sell", "count": 4, "status": "ask"},
        {"kind": "buy", "count": 5, "status": "ready"},
        {"kind": "give", "status": "ask"},
    ]
    counts, _ = judge(labels, wishes)
    assert +counts == {"wishes": 2, "right": 1, "wrong": 1, "extra": 1}
