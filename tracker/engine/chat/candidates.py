"""The jobs and earlier wishes that some words could mean, and how well each fits them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import DOUBTS, RECORDS, Part, Role, having
from tracker.engine.chat.verbs import GIFTS, TRADES
from tracker.engine.chat.wishes import Target, job_name
from tracker.engine.chat.words import spelling, stem
from tracker.engine.model import Campaign, Job
from tracker.engine.rules.chat_words import usual_words

NAMED_BY = (*RECORDS, Role.SKILL)


@dataclass(eq=False)
class Candidate:
    """An open job, or a wish in the same text."""

    target: Target
    names: set[str]
    """The names of the item, stock, skill and people that the job or wish is about."""
    stems: set[str]
    """The stems of the words in the job's name, or in the wish."""
    is_routine: bool
    label: str
    draft: Draft | None = None

    @property
    def is_job(self) -> bool:
        return self.target.task not in (*TRADES, *GIFTS, "help")

    @property
    def is_settled(self) -> bool:
        return self.draft is not None and bool(self.draft.settled)

    def is_described_by(self, part: Part) -> bool:
        """Whether a part is the job's worker, subject or task, or a word of its name."""
        names = {name for role in (*NAMED_BY, Role.PERSON) for name in part.means(role)}
        is_in_its_name = not part.has(*DOUBTS) and stems_of(part.plain) <= self.stems
        is_its_task = self.target.task in tasks_meant([part], Role.VERB, Role.LOOSE_VERB)
        return is_in_its_name or is_its_task or not names.isdisjoint((*self.names, self.target.who))


def stems_of(text: str) -> set[str]:
    return set(map(stem, spelling(text)))


def from_job(campaign: Campaign, job: Job) -> Candidate:
    order, name_of = job.order, campaign.name_of
    target = Target(name_of(order.who), order.task, name_of(order.item), job.number)
    names = {order.skill, *map(name_of, (order.item, order.patient, *order.makes))}
    return Candidate(
        target, names, stems_of(job.name), order.routine, f"{job.label} ({target.who})"
    )


def from_draft(draft: Draft) -> Candidate:
    values = draft.values
    target = Target(draft.who, values.get("task", draft.meaning), values.get("item", ""))
    names = {values.get(key, "") for key in ("item", "stock", "skill", "patient", "to", "teacher")}
    parts = [part for clause in draft.clauses for part in clause.parts]
    names.update(name for part in parts for role in NAMED_BY for name in part.means(role))
    stems = {each for part in parts for each in stems_of(part.text)}
    label = job_name(values) if "task" in values else draft.main.text.strip(" ,.")
    return Candidate(target, names, stems, "routine" in values, label, draft)


def tasks_meant(parts: Iterable[Part], *roles: Role) -> set[str]:
    """The tasks that the verbs among some parts stand for."""
    meanings = {meaning for part in parts for role in roles for meaning in part.means(role)}
    meanings |= {"earn" for part in parts if "work" in part.means(Role.ACTIVITY)}
    similar = usual_words()["similar_tasks"]
    return {task for meaning in meanings - {"cancel"} for task in similar.get(meaning, [meaning])}


def likeness(parts: Sequence[Part], candidate: Candidate) -> int:
    """How well some words describe a job. It is 0 if they don't describe it."""
    score = 0
    for part in having(parts, *NAMED_BY, Role.PERSON):
        names = {name for role in (*NAMED_BY, Role.PERSON) for name in part.means(role)}
        if names & candidate.names:
            score += 4
        elif (
            part.has(*NAMED_BY) and not part.is_vague and not stems_of(part.text) & candidate.stems
        ):
            return 0
    for part in having(parts, Role.UNKNOWN, Role.QUOTE, Role.ACTIVITY, *NAMED_BY):
        score += 2 * len(stems_of(part.text) & candidate.stems)
    if candidate.target.task in tasks_meant(parts, Role.VERB):
        score += 1
    return score


def best_matches(
    parts: Sequence[Part], candidates: Sequence[Candidate], who: str
) -> list[Candidate]:
    """The candidates that the words describe best. Those of `who` go before anyone else's."""
    scores = {each: likeness(parts, each) for each in candidates}
    theirs = [each for each in candidates if each.target.who == who and scores[each]]
    best = max(scores.values(), default=0)
    if theirs and (best < 4 or max(scores[each] for each in theirs) >= 4):
        best = max(scores[each] for each in theirs)
        return [each for each in theirs if scores[each] == best]
    return [each for each in candidates if scores[each] == best > 1]
