"""`lexweave fit`."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated

import typer

from lexweave.cli.bars import shown_progress
from lexweave.cli.options import expands, worker_options
from lexweave.cli.output_files import output_file
from lexweave.cli.places import ProjectOption
from lexweave.cli.source_options import source_options
from lexweave.cli.terminal import command, say
from lexweave.dictionary.model import SourceOptions
from lexweave.project.context import locate
from lexweave.scorer.fitting import adapt
from lexweave.scorer.model import model_digests, save_model
from lexweave.store.files import file_digest
from lexweave.workers import Workers
from lexweave.workflow.run import pipeline_for

_PATHS = typer.Argument(metavar="[PATH]...", help="Dictionaries, or folders of them. Default: the project's sources.")


@expands(options=source_options, workers=worker_options)
def fit(
    output: Annotated[Path, typer.Option(metavar="FILE", help="The model to write, such as model.json.")],
    paths: Annotated[list[Path] | None, _PATHS] = None,
    project: ProjectOption = None,
    *,
    options: SourceOptions,
    workers: AbstractContextManager[Workers],
) -> None:
    """Adapt the built-in model to your dictionaries, by hiding each and inferring it again."""
    plan = locate(None, project, paths, options).plan
    destination = output_file(output, [source.path for source in plan.sources])
    with workers as pool, shown_progress() as progress:
        pipeline = pipeline_for(plan, None, pool, progress)
        pipeline.ingest()
        model, fitted = adapt(pipeline.shared_graph(), plan.settings.method, pool, progress)
    before, after = fitted.loss_before[0], fitted.loss_after[0]
    provenance = {
        "built_in_model": model_digests()["model"],
        "sources": [[source.path.name, file_digest(source.path)] for source in plan.sources],
        "examples": fitted.examples,
        "validation_loss": round(after, 4),
    }
    with destination as draft:
        save_model(draft, model, provenance)
    say(f"Learnt from {fitted.examples:,} examples of {', '.join(model.adapted_to)}.")
    say(f"Validation loss: {after:.4f}, against the built-in model's {before:.4f}. Lower is better.")
    say(f"Wrote {output}. To use it: {command('run', *(paths or ()), '--pair', 'all', '--model', output)}")
