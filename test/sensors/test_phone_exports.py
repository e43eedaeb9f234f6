import zipfile

import numpy as np
import pytest

from ball_motion.errors import BallError
from ball_sensors import phone_exports
from ball_sensors.phone_files import read_recording

TIMES = np.arange(50) / 50
MOVING = np.outer(np.sin(2 * np.pi * TIMES), [3, 1, -2])
GRAVITY = np.tile([0, 5.886, 7.848], (50, 1))
TURNING = MOVING[:, ::-1] / 3
PHYPHOX = '"Time (s)","Acceleration x (m/s^2)","Acceleration y (m/s^2)","Acceleration z (m/s^2)"'


def table(header, times, values):
    return "\n".join([header, *(f"{time},{x},{y},{z}" for time, (x, y, z) in zip(times, values))])


def logged(values):
    return table("time,seconds_elapsed,z,y,x", [f"{1.7e18 + time * 1e9:.0f},{time}" for time in TIMES], values[:, ::-1])


def sensor_logger(sign, metadata):
    files = {"Accelerometer.csv": logged(sign * MOVING), "Gravity.csv": logged(sign * GRAVITY)}
    files |= {"Gyroscope.csv": logged(TURNING), "Annotation.csv": "", "TotalAcceleration.csv": ""}
    return files | ({"Metadata.csv": metadata} if metadata else {})


def saved(folder, files):
    for name, content in files.items():
        (folder / name).write_text(content)
    return folder


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def ours(values):
    return values[:, [1, 0, 2]] * [1, -1, 1]


def assert_reads(path, accelerations=MOVING + GRAVITY, warning=None):
    warnings = []
    stroke = read_recording(path, warnings.append)
    np.testing.assert_allclose(stroke.times, TIMES, atol=1e-6)
    np.testing.assert_allclose(stroke.accelerations, ours(accelerations), atol=1e-6)
    assert [warning in said and str(path) in said for said in warnings] == ([True] if warning else [])
    return stroke


@pytest.mark.parametrize(
    ("sign", "metadata", "warning"),
    [
        (-1, "version,platform,standardisation\n3,ios,false", None),
        (-1, "version;device name;platform\n2;iPhone 12;iOS", None),
        (1, "version,platform,standardisation\n3,ios,TRUE", None),
        (1, "version,platform,standardisation\n3,android,false", None),
        (-1, None, "read as an iPhone's"),
        (1, None, None),
    ],
)
def test_sensor_logger_reads_the_same_from_either_platform_however_it_is_given(tmp_path, sign, metadata, warning):
    files = sensor_logger(sign, metadata)
    nested = {f"run/{name}": content for name, content in files.items()} | {"__MACOSX/run/._Gravity.csv": "x"}
    for path in (saved(tmp_path, files), zipped(tmp_path / "a.zip", files), zipped(tmp_path / "b.ZIP", nested)):
        np.testing.assert_allclose(assert_reads(path, warning=warning).rates, ours(TURNING))
    assert_reads(tmp_path / "Accelerometer.csv", warning=warning)


def test_an_iphones_export_with_no_gravity_file_is_level(tmp_path):
    saved(tmp_path, {"Accelerometer.csv": logged(-MOVING), "Metadata.csv": "platform\nios"})
    assert_reads(tmp_path, MOVING + np.array([0, 0, 9.81]))


def test_a_lone_file_of_sensor_logger_is_warned_of(tmp_path):
    saved(tmp_path, {"Accelerometer.csv": logged(MOVING)})
    assert_reads(tmp_path / "Accelerometer.csv", MOVING + np.array([0, 0, 9.81]), "give the whole export")


@pytest.mark.parametrize("name", ["Raw Data.csv", "my run.csv", "../../Accelerometer.csv"])
def test_a_zip_of_phyphox_is_read_and_leaves_nothing(tmp_path, name):
    files = {name: table(PHYPHOX, TIMES, MOVING + GRAVITY), "meta/device.csv": "a", "meta/time.csv": "b"}
    assert_reads(zipped(tmp_path / "a.zip", files))
    assert [file.name for file in tmp_path.iterdir()] == ["a.zip"]


@pytest.mark.parametrize(
    "clock",
    [
        "2021-03-01 12:00:{:06.3f}",
        "01.03.2021 9:00:{:07.4f}",
        "2021-03-01T12:00:{:06.3f}+01:00",
        "3/1/2021 1:00:{:06.3f} PM",
        "07:{:05.2f}",
    ],
)
def test_dated_rows_keep_their_rate(tmp_path, clock):
    content = table("time,gFx,gFy,gFz", map(clock.format, TIMES), (MOVING + GRAVITY) / 9.81)
    assert_reads(saved(tmp_path, {"a.csv": content}) / "a.csv")


@pytest.mark.parametrize(
    ("before", "after"), [("2021-12-31 23:59", "2022-01-01 00:00"), ("12:59", "01:00"), ("59", "00")]
)
def test_a_clock_may_wrap(tmp_path, before, after):
    times = [f"{before}:{59.5 + time:.2f}" if time < 0.5 else f"{after}:{time - 0.5:05.2f}" for time in TIMES]
    assert_reads(saved(tmp_path, {"a.csv": table("time,ax,ay,az", times, MOVING + GRAVITY)}) / "a.csv")


def test_physics_toolbox_is_reversed_only_from_an_iphone(tmp_path):
    upside_down = -(MOVING + GRAVITY) / 9.81
    saved(tmp_path, {"ios.csv": table("time,gFx,gFy,gFz,gFTotal", TIMES, upside_down)})
    saved(tmp_path, {"android.csv": table("time,gFx,gFy,gFz,TgF", TIMES, upside_down)})
    assert_reads(tmp_path / "ios.csv", warning="read as an iPhone's")
    assert_reads(tmp_path / "android.csv", -(MOVING + GRAVITY))


@pytest.mark.parametrize(
    ("files", "method", "cause"),
    [
        ({"Raw Data.csv": PHYPHOX + "\n0,1,2,3\n0.1,1,x,3"}, zipfile.ZIP_DEFLATED, r"a\.zip/Raw Data\.csv: line 3"),
        ({"Raw Data.xls": "x"}, zipfile.ZIP_DEFLATED, "export the accelerometer as CSV"),
        ({"a/Raw Data.csv": "x", "b/Raw Data.csv": "x"}, zipfile.ZIP_DEFLATED, "2 folders"),
        ({"Raw Data.csv": "0" * 600_000, "Gyroscope.csv": "0" * 600_000}, zipfile.ZIP_DEFLATED, "over 1 MiB"),
        ({"Raw Data.csv": "x"}, zipfile.ZIP_BZIP2, "other than Deflate"),
    ],
    ids=["bad cell", "no table", "two recordings", "too large", "unbounded method"],
)
def test_a_zip_that_cannot_be_read_says_why(tmp_path, monkeypatch, files, method, cause):
    monkeypatch.setattr(phone_exports, "MOST_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(BallError, match=cause):
        read_recording(zipped(tmp_path / "a.zip", files, method))


def test_a_damaged_zip_is_read_right_or_refused(tmp_path):
    whole = zipped(tmp_path / "a.zip", {"Raw Data.csv": table(PHYPHOX, TIMES, MOVING + GRAVITY)}).read_bytes()
    refusals = 0
    for index in [*range(60), *range(len(whole) - 90, len(whole))]:
        (tmp_path / "a.zip").write_bytes(whole[:index] + bytes([whole[index] ^ 0x41]) + whole[index + 1 :])
        try:
            assert_reads(tmp_path / "a.zip")
        except BallError:
            refusals += 1
    assert refusals > 50


def test_a_workbook_is_answered_with_what_to_do(tmp_path):
    (tmp_path / "a.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(BallError, match="export the recording from the app as CSV"):
        read_recording(tmp_path / "a.xls")


def test_phyphoxs_own_gravity_is_added_to_its_linear_acceleration(tmp_path):
    files = {
        f"{name}.csv": table(PHYPHOX.replace("Acceleration", name), TIMES, values)
        for name, values in (("Linear Acceleration", MOVING), ("Gravity", GRAVITY))
    }
    assert_reads(saved(tmp_path, files))
