"""An evaluation loop that counts right answers and the classes that it predicts."""

import torch

torch.manual_seed(0)
model = torch.nn.Linear(6, 4).eval()
right, seen = 0.0, []
with torch.no_grad():
    for _ in range(5):
        features, labels = torch.randn(8, 6), torch.randint(4, (8,))
        logits = model(features)
        predicted = logits.argmax(-1)
        correct = (predicted == labels).float().sum()
        right += correct.item()
        mass = logits.softmax(-1).cumsum(-2)
        seen += predicted.unique().tolist()
print("accuracy", right / 40, "classes", sorted(set(seen)))
