# Copy to .github/workflows/update.yml in the repository that holds lexweave.toml, verdicts.tsv and a
# requirements.txt that pins lexweave.
#
# Each job starts on a new machine, so outputs/ is committed: the guards compare with the release that is in it.
# Do not list it in .gitignore. Its cache, outputs/.lexweave, keeps itself out of git.
name: Update the dictionary

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      accept_changes:
        description: Publish despite the guards
        type: boolean
        default: false

permissions:
  contents: write

concurrency:
  group: lexweave-update

jobs:
  update:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.ref }} # the newest commit, which may be the release of a run that this one waited for
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install -r requirements.txt
      - uses: actions/cache@v4
        with:
          path: outputs/.lexweave
          key: lexweave-${{ github.run_id }}
          restore-keys: lexweave-
      - name: Update # GitHub tells you of a failed job: a guard has stopped the update, or a rollback holds
        env:
          ACCEPT: ${{ inputs.accept_changes && 'yes' || '' }}
        run: |
          lexweave update --fail-if-held ${ACCEPT:+--accept-changes}
          lexweave releases prune --keep 10
      - name: Commit the release
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git add outputs
          if ! git diff --cached --quiet; then
            git commit -m "Publish release $(cat outputs/releases/current)"
            git pull --rebase
            git push
          fi
