"""An analysis for people and for programs. Times are seconds from the take's first frame."""

from collections.abc import Sequence
from typing import Any

from ball_analysis.analysis import Analysis, Section
from ball_analysis.clips import Clip
from ball_analysis.dribbles import bounce_time
from ball_analysis.shots import is_shot
from ball_analysis.touches import Touch

DECIMALS = 4


def report_data(analysis: Analysis, doubts: Sequence[str] = ()) -> dict[str, Any]:
    """A contact's `time` is when the ball leaves the joint. A hold also has its `start`, and a dribble its `bounce`."""
    take = analysis.take
    pairs = zip(analysis.touches, [*analysis.touches[1:], None])
    contacts = [_contact_data(analysis, touch, following) for touch, following in pairs if touch.move]
    return {
        "take": take.name,
        "sport": analysis.sport,
        "seconds": round(float(take.times[-1]), DECIMALS),
        "assumed": list(take.notes),
        "warnings": [*take.warnings, *doubts],
        "bones": list(analysis.joints),
        "contacts": contacts,
        "bounces": [contact["bounce"] for contact in contacts if "bounce" in contact],
        "sections": {
            "stands": _in_seconds(analysis.stands, take.fps),
            "attached": _in_seconds(analysis.attached, take.fps),
            "detached": _in_seconds(analysis.detached, take.fps),
        },
        "clips": [_clip_data(clip) for clip in analysis.clips],
    }


def _in_seconds(sections: Sequence[Section], fps: float) -> list[list[float]]:
    return [[round(frame / fps, DECIMALS) for frame in section] for section in sections]


def _contact_data(analysis: Analysis, touch: Touch, following: Touch | None) -> dict[str, Any]:
    take = analysis.take
    start = round(touch.first / take.fps, DECIMALS)
    time = round(touch.last / take.fps, DECIMALS)
    contact = {"time": time, "joint": touch.joint, "move": touch.move}
    if start < time:
        contact["start"] = start
    if analysis.sport == "dribble" and not is_shot(touch):
        bounce = bounce_time(take, touch, following)
        if bounce <= take.times[-1]:
            contact["bounce"] = round(bounce, DECIMALS)
    return contact


def _clip_data(clip: Clip) -> dict[str, Any]:
    return {
        "name": clip.name,
        "move": clip.move,
        "group": clip.group,
        "start": round(clip.start, DECIMALS),
        "end": round(clip.start + clip.take.times[-1], DECIMALS),
    }


def report_text(analysis: Analysis) -> str:
    """What `report_data` holds, as lines for a terminal."""
    data = report_data(analysis)
    lines = [f"{data['take']}: {data['seconds']:.2f} s of {data['sport']}, by {', '.join(data['bones'])}"]
    lines += [f"  {note}" for note in data["assumed"]]

    counts = f"{len(data['contacts'])} contacts"
    if data["bounces"]:
        counts += f", {len(data['bounces'])} bounces"
    lines.append(counts)
    for contact in data["contacts"]:
        held = f"held from {contact['start']:.2f} s" if "start" in contact else "hit"
        bounce = f", bounce at {contact['bounce']:.2f} s" if "bounce" in contact else ""
        lines.append(f"  {contact['time']:7.2f} s  {contact['joint']:8} {contact['move']:19} {held}{bounce}")

    for name, spans in data["sections"].items():
        if spans:
            lines.append(f"{name}: " + " ".join(f"{start:.2f}-{end:.2f}" for start, end in spans))

    lines.append(f"{len(data['clips'])} clips, and as many mirrored")
    for clip in data["clips"]:
        span = f"{clip['start']:7.2f}-{clip['end']:.2f} s"
        lines.append(f"  {span}  {clip['group']:2}  {clip['move']:19} {clip['name']}")
    return "\n".join(lines)
