"""Reads how long a job takes, and whether it is a routine or is tried until it works."""

from tracker.engine.chat.clauses import Aside
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import Role, first
from tracker.engine.chat.verbs import ON_AN_ITEM
from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.rules.schema import TaskRule
from tracker.engine.values.clock import WORK_TIME, Context, duration
from tracker.engine.values.names import spoken

ROUTINE_TASKS = ("earn", "check", "study", "other")


def seconds_in(time: str, context: Context) -> int:
    """A working time in seconds, or 0 if the text is dice or no time at all."""
    try:
        return WORK_TIME.read(time, context)
    except Refusal:
        return 0


def read_time(draft: Draft, context: Context) -> None:
    time, daily = draft.take(Role.TIME), draft.take(Role.TIME_A_DAY)
    if time:
        text = draft.values["time"] = time.value(Role.TIME)
        draft.use(*(part for part in draft.parts if part.means(Role.TIME) == [text]))
        if time.is_vague:
            draft.ask(f"How long is {quote(time.text)}?", "time", [text])
        if daily:
            days = seconds_in(text, context) / context.day
            each_day = seconds_in(daily.value(Role.TIME_A_DAY), context)
            draft.values["time"] = duration(round(days * each_day))
    elif daily:
        draft.values["routine"] = "yes"
        ask_about_a_routines_time(draft, quote(daily.text))


def ask_about_a_routines_time(draft: Draft, time: str) -> None:
    draft.ask(f"A routine takes all their free time, and not {time}. Is that right?")


def read_routine(draft: Draft, context: Context, rule: TaskRule) -> None:
    """Read phrases such as "the rest of the time", "every morning" and "until it works"."""
    values, task = draft.values, draft.values["task"]
    untils = [aside for aside in draft.asides if aside.opener.has(Role.UNTIL)]
    says_repeat = draft.has(Role.REPEAT) or any(ends_in_success(each, task) for each in untils)
    if says_repeat and rule.sides and task != "earn":
        values["repeat"] = "yes"
        return
    every = first(draft.parts, Role.EVERY)
    if every and seconds_in(values.get("time", ""), context) > context.day:
        question = f"Is {values['time']} the working time, given {quote(every.text)}?"
        draft.ask(question, "time", [values["time"]])
        every = None
    if not (every or untils or says_repeat or draft.has(Role.ROUTINE) or "routine" in values):
        return
    if task in ROUTINE_TASKS or rule.is_own or "makes" in values:
        values["routine"] = "yes"
        if "time" in values:
            ask_about_a_routines_time(draft, values.pop("time"))
    else:
        values.pop("routine", None)
        draft.ask(f"A job to {spoken(task)} can't be a routine. Do it once?")


def ends_in_success(until: Aside, task: str) -> bool:
    """Whether an "until" is about the job's own success, as in "until it works"."""
    parts = until.parts
    if task in ON_AN_ITEM:
        is_about_people = first(parts[:1], Role.WE, Role.PERSON, Role.TABLE_TALK)
        return not (is_about_people or first(parts, Role.TIME))
    if first(parts, Role.PERSON, Role.ITEM, Role.WE):
        return False
    if task in ("earn", "study", "other") and first(parts, Role.ME, Role.THEY):
        return False
    return first(parts, Role.DONE, Role.IT) is not None
