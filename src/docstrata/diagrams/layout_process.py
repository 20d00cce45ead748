"""Graphviz, as a script that answers one request after another on its standard streams.

It runs apart because Graphviz cannot be interrupted, prints its errors, and may abort on odd input.
It starts without site packages and imports little, as every cold build waits for it.
"""

import ctypes
import faulthandler
import marshal
import os
import sys
from contextlib import suppress

_PLUGINS = ("core", "dot_layout", "neato_layout")


def _with_own_metrics(library: ctypes.CDLL, source: bytes) -> bytes:
    """Draw an SVG without the Pango plugin, so that its layout does not depend on the installed fonts."""
    pointer = ctypes.c_void_p
    library.gvContextPlugins.restype = library.agmemread.restype = pointer
    context = pointer(library.gvContextPlugins(None, 0))
    for plugin in _PLUGINS:
        library.gvAddLibrary(context, getattr(library, f"gvplugin_{plugin}_LTX_library"))
    graph, output, size = pointer(library.agmemread(source)), pointer(), ctypes.c_size_t()
    if not graph or library.gvLayout(context, graph, b"dot"):
        return b""
    if library.gvRenderData(context, graph, b"svg", ctypes.byref(output), ctypes.byref(size)):
        return b""
    picture = ctypes.string_at(output, size.value)
    library.gvFreeRenderData(output)
    library.gvFreeLayout(context, graph)
    library.agclose(graph)
    library.gvFreeContext(context)
    return picture


def _with_system_fonts(source: bytes, kind: str) -> bytes:
    import pygraphviz

    try:
        return bytes(pygraphviz.AGraph(string=source.decode()).draw(format=kind, prog="dot"))
    except ValueError:
        return b""


def _load_library(package: str) -> ctypes.CDLL | None:
    """Return pygraphviz's extension as a library, or None where Graphviz cannot be called through it.

    On Windows an extension passes on no symbols, and its DLLs are found only in the folders that
    pygraphviz registers with `os.add_dll_directory` when it is imported. So it is only imported there.
    """
    if sys.platform == "win32":
        return None
    extension = next(name for name in os.listdir(package) if name.startswith("_graphviz."))
    library = ctypes.CDLL(os.path.join(package, extension))
    has_plugins = all(hasattr(library, f"gvplugin_{plugin}_LTX_library") for plugin in _PLUGINS)
    return library if has_plugins else None


def _serve(package: str, seconds: str, memory: str) -> None:
    sys.path.append(os.path.dirname(package))
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (int(memory), int(memory)))
    library = _load_library(package)
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            source, kind = marshal.load(sys.stdin.buffer)
            faulthandler.dump_traceback_later(float(seconds), exit=True)
            if kind == "svg" and library:
                picture = _with_own_metrics(library, source)
            else:
                picture = _with_system_fonts(source, kind)
            faulthandler.cancel_dump_traceback_later()
            marshal.dump(picture, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
