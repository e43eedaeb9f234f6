import numpy as np
import pytest

from ball_motion.errors import BallError
from ball_sensors.phone_files import read_recording

ROWS = np.column_stack([np.arange(20) / 50, np.linspace(-1, 1, 20), np.full(20, 2.0), np.full(20, 9.6)])
PHYPHOX = '"Time (s)","Acceleration x (m/s^2)","Acceleration y (m/s^2)","Acceleration z (m/s^2)"'


def text(header, rows=ROWS):
    return "\n".join([header, *(",".join(f"{value:.8f}" for value in row) for row in rows)])


@pytest.mark.parametrize(
    "content",
    [
        text(PHYPHOX),
        text(PHYPHOX).replace(",", ";").replace(".", ","),
        text(PHYPHOX.upper()).replace(",", "\t"),
        "My run\n\n" + text(PHYPHOX).replace("\n", "\n\n"),
        text(PHYPHOX.replace("m/s^2", "g"), ROWS / [1, 9.81, 9.81, 9.81]),
        text("time,gFx,gFy,gFz", ROWS / [1, 9.81, 9.81, 9.81]),
        text("time,x,y,z", ROWS / [1, 9.81, 9.81, 9.81]),
        text("time (ms),ax,ay,az", ROWS * [1000, 1, 1, 1]),
        text("time,seconds_elapsed,z,y,x", np.column_stack([1.7e18 + ROWS[:, 0] * 1e9, ROWS[:, [0, 3, 2, 1]]])),
        "time,ax,ay,az\n" + "\n".join(f"12:59:59:{t * 1000:03.0f},{x},{y},{z}" for t, x, y, z in ROWS),
    ],
)
def test_every_way_of_saving_reads_the_same(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    stroke = read_recording(tmp_path / "a.csv")
    np.testing.assert_allclose(stroke.times, ROWS[:, 0], atol=1e-6)
    np.testing.assert_allclose(stroke.accelerations, ROWS[:, [2, 1, 3]] * [1, -1, 1], atol=1e-5)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (text("time,lux,b,c"), "no header"),
        (text(PHYPHOX) + "\n1,2,NaN,4", "line 22"),
        (text("time,x,y,z", ROWS * [1000, 1, 1, 1]), "name the time's unit"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, content, cause):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(BallError, match=cause):
        read_recording(tmp_path / "a.csv")


def test_every_real_export_loads_with_gravity(data):
    strokes = {str(path.relative_to(data / "phone")): read_recording(path) for path in (data / "phone").rglob("*")}
    for stroke in strokes.values():
        assert 8 < np.median(np.linalg.norm(stroke.accelerations, axis=1)) < 13
        assert (np.diff(stroke.times) > 0).all()
    assert strokes["sensorlogger_android"].rates.any()
    np.testing.assert_array_equal(
        strokes["DERIVED_phyphox_semicolon_decimal_comma.csv"].accelerations,
        strokes["phyphox_semicolon_iphone"].accelerations,
    )
