"""The names that a line may use: all of a campaign's, or only those that players know."""

from tracker.engine.chat.lines import Person, Subject, TaskWords, Vocabulary
from tracker.engine.model import Campaign, Character
from tracker.engine.rules.schema import Rules, TaskRule
from tracker.engine.validation.campaign import makers
from tracker.engine.validation.orders import tasks_for

SUBJECTS = {
    **dict.fromkeys(("repair", "mend", "modify", "reveal", "research"), Subject.ITEM),
    **dict.fromkeys(("make", "design"), Subject.NEW_ITEM),
    **dict.fromkeys(("study", "training"), Subject.SKILL),
    "treat": Subject.PATIENT,
    "earn": Subject.NAME,
}


def subject_of(name: str, rule: TaskRule) -> Subject:
    if rule.does:
        return SUBJECTS[rule.does]
    if rule.adds or rule.removes or any(grade.reveals for grade in rule.grades.values()):
        return Subject.ITEM
    return Subject.ITEM_OR_NAME if rule.sides and name != "check" else Subject.NAME


def person(rules: Rules, character: Character) -> Person:
    tasks = {}
    for name in tasks_for(rules, character):
        every = (rules.tasks_of[skill].get(name) for skill in (*character.skills, ""))
        own = [rule for rule in every if rule]
        tasks[name] = TaskWords(subject_of(name, own[0]), not any(rule.grades for rule in own))
    return Person(character.name, tuple(character.skills), tasks, character.player)


def vocabulary(campaign: Campaign, *, public: bool = False) -> Vocabulary:
    coming = (
        campaign.inactive[id]
        for id, jobs in makers(campaign).items()
        if not public or not all(map(campaign.is_secret, jobs))
    )
    items = (each for each in (*campaign.items.values(), *coming) if not (public and each.secret))
    crew = (each for each in campaign.crew() if not (public and each.secret))
    return Vocabulary(
        tuple(person(campaign.rules, each) for each in crew),
        tuple(sorted(each.name for each in items)),
    )
