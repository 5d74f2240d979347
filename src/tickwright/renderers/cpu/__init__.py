"""The renderer for machines with no Vulkan, Metal or Direct3D 12, on QPainter."""
