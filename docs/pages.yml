# Save this as .github/workflows/site.yml in your copy of the repository.
name: Site
on:
  push:
    branches: [main]
  workflow_dispatch:
concurrency: site
permissions:
  contents: read
  pages: write
  id-token: write
jobs:
  publish:
    runs-on: ubuntu-latest
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install ".[site]" --constraint constraints.txt
      - name: Build, with any lessons and homework in course/
        run: |
          shopt -s nullglob
          backprop-explorer site public course/*.json
      - uses: actions/upload-pages-artifact@v3
        with:
          path: public
      - uses: actions/deploy-pages@v4
