"""The options that say which project or workspace a command is about. Pass both to `project.context.locate`."""

from pathlib import Path
from typing import Annotated

import typer

ProjectOption = Annotated[
    Path | None,
    typer.Option("--project", metavar="FILE", help="The project file or its folder. Default: lexweave.toml."),
]
WorkspaceOption = Annotated[
    Path | None,
    typer.Option("--workspace", metavar="DIR", help="Default: the project's workspace, or else outputs."),
]
