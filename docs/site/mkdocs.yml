site_name: PMPP workbook
site_description: Learn CUDA by writing kernels, with a grader that names the bug and its line. No GPU is needed.
site_url: !ENV [PMPP_SITE_URL, ""]
copyright: Free to use and change under the MIT licence.
site_dir: ../../build/site
# The pages come from chapters/ and docs/, through the hooks. This folder holds only styles and scripts.
docs_dir: static
hooks: [hooks/events.py]

# Paths are from the root of the repository. `chapters` stands for every lesson with its tasks, and
# `docs/findings` for the pages of that folder. A page of docs/ that is not named here joins the last section.
nav:
  - Home: docs/README.md
  - Chapters: chapters
  - Guides:
      - Overview: README.md
      - docs/install.md
      - For learners:
          - docs/learners.md
          - docs/paths.md
          - docs/inside.md
          - docs/goals.md
          - docs/timing.md
      - For instructors:
          - docs/teaching.md
          - docs/instructors.md
          - docs/rubric.md
          - docs/hand-marks.md
          - docs/groups.md
          - docs/regrading.md
          - docs/copies.md
          - docs/isolation.md
          - docs/autograders.md
          - docs/slurm.md
          - docs/private-exercises.md
  - Findings: docs/findings
  - Reference:
      - docs/commands.md
      - docs/json.md
      - docs/emulator.md
      - docs/hopper.md
      - docs/runtime.md
      - docs/conformance.md
      - docs/benchmarks.md
      - docs/architecture.md
      - CONTRIBUTING.md
      - CHANGELOG.md

validation:
  nav: { omitted_files: warn, not_found: warn }
  links: { not_found: warn, anchors: warn, absolute_links: warn, unrecognized_links: warn }

theme:
  name: material
  font: false
  logo: assets/logo.svg
  favicon: assets/logo.svg
  features:
    - navigation.tabs
    - navigation.indexes
    - navigation.footer
    - content.code.copy
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: { icon: material/weather-sunny, name: Switch to light }

plugins:
  - search
  - offline

extra:
  solutions: !ENV [PMPP_SITE_SOLUTIONS, true]
  generator: false
  # Given a script with this in its name, the offline plugin loads none from the web. hooks/offline.py writes it.
  polyfills: [assets/instead-of-iframe-worker.js]

extra_css: [assets/site.css, assets/figures/figures.css, assets/replays/player.css]
extra_javascript:
  - assets/figures/figure.js
  - assets/figures/sectors.js
  - assets/figures/banks.js
  - assets/figures/rounds.js
  - assets/replays.js

markdown_extensions:
  - md_in_html
  - tables
  - pymdownx.superfences
  - pymdownx.highlight
  - toc:
      permalink: true
      toc_depth: 3
      # The anchors that GitHub makes.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }
