"""Writes perf.data, for the forms that take another processor, kernel or perf to record."""

import struct

IP, TID, TIME, READ, CALLCHAIN, ID, PERIOD, IDENTIFIER = 1, 2, 4, 16, 32, 64, 256, 1 << 16
REGISTERS = 1 << 12
FREQUENCY, ENABLE_ON_EXEC, SAMPLE_ID_ALL = 1 << 10, 1 << 12, 1 << 18
KERNEL, USER = 1, 2
START = 10**12
MILLISECOND = 10**6
CODE = 0x10000
PROCESS = 5_000_000  # above any that Linux gives out


def words(*values):
    return struct.pack(f"<{len(values)}Q", *values)


def padded(text):
    return text.encode() + bytes(8 - len(text.encode()) % 8)


def sized(text):
    return struct.pack("<I", len(padded(text))) + padded(text)


def record(kind, body, misc=0):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


class Event:
    def __init__(self, name="cpu-clock", kind=1, config=0, period=MILLISECOND, size=128,
                 fields=PERIOD, flags=ENABLE_ON_EXEC, read_format=0, registers=0):
        self.name, self.period, self.fields = name, period, fields
        self.attributes = (struct.pack("<II", kind, size) + words(
            config, period, fields | IDENTIFIER | IP | TID | TIME, read_format,
            flags | SAMPLE_ID_ALL, 0, 0, 0, 0, registers))[:size].ljust(size, b"\0")


def cycles(name="cycles", **settings):
    return Event(name, kind=0, **settings)


class Recording:
    """Times are in milliseconds from the start. An event's id is its index plus one."""

    def __init__(self, *events):
        self.events, self.records, self.build_ids = events or [Event()], [], {}
        self.architecture = "x86_64"
        self.command = ["./app", "two words"]

    def add(self, kind, body, time, misc=0, process=PROCESS):
        stamp = struct.pack("<II", process, process) + words(START + int(time * MILLISECOND), 1)
        self.records.append(record(kind, body + stamp, misc))
        return self

    def exec(self, time=0, process=PROCESS):
        return self.add(3, struct.pack("<II", process, process) + padded("app"), time, 1 << 13)

    def fork(self, time, child):
        return self.add(7, struct.pack("<IIIIQ", child, PROCESS, child, PROCESS, 0), time)

    def exit(self, time, process=PROCESS):
        return self.add(4, struct.pack("<IIIIQ", process, 1, process, 1, 0), time)

    def map(self, path, time=0.001, process=PROCESS, start=CODE, offset=0, mode=USER):
        body = struct.pack("<II", process, process) + words(start, 0x10000, offset)
        return self.add(1, body + padded(str(path)), time, mode)

    def lose(self, count, time=0):
        return self.add(2, words(1, count), time)

    def throttle(self, start, end):
        for kind, time in ((5, start), (6, end)):
            self.add(kind, words(START + int(time * MILLISECOND), 1, 1), time)
        return self

    def run(self, start, end, address=CODE, event=0, process=PROCESS, thread=None, period=None,
            mode=USER, tail=b""):
        """A sample at the end of each millisecond."""
        own = self.events[event]
        for time in range(start + 1, end + 1):
            body = words(event + 1, address) + struct.pack("<II", process, thread or process)
            body += words(START + time * MILLISECOND)
            body += words(period or own.period) if own.fields & PERIOD else b""
            self.records.append(record(9, body + tail, mode))
        return self

    def compress(self, padded_form=False, piece=100):
        """As one zstd frame of raw blocks, cut without regard to the records."""
        data, self.records = b"".join(self.records), []
        for at in range(0, len(data), piece):
            block = data[at:at + piece]
            block = (len(block) << 3).to_bytes(3, "little") + block
            block = block if at else b"\x28\xb5\x2f\xfd\x00\x58" + block
            self.records.append(record(83, words(len(block)) + block + bytes(-len(block) % 8))
                                if padded_form else record(81, block))
        return self

    def features(self):
        names = struct.pack("<II", len(self.events), len(self.events[0].attributes)) + b"".join(
            event.attributes + struct.pack("<I", 1) + sized(event.name) + words(index + 1)
            for index, event in enumerate(self.events))
        ids = b"".join(record(0, bytes(4) + bytes.fromhex(digits).ljust(24, b"\0") + padded(path))
                       for path, digits in self.build_ids.items())
        arguments = ["perf", "record", "-o", "app", *self.command]
        return {2: ids, 3: sized("node7"), 6: sized(self.architecture), 8: sized("Model 9"),
                11: struct.pack("<I", len(arguments)) + b"".join(map(sized, arguments)), 12: names,
                29: words(1, 1_700_000_000 * 10**9, START), 200: b"from a later perf"}

    def file(self):
        count, data, features = len(self.events), b"".join(self.records), self.features()
        ids = words(*range(1, count + 1))
        attributes = b"".join(event.attributes + words(104 + 8 * index, 8)
                              for index, event in enumerate(self.events))
        data_at = 104 + len(ids) + len(attributes)
        table, at = b"", data_at + len(data) + 16 * len(features)
        for content in features.values():
            table, at = table + words(at, len(content)), at + len(content)
        header = b"PERFILE2" + words(104, len(attributes) // count, 104 + len(ids),
                                     len(attributes), data_at, len(data), 0, 0)
        flags = sum(1 << bit for bit in features).to_bytes(32, "little")
        return header + flags + ids + attributes + data + table + b"".join(features.values())

    def pipe(self):
        head = [record(64, event.attributes + words(index + 1))
                for index, event in enumerate(self.events)]
        head += [record(80, words(bit) + content) for bit, content in self.features().items()]
        return b"PERFILE2" + words(16) + b"".join(head + self.records)
