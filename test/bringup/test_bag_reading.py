import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing

import pytest
import yaml
from mcap.writer import Writer as McapWriter
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from bag_making import (
    JAZZY,
    START,
    STEP,
    STRING,
    numbered,
    read_by_rosbags,
    record,
    string,
    string_topic,
    write_ros1_bag,
)
from ball_bringup.bags import writing
from ball_bringup.bags.inputs import choose_inputs, is_bag
from ball_bringup.bags.reading import Bag
from ball_bringup.bags.repair import needs_repair, repair
from ball_bringup.bags.writing import BagWriter, Topic

KEY = "rosbag2_bagfile_information"
STORAGES = [StoragePlugin.MCAP, StoragePlugin.SQLITE3]


def texts(path):
    bag = Bag(path)
    return [message.data for _, _, message in bag.messages(*bag.topics)]


def counting(stop):
    return [str(number) for number in range(stop)]


def edit_metadata(folder, change):
    tree = yaml.safe_load((folder / "metadata.yaml").read_text())
    change(tree[KEY])
    (folder / "metadata.yaml").write_text(yaml.safe_dump(tree))


def foreign_bag(folder, storage, compression=None, numbers=range(20)):
    writer = Writer(folder, version=9, storage_plugin=storage)
    if compression:
        writer.set_compression(compression, CompressionFormat.ZSTD)
    with writer:
        connection = writer.add_connection("/chatter", STRING, typestore=JAZZY)
        for number in numbers:
            writer.write(connection, START + number * STEP, string(str(number)))
    return folder


@pytest.fixture
def split_bag(tmp_path):
    """As the first release wrote it: a publisher came between two files, and metadata.yaml has the first QoS list."""
    folder = record(tmp_path / "run", numbered(10))
    later = record(tmp_path / "later", numbered(20, string_topic(publishers=2))[10:])
    (later / "later_0.mcap").rename(folder / "run_1.mcap")

    def add_file(tree):
        tree["relative_file_paths"].append("run_1.mcap")
        tree["message_count"] = tree["topics_with_message_count"][0]["message_count"] = 20

    edit_metadata(folder, add_file)
    return folder


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder for temporary files."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def test_files_whose_qos_differs_read_whole_and_repair_lets_rosbags_read_them(split_bag, ball):
    assert texts(split_bag) == counting(20)
    status, output, errors = ball("bag", "info", split_bag)
    assert (status, errors) == (0, "")
    assert "1.9 s, 20 messages" in output
    assert "repaired, with 20 messages" in ball("bag", "repair", split_bag)[1]
    assert read_by_rosbags(split_bag) == {"/avatar/command": 20}
    assert "whole already" in ball("bag", "repair", split_bag)[1]


@pytest.mark.parametrize("storage", STORAGES)
def test_qos_that_only_the_metadata_states_hides_no_message_and_still_latches(tmp_path, storage):
    folder = foreign_bag(tmp_path / "bag", storage)
    offered = string_topic(latched=True).profiles
    edit_metadata(
        folder, lambda tree: tree["topics_with_message_count"][0]["topic_metadata"].update(offered_qos_profiles=offered)
    )
    assert texts(folder) == counting(20)
    assert Bag(folder).is_latched("/chatter")


def test_a_new_bag_reads_whole_in_rosbags_as_publishers_change_and_the_writer_restarts(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "FILE_NANOSECONDS", 10 * STEP - 1)
    folder = tmp_path / "run"
    folder.mkdir()
    writer = BagWriter(folder, {})
    for number in range(40):
        if number == 25:
            writer.flush()
            writer.abandon()
            writer = BagWriter(folder, {})
        writer.write(string_topic(publishers=1 + number // 7), START + number * STEP, string(str(number)))
    writer.close()
    assert repair(folder, thorough=False) == 40
    assert len(list(folder.glob("*.mcap"))) == 5
    assert texts(folder) == counting(40)
    assert read_by_rosbags(folder) == {"/avatar/command": 40}
    assert len(yaml.safe_load((folder / "metadata.yaml").read_text())[KEY]["topics_with_message_count"]) == 1


@pytest.mark.parametrize(
    ("spoil", "warning"),
    [
        (lambda tree: tree["topics_with_message_count"][0].update(message_count=0), "counts 0 messages on /avatar"),
        (lambda tree: tree["topics_with_message_count"].clear(), "counts 0 messages on /avatar/command"),
        (lambda tree: tree.update(message_count=25), "counts 25 messages in all, but the files hold 20"),
        (lambda tree: tree["relative_file_paths"].pop(), "does not list run_1.mcap"),
        (lambda tree: tree["relative_file_paths"].append("run_2.mcap"), "lists run_2.mcap, which is missing"),
        (lambda tree: tree.clear(), "metadata.yaml is unreadable"),
    ],
)
def test_metadata_that_disagrees_is_one_warning_whose_advice_works(split_bag, ball, spoil, warning):
    edit_metadata(split_bag, spoil)
    spoilt = (split_bag / "metadata.yaml").read_text()
    status, output, errors = ball("bag", "info", split_bag)
    assert (status, errors.count("\n")) == (0, 1)
    assert errors.startswith("ball: warning: ")
    assert warning in errors
    assert "20 messages" in output
    assert ball("bag", "repair", split_bag)[0] == 0
    assert ball("bag", "info", split_bag)[2] == ""
    assert read_by_rosbags(split_bag).total() == 20
    assert (split_bag / "metadata.yaml.old").read_text() == spoilt


def test_a_missing_file_is_counted_as_lost(split_bag, ball):
    (split_bag / "run_1.mcap").unlink()
    assert "counts 20 messages on /avatar/command, but the files hold 10" in ball("bag", "info", split_bag)[2]
    assert "10 of its 20 messages are lost" in ball("bag", "repair", split_bag)[2]


def test_a_stray_copy_is_not_read_twice(split_bag, capsys):
    shutil.copy(split_bag / "run_0.mcap", split_bag / "backup.mcap")
    assert texts(split_bag) == counting(20)
    assert "backup.mcap: left out" in capsys.readouterr().err


@pytest.mark.parametrize("storage", STORAGES)
def test_files_with_no_metadata_are_merged_by_time_and_indexed(tmp_path, storage, ball):
    folder = tmp_path / "a #1?"
    folder.mkdir()
    for part in range(2):
        made = foreign_bag(tmp_path / f"part{part}", storage, numbers=range(part, 20, 2))
        file = next(made.glob("part*"))
        file.rename(folder / f"bag_{part}{file.suffix}")
    assert texts(folder) == counting(20)
    bag = Bag(folder)
    assert [time for _, time, _ in bag.raw(bag.topics, START + 18 * STEP)] == [START + 18 * STEP, START + 19 * STEP]
    assert "repaired, with 20" in ball("bag", "repair", folder)[1]
    assert read_by_rosbags(folder.rename(tmp_path / "plain")) == {"/chatter": 20}


def test_a_topic_with_two_types_is_read_as_the_commoner_with_a_warning(tmp_path, capsys):
    folder = record(tmp_path / "run", numbered(3))
    writer = BagWriter(folder, {})
    writer.write(Topic("/avatar/command", "std_msgs/msg/Bool", "bool data", "", []), START, b"\0\1\0\0\1")
    writer.close()
    repair(folder)
    assert texts(folder) == counting(3)
    assert "1 messages on /avatar/command are left out" in capsys.readouterr().err


def test_a_type_whose_definition_rosbag2_did_not_find_does_not_hide_the_bag(tmp_path, ball):
    file = tmp_path / "bag.mcap"
    writer = McapWriter(str(file))
    writer.start("ros2")
    channel = writer.register_channel("/odd", "cdr", writer.register_schema("odd_msgs/msg/Odd", "unknown", b""))
    writer.add_message(channel, START, string("odd"), START)
    writer.finish()
    assert list(Bag(file).raw(["/odd"])) == [("/odd", START, string("odd"))]
    assert "whole already" in ball("bag", "repair", file)[1]


def test_messages_in_the_journal_of_a_killed_sqlite_recorder_are_read(tmp_path, ball):
    live, killed = foreign_bag(tmp_path / "live", StoragePlugin.SQLITE3), tmp_path / "killed"
    with closing(sqlite3.connect(live / "live.db3")) as database:
        database.execute("PRAGMA journal_mode=WAL")
        row = (START + 20 * STEP, string("20"))
        database.execute("INSERT INTO messages (topic_id, timestamp, data) VALUES (1, ?, ?)", row)
        database.commit()
        shutil.copytree(live, killed, ignore=shutil.ignore_patterns("metadata.yaml"))
    assert texts(killed) == counting(21)
    assert ball("bag", "repair", killed)[0] == 0
    assert read_by_rosbags(killed) == {"/chatter": 21}


@pytest.mark.parametrize("storage", STORAGES)
@pytest.mark.parametrize("compression", [CompressionMode.FILE, CompressionMode.MESSAGE])
def test_a_packed_bag_reads_with_no_copy_left_even_while_it_is_open(tmp_path, scratch, storage, compression, ball):
    folder = foreign_bag(tmp_path / "bag", storage, compression)
    bag = Bag(folder)
    assert not list(scratch.iterdir())
    assert [message.data for _, _, message in bag.messages("/chatter")] == counting(20)
    assert texts(next(folder.glob("bag*"))) == counting(20)
    assert "whole already" in ball("bag", "repair", folder)[1]


def test_the_copy_of_a_process_killed_while_unpacking_is_cleared_by_the_next(tmp_path, scratch):
    folder = foreign_bag(tmp_path / "bag", StoragePlugin.MCAP, CompressionMode.FILE)
    dying = "import os, sys, pathlib; from ball_bringup.bags.copies import readable\n"
    dying += "with readable(pathlib.Path(sys.argv[1]), print): os._exit(0)"
    subprocess.run([sys.executable, "-c", dying, next(folder.glob("*.zstd"))], check=True)
    assert list(scratch.iterdir())
    Bag(folder)
    assert not list(scratch.iterdir())


def test_a_ros1_bag_reads_as_ros2_messages(tmp_path, ball):
    path = write_ros1_bag(tmp_path / "old.bag")
    assert is_bag(path)
    assert choose_inputs(path, ["imu/data_raw"], "") == {"/imu": "imu/data_raw"}
    bag = Bag(path)
    samples = [JAZZY.deserialize_cdr(data, "sensor_msgs/msg/Imu") for _, _, data in bag.raw(["/imu"])]
    assert [sample.linear_acceleration.x for sample in samples] == list(range(50))
    assert samples[13].header.stamp.nanosec == 3 * STEP
    assert next(bag.messages("/marker"))[2].text == "goal"
    assert next(bag.messages("/log"))[2].line == 7
    assert (bag.is_latched("/marker"), bag.is_latched("/imu")) == (True, False)
    assert "4.9 s, 52 messages" in ball("bag", "info", path)[1]
    assert "whole already" in ball("bag", "repair", path)[1]


def test_real_bags_of_every_version_hold_what_their_metadata_says(data, ball, refusal):
    for path in (data / "bags").iterdir():
        count = yaml.safe_load((path / "metadata.yaml").read_text())[KEY]["message_count"]
        status, output, errors = ball("bag", "info", path)
        assert (status, errors) == (0, "")
        assert f" {count} messages" in output
        assert not needs_repair(path)
    assert "/battery" in refusal("convert", data / "bags" / "v2_sqlite_imu", "-o", "a.csv")
