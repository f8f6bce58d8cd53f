"""The facts that a recap may tell although no line of the log has them, such as a new wound.

A recap's mark keeps a digest of each, so that the next recap knows what is new or different.
"""

from hashlib import blake2b

from tracker.players.view import OPEN, PublicView


def digest(*values: object) -> str:
    return blake2b(repr(values).encode(), digest_size=6).hexdigest()


def facts_of(view: PublicView) -> dict[str, str]:
    """Each fact by a key that names its subject. A routine's is the time in its present cycle."""
    open_jobs = [job for job in view.jobs if job.state in OPEN]
    crew = view.characters
    coming = [(each.text, each.at) for each in view.deadlines]
    coming += [(each.text, each.at) for each in view.schedule if not each.repeats]
    return {
        **{f"item {i.id}": digest(i.hp, i.max_hp, i.conditions, i.faults) for i in view.items},
        **{f"stock {each.id}": digest(each.count) for each in view.stock},
        **{f"job {job.id}": digest(job.name, job.who, job.note) for job in open_jobs},
        **{f"cycle {job.id}": str(job.in_cycle) for job in open_jobs if job.in_cycle},
        **{f"away {each.id}": digest(each.absences[-1]) for each in crew if each.absences},
        **{f"purse {each.id}": digest(each.credits) for each in crew},
        "purse 0": digest(view.credits),
        **{f"coming {digest(each)}": "" for each in coming},
    }


def has_new_facts(view: PublicView, seen: dict[str, str]) -> bool:
    """Whether players see something new or different. What has left their view doesn't count."""
    return any(seen.get(key) != value for key, value in facts_of(view).items())
