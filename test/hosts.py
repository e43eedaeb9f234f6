"""Hosts on a bad network of their own, as network namespaces. It needs root."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

PROGRAMS = ("ip", "nft", "vde_switch", "wirefilter", "cc")


def lacking():
    """What this machine lacks to make hosts."""
    return [name for name in PROGRAMS if not shutil.which(name)] + ["root"] * bool(os.geteuid())


def _run(*words):
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


class Hosts:
    """Each is joined to one bridge by a wire that delays packets. No route leads out."""

    def __init__(self, graph):
        self._graph, self._spaces, self._wires = graph, [], []
        self.addresses = {}

    def connect(self, names, *, delay_ms, loss_percent):
        """Delay and loss are from one host to another, each way."""
        hub = self._add("hub")
        _run("ip", "-n", hub, "link", "add", "bridge", "up", "type", "bridge")
        for number, name in enumerate(names, start=1):
            self.addresses[name] = f"10.77.0.{number}"
            self._wire(hub, self._add(name), number, delay_ms / 2)
            _run("ip", "-n", self._space(name), "address", "add", f"{self.addresses[name]}/24", "dev", f"host{number}")
            self.lose(name, loss_percent)

    def lose(self, name, percent):
        """Of the packets that come to a host."""
        chance = f"numgen random mod 100 < {percent}" * (percent < 100)
        rule = f'iifname != "lo" {chance} drop'
        table = f"table ip faults {{ chain arriving {{ type filter hook input priority 0; {rule}; }}; }}"
        _run(*self.on(name), "nft", f"flush ruleset; {table}")

    def on(self, name):
        """The words that run a command on a host."""
        return "ip", "netns", "exec", self._space(name)

    def launch(self, name, *arguments, clock_ahead=0):
        """With shared memory of its own, so that DDS must use the wire."""
        peers = ";".join(address for other, address in self.addresses.items() if other != name)
        source, clock = Path(__file__).with_name("skewed_clock.c"), self._graph.folder / f"{name}_clock.so"
        _run("cc", "-shared", "-fPIC", f"-DCLOCK_AHEAD={clock_ahead}", source, "-o", clock)
        return self._graph.start(
            *self.on(name),
            *("sh", "-c", 'mount -t tmpfs tmpfs /dev/shm && exec "$@"', "sh"),
            *("env", f"ROS_STATIC_PEERS={peers}", f"LD_PRELOAD={clock}"),
            *(sys.executable, "-m", "ball_bringup", "launch", *arguments),
        )

    def close(self):
        for wire in self._wires:
            wire.kill()
            wire.wait()
        for space in self._spaces:
            _run("ip", "netns", "delete", space)

    def _space(self, name):
        return f"ball-{os.getpid()}-{name}"

    def _add(self, name):
        _run("ip", "netns", "add", space := self._space(name))
        self._spaces.append(space)
        _run("ip", "-n", space, "link", "set", "lo", "up")
        return space

    def _wire(self, hub, space, number, delay_ms):
        """The kernel may lack netem, so two taps are joined through VDE's wirefilter."""
        near, far, socket = f"host{number}", f"port{number}", Path(self._graph.folder, f"wire{number}")
        for tap in (near, far):
            _run("ip", "-n", hub, "tuntap", "add", tap, "mode", "tap")
        quiet = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._wires.append(
            subprocess.Popen([*self.on("hub"), "vde_switch", "--hub", "--tap", near, "--sock", socket], **quiet)
        )
        _run("ip", "-n", hub, "link", "set", near, "up")
        self._graph.until(lambda: "LOWER_UP" in _run("ip", "-n", hub, "link", "show", near) and socket.exists())
        self._wires.append(
            subprocess.Popen(
                [*self.on("hub"), "wirefilter", "-v", f"{socket}:tap://{far}", "-d", str(delay_ms)], **quiet
            )
        )
        _run("ip", "-n", hub, "link", "set", far, "master", "bridge", "up")
        _run("ip", "-n", hub, "link", "set", near, "netns", space, "up")
