"""Handles on the fields of the selected entity: sizes, radii, offsets, points and angles."""
