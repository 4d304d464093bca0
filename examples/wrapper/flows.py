import torch


def normalise(x):
    return x * (1 / x.norm())


def masked(x):
    return x * torch.ones(x.shape).tril()
