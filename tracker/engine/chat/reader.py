"""Reads a text as rows. The same text, campaign and history always give the same rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from tracker.engine.chat import doubts, permissions, privacy, rows, understood, unused
from tracker.engine.chat.clauses import Clause, Sentence, sentences_of
from tracker.engine.chat.conversation import Conversation, MessageReader
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.headers import HeaderReader
from tracker.engine.chat.history import History
from tracker.engine.chat.messages import ChatLine, Message, split_messages, typed_line
from tracker.engine.chat.neighbours import ask_about_shared_times
from tracker.engine.chat.options import apply_options, set_options, split_options
from tracker.engine.chat.parts import Part, Role, first
from tracker.engine.chat.repeats import Repeats, digest
from tracker.engine.chat.scanner import parts_of, passed_over
from tracker.engine.chat.small_talk import is_likely_a_job
from tracker.engine.chat.speakers import Speakers
from tracker.engine.chat.values import ValueReader
from tracker.engine.chat.verbs import Fit, Verb
from tracker.engine.chat.vocabulary import Vocabulary, known_records
from tracker.engine.chat.wishes import (
    NO_HEADER,
    NOBODY,
    SPEAKER,
    Question,
    Wish,
    WishKind,
    confirmation,
    value_question,
)
from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign
from tracker.engine.model.events import Request

EXAMPLE = "Bo repair Water pump 1d"
MOST_WISHES = 500
MOST_LISTED_FIRST = 7
"""So many characters come before "nobody" and "no header", which then still have a digit."""


def read_chat(
    campaign: Campaign,
    history: History,
    text: str,
    listed: Iterable[Wish] = (),
    speakers: Mapping[str, str] | None = None,
) -> list[Wish]:
    """The rows for a paste or for typed lines, in the order said.

    `listed` are the rows that are in the review already. `speakers` are the GM's answers to
    "Who is…?" that the campaign doesn't keep.
    """
    reader = ChatReader(campaign, history, answers=speakers)
    headers = HeaderReader(reader.speakers, reader.vocabulary.is_verb_or_name)
    return reader.read(split_messages(text, headers), listed=listed)


def read_request(campaign: Campaign, history: History, request: Request) -> list[Wish]:
    """A player's request, read with public names only. It always gives at least one row."""
    reader = ChatReader(campaign, history, request)
    speakers = reader.speakers
    played = speakers.characters_of(request.name) or speakers.characters_of(request.account)
    wishes = reader.read([typed_line(1, request.line)], played or [])
    return [replace(each, request=request) for each in wishes]


def read_again(campaign: Campaign, history: History, row: Wish, words: str) -> list[Wish]:
    """Read the GM's rewording of a row, and return the rows that replace it.

    In the new words, "I" is the character whose wish it was. What was secret stays so.
    """
    old = row.guess or row
    who = [name for name in campaign.names("character") if name == old.values.get("who")]
    found = ChatReader(campaign, history).read([typed_line(row.line, words)], who)
    kept = {key: text for key, text in old.values.items() if key in ("secret", "again")}
    return [
        replace(
            wish,
            speaker=row.speaker,
            request=row.request,
            values=kept | wish.values,
            said=tuple(replace(each, nth=each.nth + nth * MOST_WISHES) for each in row.said),
        )
        for nth, wish in enumerate(found)
    ]


def picked_up(campaign: Campaign, history: History, row: Wish) -> list[Wish]:
    """The best guess at the wishes in a row that is none."""
    found = [row.guess] if row.guess else read_again(campaign, history, row, row.words)
    first_questions = [*row.questions]
    if row.note:
        why = (
            f"It was taken back by {quote(row.note)}"
            if row.kind is WishKind.WITHDRAWN
            else row.note
        )
        first_questions.append(confirmation(f"{why}. Do it all the same?", is_guessed=False))
    return [
        replace(each, request=row.request, questions=(*first_questions, *each.questions))
        for each in found
    ]


class ChatReader:
    def __init__(
        self,
        campaign: Campaign,
        history: History,
        request: Request | None = None,
        answers: Mapping[str, str] | None = None,
    ) -> None:
        self.campaign, self.history, self.request = campaign, history, request
        self.known = known_records(campaign, public=request is not None)
        self.speakers = Speakers(self.known.crew, campaign.not_players, answers or {})
        self.vocabulary = Vocabulary(campaign, self.known)
        self.conversation = Conversation(self.known)
        self.sender: list[str] = []
        """The characters that "I" stands for in a message with no speaker."""
        self.strangers: dict[str, list[str]] = {}
        """For each unknown speaker, the crew with the likeliest character first."""
        self.sentences: dict[Message, list[Sentence]] = defaultdict(list)

    def read(
        self, messages: list[Message], sender: Sequence[str] = (), listed: Iterable[Wish] = ()
    ) -> list[Wish]:
        self.sender, self.strangers = list(sender), self.guesses_for_strangers(messages)
        for message in messages:
            self.read_message(message)
        lines = (digest(each.speaker, line.text) for each in messages for line in each.lines)
        repeats = Repeats(self.campaign, self.history, lines)
        for row in listed:
            repeats.add(row.said if row.is_wish or row.kind is WishKind.UNREAD else ())
        drafts = self.conversation.drafts
        values = ValueReader(self.campaign, self.history, self.known, repeats)
        values.read(drafts, public=self.request is not None)
        owners = rows.owners_of(drafts)
        for sentences in self.sentences.values():
            unused.use_amending_words(list(chain(*sentences)))
            for sentence in sentences:
                unused.use_reasons(sentence, owners)
            rows.attach_remarks(sentences, owners)
        players = (each for each in messages if not self.is_the_gms(each))
        doubts.share_doubts((one for each in players for one in self.sentences[each]), owners)
        found = [*self.wish_rows(), *self.other_rows(messages, owners, repeats)]
        return [row for _, row in sorted(found, key=lambda each: each[0])]

    # Who is speaking.

    def guesses_for_strangers(self, messages: list[Message]) -> dict[str, list[str]]:
        said: dict[str, list[str]] = defaultdict(list)
        for message in messages:
            if message.speaker and not self.speakers.knows(message.speaker):
                said[message.speaker] += [line.text for line in message.lines]
        return {
            name: self.speakers.likeliest(name, " ".join(lines)) for name, lines in said.items()
        }

    def played_in(self, message: Message) -> list[str]:
        """The characters of a message's speaker. An unknown speaker has none yet."""
        return (
            (self.speakers.characters_of(message.speaker) or []) if message.speaker else self.sender
        )

    def is_the_gms(self, message: Message) -> bool:
        is_nobody = bool(message.speaker) and self.speakers.characters_of(message.speaker) == []
        return is_nobody or message.is_notice

    def who_is(self, message: Message) -> list[Question]:
        """The question about a message's speaker, if they are unknown. It shows the header whole."""
        if message.speaker not in self.strangers:
            return []
        header = f', in "{message.header.text}"' if message.header else ""
        crew = self.strangers[message.speaker]
        answers = [*crew[:MOST_LISTED_FIRST], NOBODY, NO_HEADER, *crew[MOST_LISTED_FIRST:]]
        is_likely = answers[:1] == self.speakers.named_first_in(message.speaker)
        text = f"Who is {quote(message.speaker)}{header}?"
        return [value_question(text, SPEAKER, answers, is_guessed=is_likely)]

    # From messages to drafts.

    def read_message(self, message: Message) -> None:
        """Find what one message asks for, and add a draft of each wish to the conversation."""
        played = self.played_in(message)
        own = next(iter(played or self.strangers.get(message.speaker, [])), "")
        reader, private = MessageReader(self.conversation, message, own), privacy.PrivateWords()
        count = len(self.conversation.drafts)
        for line in message.lines:
            self.read_line(reader, private, line)
        ask_about_shared_times(reader.drafts)
        meant = self.conversation.drafts[count:] or reader.earlier_wishes
        for draft in privacy.secret_drafts(self.sentences[message], meant):
            draft.assume("secret", "yes")
        for draft in reader.drafts:
            if len(played) > 1 and not reader.workers.has_named_someone:
                draft.ask_for("who", "The player has several characters. Which is it?", played)

    def read_line(
        self, reader: MessageReader, private: privacy.PrivateWords, line: ChatLine
    ) -> None:
        drafts, message = self.conversation.drafts, reader.message
        options, count = split_options(line.text), len(drafts)
        parts = parts_of(self.vocabulary, options.text, is_typed=reader.is_typed)
        private.mark(parts)
        typed = [passed_over(line.text, len(options.text), len(line.text))]
        sentences = sentences_of(message, line, parts + (typed if typed[0].text else []))
        self.sentences[message] += sentences
        if self.is_the_gms(message):
            # The GM makes no wishes, but a player's "it" may be something that the GM named.
            self.conversation.note_topic(Clause(message, line, parts=parts))
            return
        reader.read_line(sentences)
        if len(drafts) > MOST_WISHES:
            raise Refusal(f"there are more than {MOST_WISHES} wishes, which is the most at once.")
        if len(drafts) == count:
            self.guess_at_a_line(reader, sentences)
        if len(drafts) > count:
            typed[0].use = "key=value"
            set_options(drafts[-1], options, is_a_request=self.request is not None)

    def guess_at_a_line(self, reader: MessageReader, sentences: list[Sentence]) -> None:
        """Propose a wish for a line that gave none, if it is typed or it says how long."""
        clauses = list(chain(*sentences))
        if reader.is_typed:
            self.conversation.drafts.append(self.best_guess(reader, clauses))
        elif is_likely_a_job(sentences) and not reader.has_placed_any(clauses):
            draft = self.best_guess(reader, clauses)
            draft.confirm("This may be a job. Is it?")
            reader.start_a_wish(draft)

    def best_guess(self, reader: MessageReader, clauses: list[Clause]) -> Draft:
        main, verb = understood.likeliest_verb(clauses, self.known.wounded)
        subjects: list[Part] = list(filter(None, [first(main.parts[:1], Role.PERSON)]))
        people = reader.workers.meant_by(subjects) or reader.workers.usual
        draft = reader.new_draft(main, verb or Verb(None, "attempt", Fit.VAGUE), people, subjects)
        for clause in clauses:
            if clause is not main:
                draft.add(clause)
        if verb is None:
            tasks = sorted(self.known.tasks_of.get(draft.who, []), key=lambda task: task != "other")
            hint = f" A clear line is {quote(EXAMPLE)}." if reader.is_typed else ""
            draft.ask_for("task", f"Which task is it?{hint}", tasks, is_guessed=False)
        return draft

    # From drafts to rows.

    def wish_rows(self) -> Iterator[tuple[tuple[int, int], Wish]]:
        """The row of each draft that is a wish, with its position in the text."""
        for draft in self.conversation.drafts:
            if draft.kind:
                self.ask_about_the_speaker(draft)
                apply_options(draft)
                speaker = self.request.sender if self.request else draft.message.speaker
                for row in rows.wish_rows(draft, draft.kind, speaker):
                    yield draft.main.position, row

    def ask_about_the_speaker(self, draft: Draft) -> None:
        played = self.played_in(draft.message)
        draft.questions += self.who_is(draft.message)
        if self.request:
            permissions.ask_about_a_request(self.campaign, draft, played)
        elif draft.message.speaker and played:
            permissions.ask_about_other_players(self.known.crew, draft, played)

    def other_rows(
        self, messages: list[Message], owners: Mapping[Clause, Draft], repeats: Repeats
    ) -> Iterator[tuple[tuple[int, int], Wish]]:
        """The row of each remark and each doubtful header, with its position in the text."""
        asked = {draft.message for draft in owners.values() if draft.stands}
        for message in messages:
            is_shown = message in asked and message.speaker in self.strangers
            if (header := message.header) and not is_shown:
                kind = WishKind.UNREAD if message.speaker in self.strangers else WishKind.TALK
                row = Wish(kind, message.speaker, header.text, header.number)
                yield (header.number, 0), replace(row, questions=tuple(self.who_is(message)))
            for remark in rows.remarks_in(self.sentences[message], owners):
                yield remark[0].position, self.remark_row(remark, repeats)

    def remark_row(self, remark: Sentence, repeats: Repeats) -> Wish:
        message = remark[0].message
        if self.is_the_gms(message):
            is_unread = rows.may_pass_on_a_wish(remark) and not message.is_notice
        else:
            is_unread = rows.may_be_a_wish(remark)
        row = rows.remark_row(remark, WishKind.UNREAD if is_unread else WishKind.TALK)
        values = {"who": played[0]} if (played := self.played_in(message)) else {}
        if first(unused.words_in(chain(*self.sentences[message])), Role.SECRET):
            values["secret"] = "yes"
        row = replace(row, values=values, questions=tuple(self.who_is(message)))
        repeat = repeats.repeat_of(row.said)
        if is_unread and repeat and repeat.is_sure:
            again = values | {"again": "yes"}
            return replace(row, kind=WishKind.SETTLED, note=repeat.note, values=again)
        return row
