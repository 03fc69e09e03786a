"""The `pelicat` command. Its help is written out here, since asking Django would first load the whole site."""

import os
import sys

HELP = """\
Usage: pelicat COMMAND [OPTIONS]

Score
  score             Score drawings, or folders of them
  judge             Check one app against its task
  audit             Test whether a judge can be trusted

Rank models
  run               Have models draw or build, and judge them, under a budget
  runs              List runs, or pause or cancel one
  rescore           Judge stored entries again, under today's judges

Import and export
  import_drawings   Import a collection of drawings or replies
  import_run        Import a published meowbench run
  import_artifacts  Import apps that an outside harness made
  export_board      Save a board and its evidence as a zip
  verify            Recompute such a zip, offline

Run a site
  serve             Run the site and its workers
  worker            Run the workers alone (also: qcluster)
  createsuperuser   Make a login for the admin
  check --deploy    Check the settings for production
  backup            Save the database and every file to one zip
  restore           Load a backup into a stopped site

Develop
  admit             Test an app task's checks against its reference and mutants
  refit             Fit the built-in judge's heads again

`pelicat COMMAND --help` gives a command's options.
`pelicat help --commands` lists Django's own commands too."""

WINDOWS = "Pelicat does not run on Windows itself. Run `wsl --install`, and then install Pelicat inside WSL."


def main() -> None:
    if sys.argv[1:] in ([], ["help"], ["-h"], ["--help"]):
        print(HELP)
        return
    if sys.platform == "win32":
        sys.exit(WINDOWS)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    if sys.argv[1] == "score":
        # Django would first set up every app, which takes longer than scoring a drawing.
        from scoring.management.commands.score import Command

        Command().run_from_argv(sys.argv)
    else:
        from django.core.management import execute_from_command_line

        execute_from_command_line(sys.argv)
