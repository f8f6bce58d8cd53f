"""Wishes about other jobs: to cancel one, move it to the front, help on it or wait for it."""

from tracker.engine.chat.candidates import Candidate, best_matches, from_draft, from_job, likeness
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import RECORDS, Role, first, having
from tracker.engine.chat.verbs import GIFTS, TRADES, Fit, person_after
from tracker.engine.chat.vocabulary import Known
from tracker.engine.chat.wishes import Kind, Target
from tracker.engine.english import quote
from tracker.engine.model import Campaign


class References:
    def __init__(self, campaign: Campaign, known: Known) -> None:
        self.open_jobs = [from_job(campaign, job) for job in known.jobs]
        self.wounded = known.wounded
        self.wishes: list[Candidate] = []
        """The wishes read so far that still stand."""

    def add(self, draft: Draft) -> None:
        self.wishes.append(from_draft(draft))

    def jobs(self) -> list[Candidate]:
        """The open jobs and those that the text asks for, without routines."""
        every = (*self.open_jobs, *self.wishes)
        return [each for each in every if each.is_job and not each.is_routine]

    def earlier_wishes(self, draft: Draft) -> list[Candidate]:
        """The wishes of a draft's speaker. A typed line has only its own."""
        message = draft.message
        if not message.speaker:
            return [each for each in self.wishes if each.draft and each.draft.message is message]
        return [
            each
            for each in self.wishes
            if each.draft and each.draft.message.speaker == message.speaker
        ]

    def refer(self, draft: Draft, found: list[Candidate]) -> Target:
        """Take the latest of the jobs that fit, and ask if several open jobs fit as well."""
        draft.target = found[-1].target
        draft.use(*having(draft.parts, *RECORDS, Role.SKILL))
        if len(found) > 1 and found[-1].draft is None:
            draft.ask("Which job?", "job", [each.label for each in reversed(found)])
        return draft.target

    def withdraw(self, wish: Candidate) -> None:
        self.wishes.remove(wish)
        if wish.draft:
            wish.draft.kind = None

    def read_cancel(self, draft: Draft) -> None:
        """Drop the earlier wish that a draft takes back, or else cancel the open job."""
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
            self.withdraw(found[-1])
        elif found:
            draft.kind = Kind.CANCEL
            draft.values["who"] = self.refer(draft, found).who
            draft.use(*having(draft.parts, Role.PERSON, Role.NOT))
            self.open_jobs.remove(found[-1])
        elif not draft.message.speaker or (draft.has(Role.ITEM) and not is_only_negated):
            draft.kind = Kind.CANCEL
            draft.values["who"] = who
            labels = [each.label for each in self.open_jobs]
            draft.ask("No open job fits. Which is to be cancelled?", "job", labels)
        elif not is_only_negated and (earlier := self.earlier_wishes(draft)) and earlier[-1].draft:
            self.ask_if_it_stands(earlier[-1].draft, draft)

    def ask_if_it_stands(self, wish: Draft, cancel: Draft) -> None:
        """Ask about a wish after an unclear cancel, but not one like "so he stops whining"."""
        if not (cancel.subjects and cancel.main.line is wish.main.line):
            wish.ask(f"They later say {quote(cancel.main.line.text)}. Does this still stand?")

    def meant_by_cancel(self, draft: Draft, who: str) -> list[Candidate]:
        wishes, parts = self.earlier_wishes(draft), draft.after_verb
        if not draft.names_something:
            parts = [*parts[:2], *having(draft.parts, *RECORDS, Role.SKILL)]
        found = best_matches(parts, wishes, who) or best_matches(parts, self.open_jobs, who)
        if found or draft.names_something or draft.verb.fit is Fit.LOOSE:
            return found
        if wishes and not first(parts, Role.PERSON):
            return wishes
        if first(parts, Role.PERSON, Role.ACTIVITY, Role.MY, Role.ROUTINE):
            return [each for each in self.open_jobs if each.target.who == who]
        return []

    def replace_last_wish(self, draft: Draft) -> None:
        """A wish with "instead" takes back the speaker's last one of the same sort."""
        is_money = draft.meaning in (*TRADES, *GIFTS)
        earlier = [each for each in self.earlier_wishes(draft) if each.target.who == draft.who]
        earlier = [each for each in earlier if (each.target.task in (*TRADES, *GIFTS)) == is_money]
        if earlier:
            self.withdraw(earlier[-1])
        if len(earlier) > 1:
            draft.ask(f"Is it instead of {quote(earlier[-1].label or earlier[-1].target.task)}?")

    def has_jobs(self, who: str) -> bool:
        return any(each.target.who == who for each in self.jobs())

    def find_job_to_move(self, draft: Draft) -> bool:
        """Find the job that is to go to the front. Says whether there is one already."""
        jobs = self.jobs()
        if draft.subjects and draft.verb.part and not draft.is_vague:
            jobs = [each for each in jobs if each.target.who == draft.who]
        found = best_matches(draft.parts, jobs, draft.who)
        if found := [each for each in found if likeness(draft.parts, each) > 1]:
            draft.values["who"] = self.refer(draft, found).who
        return bool(found)

    def find_job_to_help(self, draft: Draft) -> None:
        person = person_after(draft.main, draft.verb.part) if draft.verb.part else None
        person = person or first(draft.parts, Role.PERSON)
        helped = ""
        if person and person.has(Role.PERSON, Role.ME):
            helped = draft.name_in(person)
            draft.use(person)
        jobs = [each for each in self.jobs() if each.target.who != draft.who]
        theirs = [each for each in jobs if each.target.who == helped] if helped else jobs
        found = best_matches(
            [part for part in draft.parts if part is not draft.verb.part], theirs, helped
        )
        item = first(draft.after_verb, Role.ITEM)
        if not (found or item or draft.has(Role.YOU)):
            line = draft.main.line.number
            said = [each for each in theirs if each.draft and each.draft.main.line.number <= line]
            found = said or theirs
            if found and (len(found) > 1 or not helped):
                draft.ask(f"Is it help for {found[-1].target.who}, on {quote(found[-1].label)}?")
        if found:
            self.refer(draft, found)
        else:
            if helped or item:
                draft.target = Target(helped, "", item.value(Role.ITEM) if item else "")
            labels = [each.label for each in jobs if each.draft is None]
            draft.ask("Which job do they help with?", "job", labels)
        if len(draft.people) > 1:
            draft.ask(f"Only {draft.who} is added as a helper. Is that right?")

    def find_design_to_build(self, draft: Draft) -> None:
        """In "design a drone, then build it" the item to make is the one that was just designed."""
        earlier = self.earlier_wishes(draft)
        says_it = draft.meaning == "make" and first(draft.after_verb[:1], Role.IT)
        if says_it and earlier and earlier[-1].target.task == "design":
            draft.values["item"] = earlier[-1].target.item

    def find_job_to_wait_for(self, draft: Draft) -> None:
        """Make a job that says "once the hull is done" wait for someone else's job on the hull."""
        for opener, parts, text in draft.asides:
            if not opener.has(Role.AFTER) or "routine" in draft.values:
                continue
            person = first(parts, Role.PERSON)
            who = person.value(Role.PERSON) if person else draft.who
            found = best_matches(parts, self.jobs(), who) if first(parts, Role.ITEM) else []
            if person and not found and first(parts, Role.DONE) and who not in self.wounded:
                found = [each for each in self.jobs() if each.target.who == who]
            if first(parts, Role.ITEM) and not found:
                draft.ask(f"It says {quote(text)}, and no earlier job is on that. Go ahead?")
            if found and found[-1].target.who != draft.who:
                draft.target = found[-1].target
