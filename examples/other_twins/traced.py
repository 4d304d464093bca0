import torch.fx

mode = torch.fx.symbolic_trace
