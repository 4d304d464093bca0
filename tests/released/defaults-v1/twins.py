import datetime
import time


class Handle:
    def __repr__(self):
        return f"Handle({id(self):#x})"

    def close(self): ...


HANDLE, STARTED, NOW = Handle(), time.time(), datetime.datetime.now().replace(microsecond=5)
RELEASED = datetime.datetime(2020, 1, 2, 3, 4, 5, 6)


class Left:
    def f(self, large=0, colour=0, long=0, started=0, now=0, released=0, handle=0): ...


class Right:
    def f(
        self, large=1e9, colour="0xFF00FF00", long="x" * 300, started=STARTED, now=NOW, released=RELEASED, handle=HANDLE
    ): ...


class Flags:
    def f(self, a=False, b=(True, 2), c=0): ...


class Numbers:
    def f(self, a=0, b=(1, 2), c=0): ...
