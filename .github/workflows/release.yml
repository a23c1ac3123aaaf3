# Pushing the tag v<version> publishes that version. It needs the repository secret NPM_TOKEN.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency: release

jobs:
  verify:
    runs-on: ubuntu-24.04
    outputs:
      channel: ${{ steps.tag.outputs.channel }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - id: tag
        name: Check the tag against the version
        run: node scripts/check-tag.mjs "$GITHUB_REF_NAME" >> "$GITHUB_OUTPUT"

  ci:
    needs: verify
    uses: ./.github/workflows/ci.yml

  publish:
    needs: [verify, ci]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci --include=dev --ignore-scripts --no-audit --no-fund
      - name: Publish
        env:
          CHANNEL: ${{ needs.verify.outputs.channel }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry="$(npm config get registry)"
          npm config set "${registry#*:}:_authToken" "$NPM_TOKEN"
          npm publish --access public --tag "$CHANNEL"
