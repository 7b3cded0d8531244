"""A web process: uvicorn, tuned for many short requests."""

import gc
import sys

import uvicorn
from threadpoolctl import threadpool_limits


def server() -> uvicorn.Server:
    config = uvicorn.Config(
        "energyminder.asgi:application",
        lifespan="off",
        log_config=None,
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=5,
        timeout_keep_alive=130,  # longer than a proxy's, or it would send into a closing connection
        ws_max_size=1024,
    )
    config.load()
    threadpool_limits(1)  # for a page's small matrices, BLAS' other threads would only spin
    gc.freeze()  # the libraries are no garbage, and searching them would stall requests
    # After each query a thread waits for its turn again, by default for 5 ms.
    sys.setswitchinterval(0.0005)
    return uvicorn.Server(config)
