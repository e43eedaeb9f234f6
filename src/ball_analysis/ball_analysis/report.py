"""An analysis for people and for programs. Times are seconds from the take's first frame."""

from typing import Any

from ball_analysis.analysis import Analysis, Section
from ball_analysis.dribbles import bounce_time


def report_data(analysis: Analysis) -> dict[str, Any]:
    """A contact's `time` is when the ball leaves the joint. A hold also has its `start`, and a dribble its `bounce`."""
    take = analysis.take

    def seconds(frames: Section) -> list[float]:
        return [round(frame / take.fps, 4) for frame in frames]

    contacts = []
    for touch, following in zip(analysis.touches, [*analysis.touches[1:], None]):
        if not touch.move:
            continue
        start, time = seconds((touch.first, touch.last))
        contact = {"time": time, "joint": touch.joint, "move": touch.move} | ({"start": start} if start < time else {})
        if (
            analysis.sport == "dribble"
            and not touch.move.endswith("shot")
            and (bounce := bounce_time(take, touch, following)) <= take.times[-1]
        ):
            contact["bounce"] = round(bounce, 4)
        contacts.append(contact)
    return {
        "take": take.name,
        "sport": analysis.sport,
        "seconds": round(float(take.times[-1]), 4),
        "assumed": list(take.notes),
        "warnings": list(take.warnings),
        "bones": list(analysis.joints),
        "contacts": contacts,
        "bounces": [contact["bounce"] for contact in contacts if "bounce" in contact],
        "sections": {name: list(map(seconds, getattr(analysis, name))) for name in ("stands", "attached", "detached")},
        "clips": [
            {
                "name": c.name,
                "move": c.move,
                "group": c.group,
                "start": round(c.start, 4),
                "end": round(c.start + c.take.times[-1], 4),
            }
            for c in analysis.clips
        ],
    }


def report_text(analysis: Analysis) -> str:
    data = report_data(analysis)
    lines = [f"{data['take']}: {data['seconds']:.2f} s of {data['sport']}, by {', '.join(data['bones'])}"]
    lines += [f"  {note}" for note in data["assumed"]]
    lines.append(f"{len(data['contacts'])} contacts" + f", {len(data['bounces'])} bounces" * bool(data["bounces"]))
    for contact in data["contacts"]:
        held = f"held from {contact['start']:.2f} s" if "start" in contact else "hit"
        bounce = f", bounce at {contact['bounce']:.2f} s" if "bounce" in contact else ""
        lines.append(f"  {contact['time']:7.2f} s  {contact['joint']:8} {contact['move']:19} {held}{bounce}")
    lines += [
        f"{name}: " + " ".join(f"{a:.2f}-{b:.2f}" for a, b in spans)
        for name, spans in data["sections"].items()
        if spans
    ]
    lines.append(f"{len(data['clips'])} clips, and as many mirrored")
    lines += [
        f"  {c['start']:7.2f}-{c['end']:.2f} s  {c['group']:2}  {c['move']:19} {c['name']}" for c in data["clips"]
    ]
    return "\n".join(lines)
