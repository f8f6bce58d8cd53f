"""Wishes about other jobs: to cancel one, move it to the front, help on it or wait for it."""

from collections.abc import Iterable

from tracker.engine.chat.candidates import Candidate, best_matches, from_draft, from_job, likeness
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import SUBJECTS, Part, Role, first, having
from tracker.engine.chat.repeats import Repeats
from tracker.engine.chat.rows import places_of
from tracker.engine.chat.verbs import GIFTS, TRADES, Fit, person_after
from tracker.engine.chat.vocabulary import Known
from tracker.engine.chat.wishes import Target, WishKind
from tracker.engine.english import quote
from tracker.engine.model import Campaign


class JobFinder:
    def __init__(self, campaign: Campaign, known: Known, repeats: Repeats) -> None:
        self.open_jobs = [from_job(campaign, job) for job in known.jobs]
        self.wounded, self.repeats = known.wounded, repeats
        self.wishes: list[Candidate] = []
        """The wishes read so far that haven't been withdrawn."""
        self.cancelling: set[str] = set()
        """The speakers whose last wish was to take something back."""

    def add(self, draft: Draft) -> None:
        if draft.kind is WishKind.CANCEL:
            return
        self.cancelling.discard(draft.message.speaker)
        if draft.kind is not WishKind.FIRST or "task" in draft.values:
            self.wishes.append(from_draft(draft))

    def jobs(self) -> list[Candidate]:
        """The open jobs and those that the text asks for, without routines."""
        every = (*self.open_jobs, *self.wishes)
        return [each for each in every if each.is_job and not (each.is_routine or each.is_settled)]

    def earlier_wishes(self, draft: Draft) -> list[Candidate]:
        """The wishes of a draft's speaker. A typed line has only its own."""

        def is_theirs(other: Draft) -> bool:
            speaker = draft.message.speaker
            return other.message.speaker == speaker if speaker else other.message is draft.message

        return [each for each in self.wishes if each.draft and is_theirs(each.draft)]

    def refer(self, draft: Draft, found: list[Candidate], parts: Iterable[Part]) -> Target:
        """Take the latest of the jobs that fit, and ask if several open jobs fit as well."""
        job = found[-1]
        draft.target = job.target
        draft.use("job", *filter(job.is_described_by, parts))
        if len(found) > 1 and job.draft is None:
            draft.ask_for(
                "job", "Which job?", [each.label for each in reversed(found)], is_guessed=False
            )
        return job.target

    def withdraw(self, wish: Candidate, later: Draft) -> None:
        """Withdraw an earlier wish. One that was accepted before is past that, and stays."""
        if wish.draft and not wish.is_settled:
            self.wishes.remove(wish)
            self.repeats.remove(places_of(wish.draft.clauses))
            wish.draft.withdrawn_by, later.main.changes_a_wish = later, True

    def read_cancel(self, draft: Draft) -> None:
        """Withdraw the earlier wish that a draft takes back, or else cancel the open job."""
        self.cancelling.add(draft.message.speaker)
        named = first(draft.after_verb, Role.PERSON)
        who = named.value(Role.PERSON) if named else draft.who
        is_only_negated = draft.verb.fit is Fit.LOOSE
        found = self.meant_by_cancel(draft, who)
        if is_only_negated:
            # A plain "not" takes back only the speaker's own, from before its message.
            found = [each for each in found if each.target.who == who]
            found = [
                each for each in found if not (each.draft and each.draft.message is draft.message)
            ]
        if found and found[-1].draft:
            self.withdraw(found[-1], draft)
            draft.use(
                "change",
                *filter(found[-1].is_described_by, draft.parts),
                *having(draft.parts, Role.NOT),
            )
        elif found:
            draft.kind, draft.main.changes_a_wish = WishKind.CANCEL, True
            draft.values["who"] = self.refer(draft, found, draft.parts).who
            draft.use("task", *having(draft.parts, Role.NOT)[:1] if is_only_negated else ())
            self.open_jobs.remove(found[-1])
        elif not draft.message.speaker or (draft.has(Role.ITEM) and not is_only_negated):
            draft.kind = WishKind.CANCEL
            draft.values["who"] = who
            draft.use("job", *draft.parts)
            labels = [each.label for each in self.open_jobs]
            draft.ask_for(
                "job", "No open job fits. Which is to be cancelled?", labels, is_guessed=False
            )

    def meant_by_cancel(self, draft: Draft, who: str) -> list[Candidate]:
        wishes, parts = self.earlier_wishes(draft), draft.after_verb
        if not draft.names_something:
            parts = [*parts[:2], *having(draft.parts, Role.ITEM, Role.STOCK, Role.SKILL)]
        waiting = [each for each in wishes if not each.is_settled]
        found = best_matches(parts, waiting, who) or best_matches(parts, self.open_jobs, who)
        if found or draft.names_something or draft.verb.fit is Fit.LOOSE:
            return found
        if wishes and not first(parts, Role.PERSON):
            return wishes
        if first(parts, Role.PERSON, Role.ACTIVITY, Role.MY, Role.ROUTINE):
            return [each for each in self.open_jobs if each.target.who == who]
        return []

    def replace_last_wish(self, draft: Draft) -> None:
        """A wish with "instead" takes back the speaker's last one of the same sort.

        If they have just taken something back, it is instead of that.
        """
        if draft.message.speaker in self.cancelling:
            draft.main.changes_a_wish = True
            return
        earlier = [each for each in self.earlier_wishes(draft) if each.target.who == draft.who]
        earlier = [
            each for each in earlier if (each.target.task in (*TRADES, *GIFTS)) == draft.is_money
        ]
        if earlier:
            self.withdraw(earlier[-1], draft)
        if len(earlier) > 1:
            draft.confirm(f"Is it instead of {quote(earlier[-1].label)}?")

    def has_jobs(self, who: str) -> bool:
        return any(each.target.who == who for each in self.jobs())

    def find_job_to_move(self, draft: Draft) -> bool:
        """Find the job that is to go to the front. Says whether there is one already."""
        jobs = self.jobs()
        if draft.subjects and draft.verb.part and not draft.is_vague:
            jobs = [each for each in jobs if each.target.who == draft.who]
        items = {name for part in draft.parts for name in part.means(Role.ITEM)}
        jobs = [each for each in jobs if not items or each.target.item in ("", *items)]
        found = best_matches(draft.parts, jobs, draft.who)
        if found := [each for each in found if likeness(draft.parts, each) > 1]:
            draft.values["who"] = self.refer(draft, found, draft.parts).who
        return bool(found)

    def find_job_to_help(self, draft: Draft) -> None:
        person = person_after(draft.main, draft.verb.part) if draft.verb.part else None
        person = person or first(draft.parts, Role.PERSON)
        helped = draft.name_in(person) if person and person.has(Role.PERSON, Role.ME) else ""
        draft.use("job", *filter(None, [person]))
        jobs = [each for each in self.jobs() if each.target.who != draft.who]
        theirs = [each for each in jobs if each.target.who == helped] if helped else jobs
        parts = [part for part in draft.parts if part is not draft.verb.part]
        item = first(draft.after_verb, Role.ITEM)
        found = best_matches(parts, theirs, helped)
        if not (found or item or draft.has(Role.YOU)):
            found = self.likeliest_to_help(draft, theirs, is_named=bool(helped))
        if found:
            self.refer(draft, found, parts)
        else:
            draft.target = Target(helped, "", item.value(Role.ITEM) if item else "")
            draft.use("job", *having(parts, Role.ITEM, Role.YOU))
            labels = [each.label for each in jobs if each.draft is None]
            draft.ask_for("job", "Which job do they help with?", labels, is_guessed=False)
        if len(draft.people) > 1:
            draft.confirm(f"Only {draft.who} is added as a helper. Is that right?")

    def likeliest_to_help(
        self, draft: Draft, jobs: list[Candidate], *, is_named: bool
    ) -> list[Candidate]:
        """The jobs that help with no description is for: those just asked for, or else any."""
        line = draft.main.line.number
        found = [
            each for each in jobs if each.draft and each.draft.main.line.number <= line
        ] or jobs
        if found and (len(found) > 1 or not is_named):
            text = f"Is it help for {found[-1].target.who}, on {quote(found[-1].label)}?"
            draft.confirm(text, "job")
        return found[-1:]

    def find_design_to_build(self, draft: Draft) -> None:
        """In "design a drone, then build it" the item to make is the one that was just designed."""
        earlier = self.earlier_wishes(draft)
        says_it = draft.meaning == "make" and first(draft.after_verb[:1], Role.IT)
        if says_it and earlier and earlier[-1].target.task == "design":
            draft.values["item"] = earlier[-1].target.item

    def find_job_to_wait_for(self, draft: Draft) -> None:
        """Make a job that says "once the hull is done" wait for someone else's job on the hull.

        It waits for the worker's own jobs and for their absence anyway.
        """
        for opener, parts, _ in draft.asides:
            if not opener.has(Role.AFTER) or "routine" in draft.values:
                continue
            person = first(parts, Role.PERSON)
            who = person.value(Role.PERSON) if person else draft.who
            found = best_matches(parts, self.jobs(), who) if first(parts, Role.ITEM) else []
            if person and not found and first(parts, Role.DONE) and who not in self.wounded:
                found = [each for each in self.jobs() if each.target.who == who]
            if found and found[-1].target.who != draft.who:
                draft.target = found[-1].target
            named = [part for each in found[-1:] for part in parts if each.is_described_by(part)]
            own = (
                having(parts, *SUBJECTS) if who in (draft.who, draft.values.get("patient")) else []
            )
            draft.use("after", opener, *having(parts, Role.DONE), *named, *own)
