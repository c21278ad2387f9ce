"""Tabhand: a local browser assistant for tabs where you are logged in."""

import os

__version__ = "0.1.0"

# onnxruntime's wheels upload usage events unless this is set before they load; their API is too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
