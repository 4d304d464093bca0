"""One training step of a small transformer, or as many as the first argument says."""

import math
import sys

import torch
from torch import nn
from torch.nn import functional


class Block(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.feed = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))

    def forward(self, hidden):
        batch, length, width = hidden.shape
        parts = self.project(self.norm(hidden)).chunk(3, dim=-1)
        query, key, value = (part.view(batch, length, self.heads, -1).transpose(1, 2) for part in parts)
        scores = query @ key.transpose(-2, -1) / math.sqrt(width // self.heads)
        future = torch.ones(length, length, dtype=torch.bool).triu(1)
        weights = scores.masked_fill(future, -1e9).softmax(-1)
        hidden = hidden + (weights @ value).transpose(1, 2).reshape(batch, length, width)
        return hidden + self.feed(hidden)


torch.manual_seed(0)
model = nn.Sequential(nn.Embedding(11, 8), Block(8, 2), nn.Linear(8, 11))
optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
for _ in range(int(sys.argv[1]) if sys.argv[1:] else 1):
    tokens = torch.randint(11, (3, 6))
    logits = model(tokens[:, :-1])
    loss = functional.cross_entropy(logits.flatten(0, 1), tokens[:, 1:].flatten())
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
print("loss", loss.item())
