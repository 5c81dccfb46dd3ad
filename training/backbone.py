"""MobileNetV3-Large, pretrained on ImageNet, for the networks that look at whole vehicles."""

import timm
import torch
from torch import nn

PRETRAINED = "timm/mobilenetv3_large_100.ra_in1k"
# The first stages see the most pixels and only find edges; leaving them alone halves a step's cost.
FROZEN_STAGES = 2


class FullPrecision(nn.Conv2d):
    """PyTorch has no fast 16-bit gradient for a strided depthwise layer."""

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        with torch.autocast("cpu", enabled=False):
            return super().forward(features.float()).to(features.dtype)


class Backbone(nn.Module):
    """BGR pixels (n, 3, h, w), 0 to 255 -> maps at strides 8, 16 and 32, with 40, 112 and 160 channels."""

    def __init__(self) -> None:
        super().__init__()
        net = timm.create_model(f"hf_hub:{PRETRAINED}", pretrained=True)
        # Fold the colour order and spread into the first layer; the mean is taken off in `forward`.
        spread = 255 * torch.tensor([0.229, 0.224, 0.225]).view(1, 3, 1, 1)
        net.conv_stem.weight.data = (net.conv_stem.weight.data / spread).flip(1)
        self.stem = nn.Sequential(net.conv_stem, net.bn1, *net.blocks[:FROZEN_STAGES]).requires_grad_(False)
        self.stages = nn.ModuleList([net.blocks[2], net.blocks[3:5], net.blocks[5]])
        for layer in self.stages.modules():
            # On a CPU these few weights' gradients cost more than all the rest of a step.
            if isinstance(layer, nn.Conv2d) and layer.groups > 1:
                layer.requires_grad_(False)
                if layer.stride != (1, 1):
                    layer.__class__ = FullPrecision

    def train(self, mode: bool = True) -> "Backbone":
        super().train(mode)
        self.stem.eval()
        return self

    def forward(self, pixels: torch.Tensor) -> list[torch.Tensor]:
        # One picture at a time stays in the processor's cache.
        pictures = pixels.split(1) if self.training else [pixels]
        features, maps = torch.cat([self.stem(picture - 114) for picture in pictures]), []
        for stage in self.stages:
            features = stage(features)
            maps.append(features)
        return maps


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1, **options: int) -> nn.Module:
    padding = size // 2 * options.get("dilation", 1)
    layer = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False, **options)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU())
