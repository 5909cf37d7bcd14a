"""The wording of following a scene, and of what waits for a follower."""

from rollserver.text.wording import counted
from rollserver.views.events.scenes import FollowingChange, FollowingChanged, Pending, Unread
from rollserver.world.entities import Scene


def following_changed(code: str, title: str, who: str, how: FollowingChange) -> FollowingChanged:
    texts = {
        "follows": f"{who} follows the scene {title}.",
        "unfollows": f"{who} stops following the scene {title}.",
        "shut_out": f"{who} is shut out, and stops following the scene {title}.",
    }
    return FollowingChanged(text=texts[how], id=code, title=title, who=who, how=how)


def unread_words(unread: Unread) -> str:
    return f"{unread.count} or more unread posts" if unread.more else counted(unread.count, "unread post")


def pending_event(unread: list[Unread], turns: list[Scene]) -> Pending:
    lines = [f"You have {unread_words(each)} in {each.title}. Type: +recap {each.id}" for each in unread]
    lines += [f"It is your turn in {scene.title}, in {scene.room_name}." for scene in turns]
    return Pending(text="\n".join(lines), unread=unread, turns=[scene.code for scene in turns])
