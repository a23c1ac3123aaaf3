# Pushing the tag v<version> makes a GitHub release with the package's tarball. On npm the name `kith` belongs to an
# unrelated package, so the release goes there only as @SCOPE/kith: set the variable NPM_SCOPE and the secret NPM_TOKEN.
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

  release:
    needs: [verify, ci]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci --include=dev --ignore-scripts --no-audit --no-fund
      - run: npm pack
      - name: Attach the tarball
        env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ needs.verify.outputs.channel == 'next' }}
        run: gh release create "$GITHUB_REF_NAME" ./kith-*.tgz --verify-tag --generate-notes --prerelease="$PRERELEASE"

  publish:
    needs: [verify, release]
    if: vars.NPM_SCOPE != ''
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
          NPM_SCOPE: ${{ vars.NPM_SCOPE }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          npm pkg set name="@${NPM_SCOPE#@}/kith"
          npm pkg delete private
          registry="$(npm config get registry)"
          npm config set "${registry#*:}:_authToken" "$NPM_TOKEN"
          npm publish --access public --tag "$CHANNEL"
