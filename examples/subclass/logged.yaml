left: torch.Tensor
right: logged.Logged
labels: {left: plain, right: logged}
behaviour:
  probe: probe
