"""`record:=` on a host that runs only some of a scene's nodes."""

from ball_bringup.scenes import plan_launch


def test_nodes_that_wait_for_a_recorder_elsewhere_say_so(tmp_path, capsys):
    launch = plan_launch("juggle", {"record": str(tmp_path / "bag"), "nodes": "sensor"})
    (warning,) = capsys.readouterr().err.splitlines()
    assert [node.parameters["recorded"] for node in launch.nodes] == [True]
    assert "writes no bag here" in warning and "wait for one that is launched elsewhere" in warning


def test_the_advice_of_that_warning_records_here(tmp_path, capsys):
    launch = plan_launch("juggle", {"record": str(tmp_path / "bag"), "nodes": "sensor,recorder"})
    assert str(tmp_path / "bag") in [node.parameters.get("record") for node in launch.nodes]
    assert not capsys.readouterr().err
