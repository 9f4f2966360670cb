"""serve."""

from calc.errors import InputError
from numhg.cli.flags import expand
from numhg.options import ServeOptions


@expand(
    ServeOptions,
    host="The address to listen at. Beyond this machine, NUMHG_TOKEN must be set.",
    port="0 takes any that is free.",
    max_queue="How many rows may wait. Past that, a request gets 503.",
    max_bytes="The largest body of a request.",
    upload_timeout="For how many seconds a request's body may stall.",
    file_timeout="How many seconds reading one file may take.",
    stop_timeout="How many seconds the requests in hand get after SIGTERM.",
)
def serve(options: ServeOptions) -> None:
    """Serve verify, generate and blank over HTTP, with a page for editors."""
    try:
        from numhg.service import server
    except ModuleNotFoundError as error:
        raise InputError(f"serve needs {error.name}: pip install 'numhg[serve]'") from None
    server.serve(options)
