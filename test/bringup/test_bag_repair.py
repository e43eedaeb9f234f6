import shutil
from pathlib import Path

import pytest
from mcap.writer import IndexType
from mcap.writer import Writer as McapWriter
from rosbags.rosbag2 import StoragePlugin, Writer

from bag_making import JAZZY, START, STEP, STRING, numbered, read_by_rosbags, record, string, write_ros1_bag
from ball_bringup.bags.reading import Bag
from ball_bringup.bags.repair import needs_repair
from ball_bringup.bags.salvage import summary_of

COUNT = 30


@pytest.fixture
def folder(tmp_path):
    return record(tmp_path / "run", numbered(COUNT))


def numbers(path):
    return [int(message.data) for _, _, message in Bag(path).messages("/avatar/command")]


def overwrite(file, offset, junk):
    data = bytearray(file.read_bytes())
    data[offset : offset + len(junk)] = junk
    file.write_bytes(data)
    return bytes(data)


def chunks_of(file):
    return summary_of(file).chunk_indexes


@pytest.mark.parametrize("lost", [0, 12, COUNT - 1])
@pytest.mark.parametrize("part", ["data", "all"])
def test_damage_within_costs_only_the_messages_there(folder, ball, refusal, lost, part):
    file = folder / "run_0.mcap"
    chunk = chunks_of(file)[lost]
    if part == "data":
        damaged = overwrite(file, chunk.chunk_start_offset + chunk.chunk_length - 12, b"\xff" * 8)
    else:
        damaged = overwrite(file, chunk.chunk_start_offset, bytes(chunk.chunk_length + 5))
    assert f"`ball bag repair {folder}`" in refusal("bag", "info", folder)
    status, output, errors = ball("bag", "repair", folder)
    assert status == 0
    assert f"repaired, with {COUNT - 1} messages" in output
    assert f"byte {chunk.chunk_start_offset}" in errors
    assert f"1 of its {COUNT} messages are lost" in errors
    assert numbers(folder) == [number for number in range(COUNT) if number != lost]
    assert read_by_rosbags(folder).total() == COUNT - 1
    assert (folder / "run_0.mcap.damaged").read_bytes() == damaged
    assert "whole already" in ball("bag", "repair", folder)[1]


def test_no_changed_byte_is_called_whole_and_every_one_is_mended(tmp_path, ball):
    whole = record(tmp_path / "whole", numbered(3))
    for offset in range(0, (whole / "whole_0.mcap").stat().st_size, 61):
        folder = shutil.copytree(whole, tmp_path / str(offset))
        file = folder / "whole_0.mcap"
        overwrite(file, offset, bytes([file.read_bytes()[offset] ^ 0xFF]))
        assert "repaired" in ball("bag", "repair", folder)[1], offset
        assert len(numbers(folder)) >= 2, offset
        assert not needs_repair(folder), offset


def test_a_damaged_message_index_is_found_in_a_bag_with_no_checksum_over_it(tmp_path, ball):
    folder = shutil.copytree(Path(__file__).parents[1] / "fixtures" / "bag_format_1", tmp_path / "old")
    assert not needs_repair(folder)
    file = next(folder.glob("*.mcap"))
    chunk = chunks_of(file)[0]
    overwrite(file, chunk.chunk_start_offset + chunk.chunk_length + 16, b"\xff" * 4)
    assert "repaired, with 72 messages" in ball("bag", "repair", folder)[1]


def test_a_cut_file_is_read_past_its_damage_with_a_warning_each_time(folder, capsys):
    file = folder / "run_0.mcap"
    chunks = chunks_of(file)
    data = overwrite(file, chunks[5].chunk_start_offset + 1, b"\x99\x01")  # A length that would pass over others.
    file.write_bytes(data[: chunks[20].chunk_start_offset + 30])
    (folder / "metadata.yaml").unlink()
    for _ in range(2):
        assert numbers(folder) == [number for number in range(20) if number != 5]
        assert "it is damaged" in capsys.readouterr().err


def test_a_bag_cut_anywhere_keeps_every_whole_chunk(folder, tmp_path, ball):
    whole = (folder / "run_0.mcap").read_bytes()
    ends = [chunk.chunk_start_offset + chunk.chunk_length for chunk in chunks_of(folder / "run_0.mcap")]
    for size in (0, 5, 300, ends[0], ends[9] - 1, ends[9], ends[9] + 12, len(whole) - 60, len(whole) - 3):
        cut = tmp_path / str(size)
        cut.mkdir()
        (cut / "run_0.mcap").write_bytes(whole[:size])
        kept = list(range(sum(end <= size for end in ends)))
        assert numbers(cut) == kept
        assert "cut short" in ball("bag", "info", cut)[1]
        assert ball("bag", "repair", cut)[::2] == (0, "")
        assert (cut / "run_0.mcap.cut").read_bytes() == whole[:size]
        assert numbers(cut) == kept
        assert not Bag(cut).cut


def test_a_second_repair_keeps_what_the_first_set_aside(folder, ball):
    file = folder / "run_0.mcap"
    originals = []
    for _ in range(2):
        originals.append(file.read_bytes()[:-500])
        file.write_bytes(originals[-1])
        assert ball("bag", "repair", folder)[0] == 0
    assert [(folder / f"run_0.mcap.{ending}").read_bytes() for ending in ("cut", "cut2")] == originals


def test_chunks_with_no_message_index_are_never_taken_for_empty(tmp_path, ball, refusal):
    file = tmp_path / "bare.mcap"
    writer = McapWriter(str(file), index_types=IndexType.CHUNK)
    writer.start("ros2")
    channel = writer.register_channel(
        "/avatar/command", "cdr", writer.register_schema(STRING, "ros2msg", b"string data")
    )
    for _, time, data in numbered(COUNT):
        writer.add_message(channel, time, data, time)
    writer.finish()
    assert "bag repair" in refusal("bag", "info", file)
    assert ball("bag", "repair", file)[::2] == (0, "")
    assert numbers(file) == list(range(COUNT))


def test_what_repair_cannot_mend_is_never_sent_to_repair_or_called_whole(tmp_path, refusal):
    with Writer(tmp_path / "sqlite", version=9, storage_plugin=StoragePlugin.SQLITE3) as writer:
        connection = writer.add_connection("/chatter", STRING, typestore=JAZZY)
        for number in range(2000):
            writer.write(connection, START + number * STEP, string("word " * 20))
    database = tmp_path / "sqlite" / "sqlite.db3"
    overwrite(database, database.stat().st_size // 2, b"\xff" * 20_000)
    old = write_ros1_bag(tmp_path / "old.bag")
    old.write_bytes(old.read_bytes()[:-2000])
    (tmp_path / "empty").mkdir()
    for name in ("notes.txt", "notes.mcap", "notes.db3", "notes.bag", "notes.mcap.zstd"):
        (tmp_path / name).write_text("These are only notes.")
    other = McapWriter(str(tmp_path / "notes.json.mcap"))
    other.start()
    other.add_message(other.register_channel("notes", "json", 0), START, b"{}", START)
    other.finish()
    for path in [database.parent, old, tmp_path / "empty", tmp_path / "absent", *tmp_path.glob("notes.*")]:
        for action in ("info", "repair"):
            said = refusal("bag", action, path)
            assert str(path) in said
            assert "bag repair" not in said
