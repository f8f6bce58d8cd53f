"""Reads how long a job takes, whether it is tried until it works, and when a routine ends."""

from itertools import count

from tracker.engine.chat.clauses import Aside
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import ROUTINES, Role, first, having
from tracker.engine.chat.verbs import ON_AN_ITEM
from tracker.engine.chat.wishes import Answer, Question
from tracker.engine.chat.words import word_list
from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign
from tracker.engine.rules.schema import TaskRule
from tracker.engine.values.clock import DAY, LAST_MOMENT, MINUTE, WORK_TIME, Context, duration
from tracker.engine.values.names import spoken

ROUTINE_TASKS = ("earn", "check", "study", "other")
DAYS_IN_A_WEEK, DAYS_IN_A_MONTH = 7, 30


def seconds_in(time: str, context: Context) -> int:
    """A working time in seconds, or 0 if the text is dice or no time at all."""
    try:
        return WORK_TIME.read(time, context)
    except Refusal:
        return 0


def read_times(campaign: Campaign, draft: Draft, rule: TaskRule) -> None:
    task = draft.values["task"]
    for aside in filter(says_when_they_are_free, draft.asides):
        draft.parts += having(aside.parts, *ROUTINES)
        draft.use("routine", aside.opener)
    untils = [aside for aside in draft.asides if aside.opener.has(Role.UNTIL)]
    successes = [each for each in untils if ends_in_success(each, task)]
    if (draft.has(Role.REPEAT) or successes) and rule.sides and task != "earn":
        draft.values["repeat"] = "yes"
        draft.use_all("repeat", Role.REPEAT)
        for until in successes:
            draft.use("repeat", until.opener, *having(until.parts, Role.DONE))
    elif untils or says_routine(draft, campaign.context):
        if task in ROUTINE_TASKS or rule.is_own or draft.meaning == "make":
            read_routine(campaign, draft, untils)
            return
        draft.use_all("routine", *ROUTINES, Role.EVERY)
        for until in untils:
            read_until(campaign, draft, until)
        draft.confirm(f"A job to {spoken(task)} can't be a routine. Do it once?", "task")
    read_time(draft, campaign.context)


def says_when_they_are_free(aside: Aside) -> bool:
    """Whether an aside is like "when she's got nothing else on"."""
    return aside.opener.has(Role.AFTER) and first(aside.parts, *ROUTINES) is not None


def read_time(draft: Draft, context: Context) -> None:
    time = draft.take("time", Role.TIME)
    if time is None:
        return
    text = draft.values["time"] = time.value(Role.TIME)
    if time.is_vague:
        draft.ask_for("time", f"How long is {quote(time.text)}?", [text])
    if daily := draft.take("time", Role.TIME_A_DAY):
        days = seconds_in(text, context) / context.day
        each_day = seconds_in(daily.value(Role.TIME_A_DAY), context)
        draft.values["time"] = duration(round(days * each_day))


def says_routine(draft: Draft, context: Context) -> bool:
    """Whether a job fills free time. "Every evening for a week" has a length instead."""
    times = (part.value(Role.TIME) for part in having(draft.parts, Role.TIME))
    has_a_length = any(seconds_in(time, context) > context.day for time in times)
    is_daily = draft.has(Role.EVERY, Role.TIME_A_DAY) and not has_a_length
    return is_daily or draft.has(*ROUTINES, Role.REPEAT)


def ends_in_success(until: Aside, task: str) -> bool:
    """Whether an "until" is about the job's own success, as in "until it works"."""
    if task in ON_AN_ITEM:
        return not first(until.parts, Role.WE, Role.PERSON, Role.TIME, Role.NUMBER)
    is_about_others = first(until.parts, Role.PERSON, Role.ITEM, Role.WE)
    return first(until.parts, Role.DONE, Role.IT) is not None and not is_about_others


def read_routine(campaign: Campaign, draft: Draft, untils: list[Aside]) -> None:
    """Make a job a routine. Any length of time is left unused, since a routine has none."""
    draft.values["routine"] = "yes"
    draft.use_all("routine", Role.ROUTINE, Role.EVERY)
    end = None
    if draft.take("until", Role.REST_OF_THE_WEEK):
        end = end_of_the_week(campaign)
    elif draft.take("until", Role.REST_OF_THE_MONTH):
        end = end_of_the_month(campaign)
    elif untils:
        end = read_until(campaign, draft, untils[0])
    if end is not None:
        draft.values["until"] = campaign.context.moment(end, full=True)
    ask_how_often_a_sum_is_paid(draft)


def ask_how_often_a_sum_is_paid(draft: Draft) -> None:
    """A routine pays and costs in each cycle, but "the rest of the month for 300" may mean once."""
    for key in ("pays", "cost"):
        if key in draft.values:
            answers = Answer("each week"), Answer("once, in all", {"routine": "", "until": ""})
            text = f"Is the {draft.values[key]} cr paid each week, or once?"
            draft.ask(Question(text, answers=answers, about=("routine", "time")))
            return


def read_until(campaign: Campaign, draft: Draft, until: Aside) -> int | None:
    """The moment that "until we leave" or "until day 28" stands for. Other words stay unused."""
    if " ".join(part.plain for part in until.parts) in word_list("departure"):
        draft.use("until", *until.every)
        deadlines = (each for each in campaign.reminders if each.public and not each.every)
        return next((each.at for each in deadlines if each.at > campaign.clock), None)
    try:
        end = LAST_MOMENT.read(until.text.removeprefix(until.opener.text).strip(), campaign.context)
    except Refusal:
        return None
    draft.use("until", *until.every)
    return end


def end_of_the_week(campaign: Campaign) -> int:
    calendar = campaign.calendar
    if not calendar.weekdays:
        return campaign.clock + DAYS_IN_A_WEEK * DAY
    later = count(campaign.clock // DAY + 1)
    start = next(day for day in later if calendar.weekday(day) == calendar.weekdays[0])
    return start * DAY - MINUTE


def end_of_the_month(campaign: Campaign) -> int:
    calendar, today = campaign.calendar, campaign.clock // DAY
    if not calendar.months:
        return campaign.clock + DAYS_IN_A_MONTH * DAY
    start = next(
        day for day in count(today + 1) if calendar.date(day)[1:] != calendar.date(today)[1:]
    )
    return start * DAY - MINUTE
