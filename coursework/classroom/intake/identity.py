"""Which id each submission is marked for, and what is doubtful about it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from coursework.classroom.intake.names import Sender
from coursework.classroom.intake.roster import Member, members_named
from coursework.classroom.student.answers import plain_id
from coursework.support import quoted


@dataclass(frozen=True)
class Identity:
    id: str = ""  # chooses the variants, if there is one to go by
    flags: tuple[str, ...] = ()
    member: Member | None = None


def identify(
    senders: Mapping[str, Sender], typed: Mapping[str, str], roster: Sequence[Member]
) -> dict[str, Identity]:
    """An identity for each student. `typed` has the ids from the notebooks that could be read."""
    members = {key: _member(roster, sender, typed.get(key)) for key, sender in senders.items()}
    times_typed = Counter(typed.values())
    times_matched = Counter(members.values())
    taken = {member.id for member in roster} | {plain_id(each.name) for each in senders.values()}
    identities = {}
    for key, member in members.items():
        flags = []
        if key in typed:
            own = typed[key] == plain_id(senders[key].name)
            flags += _id_flags(
                typed[key], member, belongs_elsewhere=typed[key] in taken and not own
            )
            if typed[key] and times_typed[typed[key]] > 1:
                flags.append(f"duplicated id: another submission also has {quoted(typed[key])}")
        if roster and member is None:
            flags.append("not on the roster")
        if member and times_matched[member] > 1:
            flags.append(f"another submission also matches {quoted(member.name)} on the roster")
        identities[key] = Identity(member.id if member else typed.get(key, ""), (*flags,), member)
    return identities


def _member(roster: Sequence[Member], sender: Sender, typed: str | None) -> Member | None:
    candidates = members_named(roster, sender) or members_named(roster, sender.original)
    if len(candidates) > 1 or sender.name == "anon":
        # Only the typed id can tell namesakes, or anonymous senders, apart.
        candidates = [member for member in candidates or roster if member.id == typed]
    return candidates[0] if candidates else None


def _id_flags(typed: str, member: Member | None, *, belongs_elsewhere: bool) -> list[str]:
    if member is None:
        if not typed:
            return ["blank id: the questions that vary were not marked"]
        return [f"conflicting id: {quoted(typed)} is another student's"] * belongs_elsewhere
    if typed == member.id:
        return []
    problem = f"conflicting id: {quoted(typed)} was typed" if typed else "blank id"
    return [f"{problem}, so marked for the roster's {quoted(member.id)}"]
