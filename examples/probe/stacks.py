"""Twins with one API by name and signature, and one difference in behaviour."""


class Eager:
    def __init__(self, items):
        self.items = list(items)

    def top(self, count):
        return sorted(self.items)[-count:]

    def mean(self):
        return sum(self.items) / len(self.items) if self.items else 0.0


class Lazy(Eager):
    def mean(self):
        return sum(self.items) / len(self.items)
