"""One training step of a small convolutional network in Paddle."""

import paddle
from paddle import nn


class Network(nn.Layer):
    def __init__(self):
        super().__init__()
        self.convolve = nn.Conv2D(1, 4, 3, padding=1)
        self.norm = nn.BatchNorm2D(4)
        self.pool = nn.MaxPool2D(2)
        self.classify = nn.Linear(64, 3)

    def forward(self, images):
        features = self.pool(nn.functional.relu(self.norm(self.convolve(images))))
        return self.classify(features.flatten(1))


paddle.seed(0)
network = Network()
optimiser = paddle.optimizer.SGD(0.1, parameters=network.parameters())
images, labels = paddle.randn([2, 1, 8, 8]), paddle.to_tensor([0, 2])
logits = network(images)
loss = nn.functional.cross_entropy(logits, labels)
loss.backward()
optimiser.step()
predicted = logits.argmax(axis=1)
if loss > 0:
    print("predicted", predicted.numpy())
