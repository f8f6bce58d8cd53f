"""Reads a text as wishes. The same text and campaign always give the same wishes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tracker.engine.chat import references
from tracker.engine.chat.clauses import Clause, sentences_of
from tracker.engine.chat.conversation import Conversation, MessageReader
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.jobs import JobReader
from tracker.engine.chat.messages import (
    Line,
    Message,
    refuse_if_too_long,
    split_messages,
    without_marks,
)
from tracker.engine.chat.money import read_gift, read_trade
from tracker.engine.chat.options import split_options
from tracker.engine.chat.parts import RECORDS, SUBJECTS, Part, Role, first, having
from tracker.engine.chat.references import Candidate, best_matches
from tracker.engine.chat.speakers import Speakers
from tracker.engine.chat.verbs import GIFTS, TRADES, Fit, Verb, person_after
from tracker.engine.chat.vocabulary import Vocabulary, known_records
from tracker.engine.chat.wishes import NOBODY, SPEAKER, Kind, Question, Target, Wish
from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.model.events import Request
from tracker.engine.values.fields import NOTE
from tracker.engine.values.names import fold

EXAMPLE = "Bo repair Water pump 1d"
MOST_WISHES = 500
LEFT_OVER = (Role.TIME, Role.TIME_A_DAY, Role.NUMBER, Role.AMOUNT, Role.ROLLS, Role.NOT)


def read_chat(campaign: Campaign, text: str) -> list[Wish]:
    """The wishes and the small talk in a paste or in typed lines, in the order said."""
    reader = ChatReader(campaign)
    return reader.read(split_messages(text, reader.speakers))


def read_request(campaign: Campaign, request: Request) -> list[Wish]:
    """A player's request, read with public names only. It always gives at least one entry."""
    reader = ChatReader(campaign, request)
    played = reader.speakers.characters_of(request.name) or reader.speakers.characters_of(
        request.account
    )
    wishes = reader.read([typed_line(1, request.line)], played or [])
    return [replace(each, speaker=request.sender, request=request) for each in wishes]


def read_again(campaign: Campaign, wish: Wish, words: str) -> list[Wish]:
    """The GM's own words in place of a wish's. "I" is the character whose wish it was."""
    who = [name for name in campaign.names("character") if name == wish.values.get("who")]
    wishes = ChatReader(campaign).read([typed_line(wish.line, words)], who)
    return [replace(each, speaker=wish.speaker, request=wish.request) for each in wishes]


def typed_line(number: int, words: str) -> Message:
    refuse_if_too_long(len(words), number)
    return Message("", [Line(number, " ".join(without_marks(words).split()))])


class ChatReader:
    def __init__(self, campaign: Campaign, request: Request | None = None) -> None:
        self.campaign, self.request = campaign, request
        self.known = known_records(campaign, public=request is not None)
        self.speakers = Speakers(self.known.crew, campaign.not_players)
        self.vocabulary = Vocabulary(campaign, self.known)
        wounded = [each.name for each in self.known.crew if each.is_away(campaign.clock)]
        self.conversation = Conversation(self.known, wounded)
        self.candidates = [references.from_job(campaign, job) for job in self.known.jobs]
        self.kinds: dict[Draft, Kind] = {}
        """The drafts that are wishes, with the kind of each. A withdrawn one is taken out."""
        self.targets: dict[Draft, Target] = {}
        self.sender: list[str] = []
        """The characters of the player who sent the request."""

    def read(self, messages: list[Message], sender: Sequence[str] = ()) -> list[Wish]:
        self.sender = list(sender)
        said: dict[str, list[str]] = defaultdict(list)
        for message in messages:
            said[message.speaker] += [line.text for line in message.lines]
        guesses = {
            speaker: self.speakers.likeliest(speaker, " ".join(lines))
            for speaker, lines in said.items()
            if speaker and not self.speakers.knows(speaker)
        }
        for message in messages:
            self.read_message(message, guesses.get(message.speaker))
        drafts = self.conversation.drafts
        if len(drafts) > MOST_WISHES:
            raise Refusal(f"there are {len(drafts):,} wishes. The most at once is {MOST_WISHES}.")
        for draft in drafts:
            self.read_values(draft)
        for draft, kind in self.kinds.items():
            if kind is Kind.HELP:
                self.find_job_to_help(draft)
        return self.wishes_in(messages)

    def read_message(self, message: Message, guesses: list[str] | None) -> None:
        played = self.speakers.characters_of(message.speaker) if message.speaker else self.sender
        own = (played or guesses or [""])[0]
        reader = MessageReader(self.conversation, message, own)
        for line in message.lines:
            text, options, problem = split_options(line.text)
            before = len(self.conversation.drafts)
            parts = self.vocabulary.parts_of(text, is_typed=not message.speaker)
            for sentence in sentences_of(line, parts):
                if message.speaker and played == []:
                    for clause in sentence:
                        reader.note_topic(clause)
                else:
                    reader.read(sentence)
            if not message.speaker and len(self.conversation.drafts) == before:
                self.add_unread_line(reader, Clause(line, 0, parts))
            if (options or problem) and len(self.conversation.drafts) > before:
                self.set_options(self.conversation.drafts[-1], options, problem)
        for draft in reader.drafts:
            if guesses is not None:
                question = Question(
                    f"Who is {quote(message.speaker)}?", SPEAKER, (*guesses, NOBODY)
                )
                draft.questions.insert(0, question)
            elif (
                played
                and len(played) > 1
                and draft.people == [own]
                and not names_its_subject(draft)
            ):
                draft.ask(
                    f"Which of {message.speaker or 'the sender'}'s characters?", "who", played
                )

    def add_unread_line(self, reader: MessageReader, clause: Clause) -> None:
        """A typed line is never small talk, so one that can't be read is a question."""
        subject = first(clause.parts, Role.PERSON)
        people = [subject.value(Role.PERSON)] if subject else reader.usual_people
        draft = Draft(reader.message, Verb(None, "attempt", Fit.VAGUE), clause, people, reader.own)
        draft.add(clause, without=[subject] if subject else [])
        tasks = self.known.tasks_of.get(draft.who, [])
        draft.ask(f"It names no task, as {quote(EXAMPLE)} does. Which is it?", "task", tasks)
        reader.drafts.append(draft)
        self.conversation.drafts.append(draft)

    def set_options(self, draft: Draft, options: dict[str, str], problem: str) -> None:
        if self.request:
            draft.ask("A request can't set key=value. Go on without that?")
        elif problem:
            draft.ask(f"{problem} Go on without it?")
        if not self.request:
            draft.options = options

    def read_values(self, draft: Draft) -> None:
        if draft.meaning == "cancel":
            self.read_cancel(draft)
            return
        if draft.has(Role.INSTEAD) and not self.follows_a_cancel(draft):
            self.replace_last_wish(draft)
        if draft.meaning in TRADES:
            self.kinds[draft] = Kind(draft.meaning)
            read_trade(self.known, draft)
        elif draft.meaning in GIFTS:
            self.kinds[draft] = Kind.GIVE
            read_gift(self.campaign, self.known, draft)
        elif draft.meaning == "help":
            self.kinds[draft] = Kind.HELP
            draft.values["who"] = draft.who
        elif self.wants_it_first(draft) and self.read_first(draft):
            return
        else:
            self.kinds[draft] = Kind.FIRST if self.wants_it_first(draft) else Kind.JOB
            JobReader(self.campaign, self.known, draft).read()
            self.find_job_to_wait_for(draft)
        self.candidates.append(references.from_draft(draft))

    # Wishes about other jobs.

    def wants_it_first(self, draft: Draft) -> bool:
        """In "the pump first, then the hull" the order said is enough, unless there is a queue."""
        is_before_another = any(
            aside.opener.has(Role.BEFORE) and first(aside.parts, Role.ITEM)
            for aside in draft.asides
        )
        if not (draft.has(Role.FIRST) or is_before_another):
            return False
        drafts = self.conversation.drafts
        later = drafts[drafts.index(draft) + 1 :][:1]
        starts_a_list = (
            bool(later) and later[0].message is draft.message and later[0].main.follows_then
        )
        has_a_queue = any(
            each.target.who == draft.who and each.is_job and not each.is_routine
            for each in self.candidates
        )
        return has_a_queue or not starts_a_list

    def read_first(self, draft: Draft) -> bool:
        """Find the job that is to go to the front. Says whether there is one already."""
        jobs = [each for each in self.candidates if each.is_job]
        if draft.verb.part and draft.verb.fit is not Fit.VAGUE and names_its_subject(draft):
            jobs = [each for each in jobs if each.target.who == draft.who]
        found = best_matches(draft.parts, jobs, draft.who)
        found = [each for each in found if references.likeness(draft.parts, each) > 1]
        if not found:
            return False
        self.kinds[draft] = Kind.FIRST
        self.refer(draft, found)
        draft.values["who"] = self.targets[draft].who
        draft.use(*having(draft.parts, *RECORDS, Role.PERSON))
        return True

    def refer(self, draft: Draft, found: list[Candidate]) -> None:
        """Take the latest of the jobs that fit, and ask if several open jobs fit as well."""
        self.targets[draft] = found[-1].target
        if len(found) > 1 and found[-1].draft is None:
            draft.ask("Which job?", "job", [each.label for each in found])

    def follows_a_cancel(self, draft: Draft) -> bool:
        return any(
            each.meaning == "cancel" and each.message is draft.message
            for each in self.conversation.drafts
        )

    def replace_last_wish(self, draft: Draft) -> None:
        """ "Instead" takes back the speaker's last wish of the same sort."""
        is_job = draft.meaning not in (*TRADES, *GIFTS)
        earlier = [
            each
            for each in self.wishes_by(draft)
            if each.target.who == draft.who
            and (each.is_job or each.target.task == "help") == is_job
        ]
        if earlier:
            self.withdraw(earlier[-1])
        if len(earlier) > 1:
            draft.ask(f"Is it instead of {quote(earlier[-1].label or earlier[-1].target.task)}?")

    def wishes_by(self, draft: Draft) -> list[Candidate]:
        """The earlier wishes of a draft's speaker."""
        speaker = draft.message.speaker
        return [
            each
            for each in self.candidates
            if each.draft and each.draft.message.speaker == speaker
            if speaker or each.draft.message is draft.message
        ]

    def withdraw(self, candidate: Candidate) -> None:
        self.candidates.remove(candidate)
        if candidate.draft:
            del self.kinds[candidate.draft]

    def read_cancel(self, draft: Draft) -> None:
        """Drop the earlier wish that a draft takes back, or else cancel the open job."""
        parts = [part for part in draft.parts if part is not draft.verb.part]
        is_only_negated = draft.verb.fit is Fit.LOOSE
        named = first(parts, Role.PERSON)
        who = named.value(Role.PERSON) if named else draft.who
        own_wishes = self.wishes_by(draft)
        jobs = [each for each in self.candidates if each.draft is None]
        found = best_matches(parts, own_wishes, who) or best_matches(parts, jobs, who)
        describes_one = first(parts, *RECORDS, Role.SKILL, Role.UNKNOWN, Role.VERB) is not None
        if not (found or describes_one or is_only_negated):
            found = [] if named else own_wishes
            says_job = named or first(parts, Role.ACTIVITY, Role.MY, Role.ROUTINE)
            found = found or [each for each in jobs if each.target.who == who and says_job]
        if is_only_negated:
            # A plain "not" takes back only what was said before its message.
            found = [
                each for each in found if not (each.draft and each.draft.message is draft.message)
            ]
            found = [each for each in found if each.target.who == who]
        if found and found[-1].draft:
            self.withdraw(found[-1])
        elif found:
            self.kinds[draft] = Kind.CANCEL
            self.refer(draft, found)
            draft.values["who"] = self.targets[draft].who
            draft.use(*having(draft.parts, *RECORDS, Role.PERSON, Role.NOT, Role.SKILL))
            self.candidates.remove(found[-1])
        elif not draft.message.speaker or (not is_only_negated and first(parts, Role.ITEM)):
            self.kinds[draft] = Kind.CANCEL
            draft.values["who"] = who
            draft.ask(
                "No open job fits. Which is to be cancelled?", "job", [each.label for each in jobs]
            )

    def find_job_to_help(self, draft: Draft) -> None:
        person = person_after(draft.main, draft.verb.part) if draft.verb.part else None
        person = person or first(draft.parts, Role.PERSON)
        helped = ""
        if person and person.has(Role.PERSON, Role.ME):
            helped = draft.name_in(person)
            draft.use(person)
        jobs = [each for each in self.candidates if each.is_job and each.target.who != draft.who]
        jobs = [each for each in jobs if not each.is_routine]
        theirs = [each for each in jobs if each.target.who == helped] if helped else jobs
        parts = [part for part in draft.parts if part is not draft.verb.part]
        found = best_matches(parts, theirs, helped)
        item = first(draft.after_verb, Role.ITEM)
        if not found and not item and not draft.has(Role.YOU):
            found = self.latest_wishes(draft, theirs) or theirs
            if found and not helped:
                draft.ask(f"Is it help for {found[-1].target.who}?")
        if found:
            self.refer(draft, found)
            draft.use(*having(draft.parts, *RECORDS, Role.SKILL))
        else:
            if helped or item:
                self.targets[draft] = Target(helped, "", item.value(Role.ITEM) if item else "")
            labels = [each.label for each in jobs if each.draft is None]
            draft.ask("Which job do they help with?", "job", labels)
        if len(draft.people) > 1:
            draft.ask(f"Only {draft.who} is added as a helper. Is that right?")

    def latest_wishes(self, draft: Draft, candidates: list[Candidate]) -> list[Candidate]:
        """The wishes that were made before a draft, with a question if there are several."""
        line = draft.main.line.number
        earlier = [
            each for each in candidates if each.draft and each.draft.main.line.number <= line
        ]
        if len(earlier) > 1:
            draft.ask(f"Is it help with {quote(earlier[-1].label)}?")
        return earlier

    def find_job_to_wait_for(self, draft: Draft) -> None:
        """ "Once the hull is done" makes a job wait, if someone else is on the hull."""
        jobs = [each for each in self.candidates if each.is_job and not each.is_routine]
        for aside in draft.asides:
            if not aside.opener.has(Role.AFTER) or "routine" in draft.values:
                continue
            person = first(aside.parts, Role.PERSON)
            who = person.value(Role.PERSON) if person else draft.who
            found = best_matches(aside.parts, jobs, who) if first(aside.parts, Role.ITEM) else []
            found = found or [each for each in jobs if person and each.target.who == who]
            if found and found[-1].target.who != draft.who:
                self.targets[draft] = found[-1].target

    # Making the wishes.

    def wishes_in(self, messages: list[Message]) -> list[Wish]:
        starts: dict[int, list[tuple[int, Draft]]] = defaultdict(list)
        for draft in self.conversation.drafts:
            for clause in draft.clauses:
                starts[clause.line.number].append((clause.start, draft))
        words: dict[Draft, list[str]] = defaultdict(list)
        talk = []
        for message in messages:
            for line in message.lines:
                placed = sorted(starts[line.number], key=lambda each: each[0])
                share_out(line, placed, words)
                if not any(draft in self.kinds for _, draft in placed):
                    played = self.speakers.characters_of(message.speaker)
                    values = {"who": played[0]} if played else {}
                    talk.append(Wish(Kind.TALK, message.speaker, line.text, line.number, values))
        wishes = [self.wish_of(draft, " ".join(words[draft])) for draft in self.kinds]
        return sorted([*wishes, *talk], key=lambda each: each.line)

    def wish_of(self, draft: Draft, words: str) -> Wish:
        kind = self.kinds[draft]
        ask_about_leftovers(draft, kind)
        values = {key: value for key, value in draft.values.items() if value}
        for key in draft.options.keys() & values.keys() - {"name", "purse"}:
            if key not in draft.assumed:
                draft.ask(
                    f"The {key} is given twice. Which is meant?",
                    key,
                    [draft.options[key], values[key]],
                )
        values |= draft.options
        speaker = self.request.sender if self.request else draft.message.speaker
        if "task" in values and speaker:
            values.setdefault("gm_note", f"{speaker}: {words}"[: NOTE.limit])
        if self.request:
            self.doubt_request(draft, kind)
        line = draft.main.line.number
        questions, assumed = tuple(draft.questions), tuple(dict.fromkeys(draft.assumed))
        target = self.targets.get(draft)
        return Wish(kind, speaker, words, line, values, questions, assumed, target, self.request)

    def doubt_request(self, draft: Draft, kind: Kind) -> None:
        """A request can't roll dice, or act for another player, without the GM's word."""
        values = draft.values
        players = {each.name: each.player for each in self.known.crew}
        who, purse = values.get("who", ""), values.get("purse", PARTY_NAME)
        every = known_records(self.campaign, public=False)
        secret_names = {fold(name) for name in every.things} - set(map(fold, self.known.things))
        for name in (values.get("item", ""), values.get("stock", "")):
            # What a player would make or buy may have the name of something secret.
            if fold(name) in secret_names:
                draft.ask(f"{quote(name)} is also the name of something secret. Use that?")
        if "rolls" in values:
            draft.ask(f"The player says that they rolled {values['rolls']}. Take their word?")
        if self.sender and players.get(who) and who not in self.sender:
            draft.ask(f"{who} is {players[who]}'s character. Allow it?")
        elif kind in (Kind.GIVE, Kind.CANCEL) and who not in self.sender:
            draft.ask(f"The sender doesn't play {who or 'anyone'}. Allow it?")
        elif (kind is Kind.GIVE or purse != PARTY_NAME) and purse not in self.sender:
            draft.ask(f"It uses the purse of {purse}. Allow it?")


def names_its_subject(draft: Draft) -> bool:
    return any(part.has(*SUBJECTS) and part not in draft.parts for part in draft.main.parts[:4])


def share_out(line: Line, placed: list[tuple[int, Draft]], words: dict[Draft, list[str]]) -> None:
    """Give each wish its stretch of a line, so that every word is shown beside some wish."""
    if not placed:
        return
    changes = [(0, placed[0][1])]
    changes += [now for before, now in pairwise(placed) if now[1] is not before[1]]
    ends = [start for start, _ in changes[1:]] + [len(line.text)]
    for (start, draft), end in zip(changes, ends, strict=True):
        words[draft].append(line.text[start:end].strip(" ,;("))


def ask_about_leftovers(draft: Draft, kind: Kind) -> None:
    """A wish is ready only if every number, time, name, condition and alternative has been used."""
    for aside in draft.asides:
        said = quote(
            draft.main.line.text[aside.opener.start : (aside.parts or [aside.opener])[-1].end]
        )
        is_an_order = aside.opener.text.lower() == "after" or first(
            aside.parts, Role.DONE, *SUBJECTS
        )
        if aside.opener.has(Role.IF) or (aside.opener.has(Role.AFTER) and not is_an_order):
            draft.ask(f"It has a condition: {said}. Go ahead?")
        elif not aside.opener.has(Role.BECAUSE) and first(
            aside.parts, Role.TIME, Role.NUMBER, Role.AMOUNT
        ):
            draft.ask(f"It also says {said}. Is this right as it is?")
    if part := first(draft.parts, Role.OR):
        draft.ask(f"It gives a choice, with {quote(part.text)}. Take this one?")
    if (part := first(draft.parts, Role.UNSURE)) and not is_followed_by_a_number(draft, part):
        draft.ask(f"It says {quote(part.text)}. Go ahead?")
    used = set(draft.values.values())
    for part in draft.parts:
        names = [name for role in (*RECORDS, Role.PERSON) for name in part.means(role)]
        is_name = bool(names) and not part.is_vague and used.isdisjoint(names)
        if is_name or part.has(*LEFT_OVER):
            draft.ask(f"It also says {quote(part.text)}. Is this right as it is?")
            break


def is_followed_by_a_number(draft: Draft, part: Part) -> bool:
    """Whether a "maybe" is only about a number, as in "maybe 3 days"."""
    clause = next((each for each in draft.clauses if part in each.parts), None)
    after = [each for each in clause.after(part) if not each.has(Role.FILLER)] if clause else []
    return bool(after) and after[0].has(Role.TIME, Role.NUMBER, Role.AMOUNT)
