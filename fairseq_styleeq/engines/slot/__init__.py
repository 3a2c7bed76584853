"""The engine of a `styleeq_slot` bundle: faithful mode, free mode, the sliders and `compose`."""
