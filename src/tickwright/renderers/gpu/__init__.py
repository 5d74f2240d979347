"""The renderer on wgpu: Vulkan, Metal or Direct3D 12."""
