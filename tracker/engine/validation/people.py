"""What must hold of a job's helpers, teacher and patient."""

from collections.abc import Iterator

from tracker.engine.english import counted
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Order
from tracker.engine.resolution.tasks import Task
from tracker.engine.values.names import title


def problems_of(campaign: Campaign, task: Task) -> Iterator[tuple[str, str]]:
    """The helpers, teacher or patient who can't be on the job, as a key and a cause each."""
    order = task.order
    roles = {order.who: "does the job"}
    given = [("helpers", id) for id in order.helpers]
    for key, id in (*given, ("teacher", order.teacher), ("patient", order.patient)):
        character = campaign.characters.get(id)
        name = campaign.name_of(id)
        if not id:
            continue
        if character is None or (character.retired and key != "patient"):
            yield key, f"{name} has {'retired' if character else 'been removed'}. Name another."
        elif id in roles:
            yield key, f"{name} already {roles[id]}. Name another."
        elif key == "teacher" and order.skill and order.skill not in character.skills:
            yield key, f"{name} has no {title(order.skill)} skill to teach."
        roles.setdefault(id, "helps")


def fit_as_entered(campaign: Campaign, order: Order, *, started: bool = False) -> None:
    count, most = len(order.helpers), campaign.rules.crew.most_helpers
    if count > most:
        raise Refusal(f"a job takes at most {counted(most, 'helper')}, not {count}.", "helpers")
    if started:
        return
    patient = campaign.characters.get(order.patient)
    if patient and not patient.is_away(campaign.clock):
        raise Refusal(f"{patient.name} is not away. Set Away on their sheet first.", "patient")
    if order.teacher:
        teacher_fits(campaign, order)


def teacher_fits(campaign: Campaign, order: Order) -> None:
    student = campaign.characters[order.who]
    teacher = campaign.characters[order.teacher]
    if not order.skill:
        raise Refusal(f"{student.name} has no skill to be taught. Add one first.", "teacher")
    theirs = teacher.skills[order.skill]
    own = student.skills[order.skill]
    name = title(order.skill)
    if theirs.score <= own.score:
        numbers = f"{theirs.score} against {own.score}"
        raise Refusal(
            f"{teacher.name} is no better at {name} than {student.name}: {numbers}.", "teacher"
        )
    is_training = campaign.rules.time.tasks[order.task].does == "training"
    if is_training and theirs.is_self_taught:
        raise Refusal(f"{teacher.name} is self-taught, so can't give formal training.", "teacher")
