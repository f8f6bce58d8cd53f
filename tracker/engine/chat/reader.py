"""Reads a text as wishes. The same text and campaign always give the same wishes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tracker.engine.chat import questions
from tracker.engine.chat.clauses import Clause, sentences_of
from tracker.engine.chat.conversation import Conversation, MessageReader
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.jobs import read_job
from tracker.engine.chat.messages import (
    Line,
    Message,
    refuse_if_too_long,
    split_messages,
    without_marks,
)
from tracker.engine.chat.money import read_gift, read_trade
from tracker.engine.chat.options import Options, apply_options, split_options
from tracker.engine.chat.parts import Role, first
from tracker.engine.chat.references import References
from tracker.engine.chat.scanner import parts_of
from tracker.engine.chat.speakers import Speakers
from tracker.engine.chat.verbs import GIFTS, TRADES, Fit, Verb
from tracker.engine.chat.vocabulary import Vocabulary, known_records
from tracker.engine.chat.wishes import NOBODY, SPEAKER, Kind, Question, Wish
from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign
from tracker.engine.model.events import Request
from tracker.engine.values.fields import NOTE

EXAMPLE = "Bo repair Water pump 1d"
MOST_WISHES = 500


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
    """Read the GM's rewording of a wish, and return the wishes that replace it.

    In the new words, "I" is the character whose wish it was.
    """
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
        self.conversation = Conversation(self.known)
        self.references = References(campaign, self.known)
        self.sender: list[str] = []
        """The characters that "I" stands for in a message with no speaker."""

    def read(self, messages: list[Message], sender: Sequence[str] = ()) -> list[Wish]:
        self.sender = list(sender)
        guesses = self.guesses_for_strangers(messages)
        for message in messages:
            self.read_message(message, guesses.get(message.speaker))
        drafts = self.conversation.drafts
        for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
            self.read_values(draft, following)
        for draft in drafts:
            if draft.kind is Kind.HELP:
                self.references.find_job_to_help(draft)
        return self.wishes_in(messages)

    def guesses_for_strangers(self, messages: list[Message]) -> dict[str, list[str]]:
        """For each unknown speaker, the crew with the likeliest character first."""
        said: dict[str, list[str]] = defaultdict(list)
        for message in messages:
            if message.speaker and not self.speakers.knows(message.speaker):
                said[message.speaker] += [line.text for line in message.lines]
        return {
            name: self.speakers.likeliest(name, " ".join(lines)) for name, lines in said.items()
        }

    def read_message(self, message: Message, guesses: list[str] | None) -> None:
        """Find what one message asks for, and add a draft of each wish to the conversation.

        `guesses` are the characters that an unknown speaker may play, the likeliest first.
        """
        played = self.speakers.characters_of(message.speaker) if message.speaker else self.sender
        if message.speaker and played == []:
            self.note_topics(message)
            return
        own = next(iter(played or guesses or ()), "")
        reader = MessageReader(self.conversation, message, own)
        for line in message.lines:
            self.read_line(reader, line)
        questions.ask_about_shared_times(reader.drafts)
        may_be_another = played and len(played) > 1 and not reader.workers.has_named_someone
        for draft in reader.drafts:
            if guesses is not None:
                text = f"Who is {quote(message.speaker)}?"
                draft.questions.insert(0, Question(text, SPEAKER, (*guesses, NOBODY)))
            elif may_be_another and draft.who == own:
                draft.ask("The player has several characters. Which is it?", "who", played or ())

    def note_topics(self, message: Message) -> None:
        """The GM makes no wishes, but a player's "it" may be something that the GM named."""
        for line in message.lines:
            parts = parts_of(self.vocabulary, line.text, is_typed=False)
            self.conversation.note_topic(Clause(line, 0, parts), message.speaker)

    def read_line(self, reader: MessageReader, line: Line) -> None:
        drafts, is_typed = self.conversation.drafts, not reader.message.speaker
        options, count = split_options(line.text), len(drafts)
        parts = parts_of(self.vocabulary, options.text, is_typed=is_typed)
        reader.read_line(sentences_of(line, parts))
        if len(drafts) > MOST_WISHES:
            raise Refusal(f"there are more than {MOST_WISHES} wishes, which is the most at once.")
        if is_typed and len(drafts) == count:
            self.add_unread_line(reader, Clause(line, 0, parts))
        if len(drafts) > count:
            self.set_options(drafts[-1], options)

    def add_unread_line(self, reader: MessageReader, clause: Clause) -> None:
        """A typed line is never small talk, so one that can't be read is a question."""
        subject = first(clause.parts, Role.PERSON)
        people = [subject.value(Role.PERSON)] if subject else reader.workers.usual
        draft = Draft(
            reader.message, Verb(None, "attempt", Fit.VAGUE), clause, people, reader.workers.own
        )
        draft.add(clause, without=[subject] if subject else [])
        tasks = self.known.tasks_of.get(draft.who, [])
        draft.ask(f"Which task is it? A clear line is {quote(EXAMPLE)}.", "task", tasks)
        self.conversation.drafts.append(draft)

    def set_options(self, draft: Draft, options: Options) -> None:
        if self.request and (options.values or options.problem):
            draft.ask("A request can't set key=value. Go on without that?")
            return
        if options.problem:
            draft.ask(f"{options.problem} Go on without it?")
        draft.options = options.values

    def read_values(self, draft: Draft, following: Draft | None) -> None:
        references = self.references
        if draft.meaning == "cancel":
            references.read_cancel(draft)
            return
        if draft.has(Role.INSTEAD) and not self.has_a_cancel(draft.message):
            references.replace_last_wish(draft)
        if draft.meaning in TRADES:
            draft.kind = Kind(draft.meaning)
            read_trade(self.known, draft)
        elif draft.meaning in GIFTS:
            draft.kind = Kind.GIVE
            read_gift(self.campaign, self.known, draft)
        elif draft.meaning == "help":
            draft.kind = Kind.HELP
            draft.values["who"] = draft.who
        else:
            draft.kind = Kind.FIRST if self.goes_first(draft, following) else Kind.JOB
            if draft.kind is Kind.FIRST and references.find_job_to_move(draft):
                return
            references.find_design_to_build(draft)
            read_job(self.campaign, self.known, draft)
            references.find_job_to_wait_for(draft)
        references.add(draft)

    def has_a_cancel(self, message: Message) -> bool:
        return any(
            each.message is message and each.meaning == "cancel"
            for each in self.conversation.drafts
        )

    def goes_first(self, draft: Draft, following: Draft | None) -> bool:
        """Whether a job goes to the front. "The pump first, then the hull" needn't, if nothing is queued."""
        if any(
            opener.has(Role.BEFORE) and first(parts, Role.ITEM) for opener, parts, _ in draft.asides
        ):
            return True
        said = first(draft.parts, Role.FIRST)
        if said is None:
            return False
        if said.text.lower() != "first" or draft.verb.part is None:
            return True
        starts_a_list = (
            following is not None and following.main.follows_then and following.who == draft.who
        )
        return not starts_a_list or self.references.has_jobs(draft.who)

    def wishes_in(self, messages: list[Message]) -> list[Wish]:
        """The wishes, with each line that is in none of them as small talk."""
        starts: dict[int, list[tuple[int, Draft]]] = defaultdict(list)
        for draft in self.conversation.drafts:
            for clause in draft.clauses:
                starts[clause.line.number].append((clause.start, draft))
        words: dict[Draft, list[str]] = defaultdict(list)
        found = []
        for message in messages:
            played = self.speakers.characters_of(message.speaker) or self.sender
            for line in message.lines:
                for draft, text in stretches(line, starts[line.number]):
                    words[draft].append(text)
                if not any(draft.kind for _, draft in starts[line.number]):
                    values = {"who": played[0]} if played else {}
                    found.append(Wish(Kind.TALK, message.speaker, line.text, line.number, values))
        for draft in self.conversation.drafts:
            if draft.kind:
                found.append(self.wish_of(draft, draft.kind, " ".join(words[draft])))
        return sorted(found, key=lambda each: each.line)

    def wish_of(self, draft: Draft, kind: Kind, words: str) -> Wish:
        questions.ask_about_leftovers(draft)
        draft.values = {key: value for key, value in draft.values.items() if value}
        apply_options(draft)
        speaker = self.request.sender if self.request else draft.message.speaker
        if "task" in draft.values and speaker:
            draft.values.setdefault("gm_note", f"{speaker}: {words}"[: NOTE.limit])
        if self.request:
            questions.ask_about_a_request(self.campaign, draft, kind, self.sender)
        return Wish(
            kind,
            speaker,
            words,
            draft.main.line.number,
            draft.values,
            tuple(draft.questions),
            tuple(dict.fromkeys(draft.assumed)),
            draft.target,
        )


def stretches(line: Line, starts: list[tuple[int, Draft]]) -> list[tuple[Draft, str]]:
    """Each wish's stretch of a line. Together they cover it, so the GM is shown every word."""
    if not starts:
        return []
    ordered = sorted(starts, key=lambda each: each[0])
    changes = [(0, ordered[0][1])]
    changes += [now for before, now in pairwise(ordered) if now[1] is not before[1]]
    ends = [start for start, _ in changes[1:]] + [len(line.text)]
    return [
        (draft, line.text[start:end].strip(" ,;("))
        for (start, draft), end in zip(changes, ends, strict=True)
    ]
