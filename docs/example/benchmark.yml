# A GitHub workflow: copy it to .github/workflows/. The runner needs a GPU to itself, the `warpwatch`
# and `gh` commands, and CMAKE_PREFIX_PATH set to where warpwatch is installed.
name: benchmark
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  diff:
    # A fork's code must not run on your own machine.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, gpu]
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      # HEAD is the pull request merged into its base, and HEAD^ is that base.
      - run: ./compare-commits.sh kernels-bench HEAD^ HEAD
      - if: ${{ !cancelled() && hashFiles('comment.md') != '' }}
        run: gh pr comment "$NUMBER" --body-file comment.md --edit-last --create-if-none
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
