class Left:
    def __init__(self, items):
        self.items = items

    def mean(self):
        return sum(self.items) / len(self.items) if self.items else 0.0

    def push(self, item: int):
        self.items.append(item)

    def scan(self, size=10):
        return 0

    def hidden(self, a):
        raise ValueError

    def backward(self):
        pass


class Right:
    def __init__(self, items):
        self.items = items

    async def mean(self):
        return sum(self.items) / len(self.items)

    async def push(self, item: int):
        self.items.append(item)

    async def scan(self, size=100):
        return 0

    async def hidden(self, *args, **kwargs):
        raise ValueError


SAMPLES = [[3, 1, 2], []]
left, right = Left, Right
