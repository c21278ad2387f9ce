"""Takes over stdout before anything that might print is imported."""

import os
import sys

from tabhand.bridge.framing import claim_stdio

incoming, outgoing = claim_stdio()

from tabhand.apps.host.process import serve  # noqa: E402

serve(incoming, outgoing, control="--no-control" not in sys.argv)
# A thread may still be inside a model or a read of stdin, and would block or crash a normal exit.
os._exit(0)
