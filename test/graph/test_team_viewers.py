"""Several players and props in both viewers, live and in a replay."""

import io

import numpy as np
from ball_msgs.msg import Outcome, Push
from nav_msgs.msg import Path
from PIL import Image
from sensor_msgs.msg import JointState
from visualization_msgs.msg import Marker, MarkerArray
from visualization_msgs.srv import GetInteractiveMarkers

from ball_bringup.bags.contents import performance_of
from ball_bringup.bags.reading import Bag
from ball_bringup.outputs import write
from live import PATIENCE, call, free_port
from pages import undrawn_page
from team import team_performances

SCENE = """
format: 1
players:
  one: {at: [0, 0], skills: [locomotion]}
  two: {at: [4, 0], facing: 180, skills: [locomotion]}
balls: [{kind: football, at: [2, 2]}]
props: {net: {kind: goal, at: [12, 0], facing: 180}}
nodes: [animator, ball, avatar_publisher, markers]
sensors: {}
inputs: [move, command, push, path]
"""


def test_the_page_directs_the_chosen_player_and_the_bag_holds_both(graph, browser):
    outcomes = {prefix: graph.record(Outcome, f"{prefix}outcome") for prefix in ("", "two/")}
    paths = {prefix: graph.record(Path, f"{prefix}path") for prefix in ("", "two/")}
    (graph.folder / "pair.yaml").write_text(SCENE)
    graph.launch("pair.yaml", "viewer:=web", "idle:=wait", "record:=run", f"port:={free_port()}")
    address = graph.printed(r"http://127\.0\.0\.1:\d+")[0]
    with undrawn_page(browser, 800, 900) as page:
        page.goto(address)
        page.get_by_role("combobox").click()
        page.get_by_role("option", name="two").click()
        page.get_by_role("button", name="jump", exact=True).click()
        graph.until(lambda: any(outcome.name == "jump" for outcome in outcomes["two/"]))
        page.mouse.click(200, 800)
        graph.wait(0.5)
        page.get_by_role("button", name="walk it").click()
        graph.until(lambda: paths["two/"])
    assert not outcomes[""]
    assert not paths[""]
    (menu,) = graph.until(lambda: call(graph, GetInteractiveMarkers, "menu/get_interactive_markers").markers)
    assert [entry.title for entry in menu.menu_entries if not entry.parent_id] == ["one", "two", "scene"]
    graph.ends_cleanly()

    bag = Bag(graph.folder / "run")
    assert {f"/avatar/{topic}" for topic in ("stage", "score", "ball_holders", "two/joint_states")} < bag.topics.keys()
    read = performance_of(bag)
    assert (read.player, [prop.name for prop in read.props]) == ("one", ["net"])
    assert read.others["two"].root[:, 2].max() > read.take.root[:, 2].max() + 0.1


def test_a_replay_shows_every_player_the_props_and_the_score(graph, browser):
    def drawn():
        return {marker.ns: marker for array in arrays for marker in array.markers if marker.action == Marker.ADD}

    def red_shirt(page):
        """The columns and rows of its pixels, left of the panel and below the page's notice."""
        picture = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=int)
        red, green, blue = picture[:, :450].T
        columns, rows = np.nonzero((red > 3 * green) & (abs(green - blue) < 15))
        return columns[rows > 160], rows[rows > 160]

    play = team_performances()["ann"].seen_by("cy")
    write(play, graph.folder / "play.mcap")
    arrays = graph.record(MarkerArray, "markers")
    joint_states = graph.record(JointState, "Bob/joint_states")
    pushes = graph.record(Push, "ann/push")
    graph.launch("replay", "bag:=play.mcap", "start:=3.5", "viewer:=web", f"port:={free_port()}")
    address = graph.printed(r"http://127\.0\.0\.1:\d+")[0]
    graph.until(lambda: {"body", "ann/body", "Bob/body", "stage/far_goal", "stage/cone1"} <= drawn().keys())
    graph.until(lambda: "score: cy 0, ann 0, Bob 1" in drawn()["moves"].text)
    assert drawn()["Bob/body"].header.frame_id.startswith("avatar/Bob/")
    assert drawn()["stage/far_goal"].pose.position.x == 22
    graph.until(lambda: joint_states)

    with browser.new_page(viewport={"width": 800, "height": 600}) as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(address)
        page.locator("[data-role=player]").filter(has_text="Bob 1").wait_for()

        def has_pushed_ann():
            columns, rows = red_shirt(page)
            if len(rows) > 50:
                page.mouse.click(np.median(columns), np.median(rows))
            graph.wait(0.5)
            return pushes

        graph.until(has_pushed_ann)
    graph.ends_cleanly()
