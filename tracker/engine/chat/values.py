"""Reads the values of each draft in turn, by its kind of wish."""

from collections.abc import Sequence

from tracker.engine.chat import last_time, unused
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.history import History
from tracker.engine.chat.jobs import read_job
from tracker.engine.chat.money import read_gift, read_trade
from tracker.engine.chat.parts import Role, first, having
from tracker.engine.chat.references import JobFinder
from tracker.engine.chat.repeats import Repeats
from tracker.engine.chat.rows import places_of
from tracker.engine.chat.verbs import GIFTS, TRADES
from tracker.engine.chat.vocabulary import Known
from tracker.engine.chat.wishes import WishKind, confirmation
from tracker.engine.model import Campaign


def only_describes(draft: Draft, other: Draft) -> bool:
    """Whether a draft is in another's line, with no "and" or "then" to make it a wish of its own."""
    is_joined = draft.main.follows_then or draft.main.follows_and
    return draft.main.line is other.main.line and draft.who == other.who and not is_joined


class ValueReader:
    def __init__(
        self, campaign: Campaign, history: History, known: Known, repeats: Repeats
    ) -> None:
        self.campaign, self.history, self.known, self.repeats = campaign, history, known, repeats
        self.finder = JobFinder(campaign, known, repeats)

    def read(self, drafts: Sequence[Draft], *, public: bool) -> None:
        """With `public`, as for a request, no secret job is proposed again."""
        for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
            if draft.meaning == "cancel":
                self.finder.read_cancel(draft)
            elif draft.meaning == "again":
                self.read_same_again(draft, drafts, public=public)
            else:
                self.read_wish(draft, following)
            if draft.kind:
                self.compare_with_earlier_pastes(draft)
                self.finder.add(draft)
        for draft in drafts:
            if draft.kind is WishKind.HELP:
                self.finder.find_job_to_help(draft)
            if draft.kind:
                unused.use_general_words(draft, draft.kind)

    def compare_with_earlier_pastes(self, draft: Draft) -> None:
        places = places_of(draft.clauses)
        repeat = self.repeats.repeat_of(places)
        if repeat and repeat.is_sure:
            draft.settled = repeat.note
        elif repeat:
            draft.ask(repeat.question)
        if not draft.settled:
            self.repeats.add(places)

    def read_wish(self, draft: Draft, following: Draft | None) -> None:
        if draft.has(Role.INSTEAD):
            self.finder.replace_last_wish(draft)
        if draft.meaning in TRADES:
            draft.kind = WishKind(draft.meaning)
            read_trade(self.known, draft)
        elif draft.meaning in GIFTS:
            draft.kind = WishKind.GIVE
            read_gift(self.campaign, self.known, draft)
        elif draft.meaning == "help":
            draft.kind = WishKind.HELP
            draft.values["who"] = draft.who
        else:
            self.read_work(draft, following)

    def read_work(self, draft: Draft, following: Draft | None) -> None:
        draft.kind = WishKind.FIRST if self.goes_first(draft, following) else WishKind.JOB
        draft.use_all("order", Role.FIRST)
        if draft.kind is WishKind.FIRST and self.finder.find_job_to_move(draft):
            return
        self.finder.find_design_to_build(draft)
        read_job(self.campaign, self.known, draft)
        self.read_same_study(draft, following)
        self.finder.find_job_to_wait_for(draft)
        self.settle_a_rest(draft)

    def goes_first(self, draft: Draft, following: Draft | None) -> bool:
        """Whether a job goes to the front. "The pump first, then the hull" needn't, if nothing is queued."""
        said = first(draft.parts, Role.FIRST)
        starts_a_list = (
            following is not None and following.main.follows_then and following.who == draft.who
        )
        is_only_an_order = bool(said and said.says("first") and draft.verb.part and starts_a_list)
        return said is not None and (not is_only_an_order or self.finder.has_jobs(draft.who))

    def read_same_study(self, draft: Draft, following: Draft | None) -> None:
        """Take the skill of "keeps studying, same as last month" from the last study."""
        if draft.values["task"] != "study" or draft.values.get("skill") or not draft.who:
            return
        clauses = [*draft.clauses]
        if following and only_describes(following, draft):
            clauses.append(following.main)
        again = [part for part in unused.words_in(clauses) if "again" in part.means(Role.VERB)]
        who = self.campaign.character(draft.who).id
        if again and (skill := last_time.skill_last_studied(self.campaign, self.history, who)):
            draft.assume("skill", skill)
            draft.questions = [each for each in draft.questions if each.key != "skill"]
            draft.use("skill", *again, *having(draft.main.parts, Role.BE))

    def settle_a_rest(self, draft: Draft) -> None:
        """Someone who is away rests anyway, so "resting until I'm healed" needs no job."""
        verb = draft.verb.part
        if not (verb and verb.says("rest") and draft.who in self.known.wounded):
            return
        until = self.campaign.context.moment(self.campaign.character(draft.who).away or 0)
        away = f"{draft.who} is away until {until} anyway"
        if "time" in draft.values:
            draft.ask(confirmation(f"{away}. Rest after that too?", is_guessed=False))
        else:
            draft.settled = away

    def read_same_again(self, draft: Draft, drafts: Sequence[Draft], *, public: bool) -> None:
        """Propose last time's jobs, unless the words only describe another wish in their line."""
        beside = [
            each for each in drafts if each is not draft and each.main.line is draft.main.line
        ]
        is_joined = any(
            each.main.follows_then or each.main.follows_and for each in (draft, *beside)
        )
        if not draft.who or (beside and not is_joined):
            return
        campaign = self.campaign
        who = campaign.character(draft.who).id
        jobs = last_time.jobs_of_last_time(campaign, self.history, who, public=public)
        draft.copies = [last_time.values_of_a_copy(campaign, job) for job in jobs]
        draft.kind, draft.values["who"] = WishKind.JOB, draft.who
        if not jobs:
            draft.values["task"] = "other"
            text = f"{draft.who} has no job from last time that can be done again. What is it?"
            draft.ask_for("name", text)
