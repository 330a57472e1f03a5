# Posts what a pull request does to live machines, and publishes the stacks for VCS-driven workspaces.
name: Clusters

on:
  pull_request:
  push:
    branches: [main]

concurrency: ${{ github.workflow }}-${{ github.ref }}

jobs:
  diff:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions: { contents: read, pull-requests: write }
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: npm ci
      - name: Compare
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        # Status 2 means that something is destroyed, which is for the reviewer to judge.
        run: |
          npx --no muster check
          npx --no muster diff --since "$BASE" --markdown >"$RUNNER_TEMP/diff.md" || [ $? = 2 ]
      - name: Comment
        # A fork's token cannot write.
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/diff.md" --edit-last --create-if-none

  publish:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions: { contents: write }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: npm ci
      - name: Publish
        run: |
          npm start
          if git fetch origin stacks; then git worktree add --detach "$RUNNER_TEMP/stacks" FETCH_HEAD
          else git worktree add --detach "$RUNNER_TEMP/stacks" "$(git commit-tree -m Start "$(git mktree </dev/null)")"; fi
          git -C "$RUNNER_TEMP/stacks" rm -rq --ignore-unmatch .
          (cd cdktf.out/stacks && cp --parents ./*/cdk.tf.json "$RUNNER_TEMP/stacks")
          cd "$RUNNER_TEMP/stacks"
          git add .
          git diff --cached --quiet || git commit -m "Synthesize $GITHUB_SHA"
          git push origin HEAD:refs/heads/stacks
        env:
          GIT_AUTHOR_NAME: github-actions
          GIT_AUTHOR_EMAIL: github-actions@users.noreply.github.com
          GIT_COMMITTER_NAME: github-actions
          GIT_COMMITTER_EMAIL: github-actions@users.noreply.github.com
