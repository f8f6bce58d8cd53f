"""Whatever a GM does, in whatever order, the campaign stays sound and all can be taken back."""

import tempfile
import tomllib
from functools import partial
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.invariants import assert_can_be_shown, assert_sound
from tests.random_actions import ACTIONS, CORRECTIONS, RandomArguments, starting_file
from tests.support import EDITS, exported
from tracker.actions import campaigns, edits, history
from tracker.engine.document.reading import read_document
from tracker.engine.errors import Refusal

dice = st.randoms(use_true_random=True)


def test_the_machine_knows_every_action():
    assert [name for name in ACTIONS if not hasattr(RandomArguments, name)] == []


class AnyGM(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.past, self.future = [], []

    @initialize(rng=dice)
    def begin(self, rng):
        self.opened = campaigns.create(Path(self.folder.name), starting_file(rng))
        self.export, self.campaign = campaigns.export(self.opened), self.opened.view().campaign
        self.lines_from_the_file = len(history.log(self.opened))
        for _ in range(4):
            self.edit("add_job", rng)

    def attempt(self, action, *args, **options):
        """Anything but a refusal fails the test, and a refusal must change nothing."""
        before, revision = self.export, self.opened.revision()
        try:
            action(self.opened, *args, **options)
        except Refusal:
            assert (campaigns.export(self.opened), self.opened.revision()) == (before, revision)
            return
        self.export = campaigns.export(self.opened)
        if action is history.undo:
            assert self.export == self.past.pop()
            self.future.append(before)
        elif action is history.redo:
            assert self.export == self.future.pop()
            self.past.append(before)
        elif self.opened.revision() != revision:
            self.past, self.future = [*self.past, before], []
        self.campaign, log = history.whole(self.opened).campaign, history.log(self.opened)
        assert_sound(self.campaign, log)
        assert_can_be_shown(self.campaign, log)
        assert exported(read_document(tomllib.loads(self.export))) == self.export

    def edit(self, name, rng):
        args, options = RandomArguments(rng, self.campaign).arguments(name)
        self.attempt(EDITS[name], *args, **options)

    @rule(rng=dice)
    def do_anything(self, rng):
        for name in rng.sample(ACTIONS, 3):
            self.edit(name, rng)

    @rule(rng=dice)
    def order_work(self, rng):
        self.edit(rng.choice(["add_job", "add_job", "check_now", "retry_job"]), rng)

    @rule(rng=dice)
    def settle(self, rng):
        self.edit(rng.choice(["settle_chat", "settle_request"]), rng)

    @rule(rng=dice)
    def correct(self, rng):
        self.edit(rng.choice(CORRECTIONS), rng)

    @rule(rng=dice)
    def advance(self, rng):
        if any(job.asking for job in self.campaign.open_jobs()) and rng.random() < 0.7:
            self.edit("decide_all", rng)
        far = rng.choice(["next", "1s", "20m", "2h", "9h", "3d"])
        self.attempt(
            edits.advance, lambda now: edits.typed_destination(now, far), auto=rng.random() < 0.3
        )

    @rule(rng=dice)
    def go_on_an_adventure(self, rng):
        far = rng.choice(["2h", "2d"])
        target = partial(edits.destination, by=far)
        self.attempt(edits.adventure, target, rng.choice(["", "Ada, Eli"]), auto=rng.random() < 0.5)

    @rule(rng=dice)
    def take_back(self, rng):
        for action in rng.choice(
            [[history.undo], [history.undo, history.redo], [history.redo, edits.resume_advance]]
        ):
            self.attempt(action)

    @rule(rng=dice)
    def rewind(self, rng):
        before = history.log(self.opened)
        line = max(self.lines_from_the_file + 1, len(before) - rng.randrange(8))
        if line <= len(before):
            shown = history.preview_rewind(self.opened, line).lines
            assert campaigns.export(self.opened) == self.export
            self.attempt(history.rewind, line)
            kept = len(before) - len(shown)
            assert kept < line
            assert (history.log(self.opened)[:kept], shown) == (before[:kept], before[kept:])

    def teardown(self):
        with self.folder:
            if self.past:
                for _ in self.past:
                    history.undo(self.opened)
                assert campaigns.export(self.opened) == self.past[0]


TestAnyGM = AnyGM.TestCase
TestAnyGM.settings = settings(max_examples=6, stateful_step_count=25)
