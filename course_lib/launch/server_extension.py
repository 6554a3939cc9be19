"""What the course needs of Jupyter Server, however it is started.

Installing the package turns this extension on, through ``server_extension.json``.
"""

from typing import Any

from course_lib.launch.saving import before_saving

#: An upload is one message. Past the default of 10 MB, the kernel is cut off without a word.
MAX_MESSAGE_BYTES = 100_000_000


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(before_saving)
    server.web_app.settings.setdefault("websocket_max_message_size", MAX_MESSAGE_BYTES)
