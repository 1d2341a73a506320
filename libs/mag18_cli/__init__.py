"""The `mag18` command.

- `commands/NAME.py` is `mag18 NAME` (`best_run.py` is `mag18 best-run`). It defines a typer `app`, with one
  command or a group of them, and is imported only when it is called.
- `main` turns any failure into one line on standard error. Raise `typer.TyperException("A sentence.")`, or let
  a refusal, an `ApiError` or an `OSError` pass.
- `output` prints users' text safely, and has the tables and the progress bar.
- `remote` has the `--server` and `--token` options, and runs a command's calls to a server.
- `deployment` has `--data-dir`, and opens the Redis of a deployment for the commands that work on its data.
- `launcher` starts a backend with a process for each service.
"""
