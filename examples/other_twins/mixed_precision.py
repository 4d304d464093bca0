import torch

mode = torch.autocast("cpu", dtype=torch.bfloat16)
