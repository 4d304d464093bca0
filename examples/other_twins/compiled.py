import torch

mode = torch.compile(backend="aot_eager", fullgraph=True)
